// A varying struct or short vector becomes a struct of warp-wide vectors, one for each number in
// it. These helpers let the rest of the vectorizer treat such a value a part at a time.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace waste {

/// The indices that lead to one number in a value; none if the value is a number itself.
using PartPath = llvm::ArrayRef<unsigned>;

bool hasParts(const llvm::Type *Scalar);
llvm::Type *wideTypeOf(llvm::Type *Scalar);

void forEachPart(llvm::Type *Scalar, llvm::function_ref<void(PartPath, llvm::Type *)> Visit);

/// Puts a wide value together from the vectors that Make returns.
llvm::Value *buildWide(llvm::IRBuilderBase &B, llvm::Type *Scalar,
                       llvm::function_ref<llvm::Value *(PartPath, llvm::Type *)> Make);

/// These take a thread's value or a wide one.
llvm::Value *partOf(llvm::IRBuilderBase &B, llvm::Value *Whole, PartPath Path);
llvm::Value *withPart(llvm::IRBuilderBase &B, llvm::Value *Whole, PartPath Path, llvm::Value *Part);

} // namespace waste
