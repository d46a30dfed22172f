// Recognizes the access that most kernels make, `array[blockIdx.x * blockDim.x + threadIdx.x]`,
// also in a grid-stride loop. If a launch has one dimension, no two of its threads have the same
// element.
#pragma once

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Value.h"

namespace waste {

/// The size of Array's elements if the bytes at Pointer lie within the thread's own one, or else 0.
uint64_t sizeOfOwnElement(const llvm::Value &Pointer, uint64_t Bytes, const llvm::Value &Array,
                          const llvm::DataLayout &Layout);

} // namespace waste
