// Which functions flush single-precision denormals. One that does not say follows its module.
#pragma once

#include "llvm/IR/Function.h"

#include <optional>

namespace waste {

constexpr llvm::StringLiteral FlushesAttribute = "waste.flushes";

inline void setFlushes(llvm::Function &F, bool Flushes) {
  F.addFnAttr(FlushesAttribute, Flushes ? "true" : "false");
}

inline std::optional<bool> flushes(const llvm::Function &F) {
  if (!F.hasFnAttribute(FlushesAttribute))
    return std::nullopt;
  return F.getFnAttribute(FlushesAttribute).getValueAsBool();
}

} // namespace waste
