// The toolkit folder that wastecc runs from, and keeping NVIDIA's toolkit out of a build.
#pragma once

#include "driver/Words.h"

#include "llvm/Support/Error.h"
#include "llvm/TargetParser/Triple.h"

#include <string>

namespace waste {

struct Toolkit {
  std::string Root, Include, Libraries;
  std::string Triple{};
  bool IsForeign = false; ///< Whether programs are for another kind of processor than this one.

  /// From the path of the running program.
  static llvm::Expected<Toolkit> locate();

  /// Another kind of processor has its libraries under `targets`, which only a link needs.
  llvm::Error aimAt(const llvm::Triple &Machine, bool Links);

  /// Such as -LROOT/lib64.
  std::string libraryFlag() const { return "-L" + Libraries; }

  /// The lines that open the output of -v, which CMake reads.
  std::string settings() const;

  bool hasLibrary(const llvm::Twine &Name) const;

  /// Fails if -lName asks for one of NVIDIA's libraries that this toolkit lacks. The linker might
  /// otherwise find the original, which cannot work with our runtime.
  llvm::Error checkLibrary(llvm::StringRef Name) const;
};

/// The output of --version, which CMake and Meson read.
std::string versionText();

bool holdsNvidiaHeaders(const std::string &Folder);

/// Takes such folders out of CPATH and its kin.
void hideNvidiaHeadersInEnvironment();

} // namespace waste
