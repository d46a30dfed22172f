// How an object built with -rdc carries its device code to the device link.
//
// A section that the host's linker discards holds a header and the module's bitcode; for several
// architectures, or after `ld -r`, several in a row. The object refers to its image by a symbol
// made from the file's id, and the device link's output defines that symbol for each file that it
// took in.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace waste {

constexpr llvm::StringLiteral RelocatableSection = ".waste.device";

/// The name tells whoever forgot the device link, and meets it as an undefined reference.
constexpr llvm::StringLiteral LinkedImagePrefix = "__waste_needs_device_link_";

struct RelocatableCode {
  std::string FileId;
  std::vector<llvm::StringRef> Modules; ///< Their bitcode. The first is for the default card.
};

/// Differs between any two files that could be in one program.
std::string makeFileId(llvm::StringRef Path, llvm::StringRef Text);

void embedRelocatableCode(llvm::Module &Host, llvm::ArrayRef<std::unique_ptr<llvm::Module>> Devices,
                          llvm::StringRef FileId);
llvm::Expected<std::vector<RelocatableCode>> readRelocatableSection(llvm::StringRef Contents);

} // namespace waste
