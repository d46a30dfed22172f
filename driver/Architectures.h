// The GPU architectures that -arch, -code and -gencode ask for.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Error.h"

#include <set>

namespace waste {

/// Such as compute_90a.
struct Architecture {
  unsigned Number;
  char Variant = 0;      ///< 'a' for features of one chip, 'f' for those of its family.
  bool LacksPtx = false; ///< Only machine code was asked for, so later generations cannot run it.

  /// As in base/options/Targets.h.
  std::string text() const;
  friend auto operator<=>(const Architecture &, const Architecture &) = default;
};

/// The virtual architectures; never empty.
llvm::Expected<std::set<Architecture>> requestedArchitectures(const llvm::opt::ArgList &Args);

/// That of the default device: the newest that it could run, or else the oldest.
Architecture chooseArchitecture(const std::set<Architecture> &Requested);

/// Those that `waste -d` can make a program run instead.
std::set<Architecture> architecturesOfOtherCards(const std::set<Architecture> &Requested);

/// What -arch=all means. Older ones are accepted too.
llvm::ArrayRef<unsigned> currentArchitectures();

} // namespace waste
