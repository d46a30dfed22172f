// Where in the user's source an instruction came from.
#pragma once

#include "rewriter/ir/SourceMessage.h"

#include "llvm/ADT/Twine.h"

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace waste {

/// Code inlined from a system header is placed at the user's call.
SourceMessage messageAt(const llvm::Instruction &I, const llvm::Twine &Text = "");
SourceMessage messageAt(const llvm::Function &F, const llvm::Twine &Text = "");

/// The user's calls through which the line at messageAt(I) was inlined, from the innermost out.
std::vector<SourceMessage> callersOf(const llvm::Instruction &I);

inline llvm::Error errorAt(const llvm::Instruction &I, const llvm::Twine &Text) {
  return llvm::make_error<LoweringError>(messageAt(I, Text));
}

} // namespace waste
