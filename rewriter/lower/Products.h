// Matrix products in device IR.
//
// At first a product takes its words as values, and each word of D is a call that follows it:
//
//   p = product(mask, vote, form, factors..., C...)        d0 = product_word(p, 0)
//
// placeProducts then gives the sums a home in a local array, which the runtime changes in place:
//
//   placed_product(mask, vote, abi::Product, sums, factors...)
//
// Both are a ballot of the whole warp too, and that is what the first two operands are for.
#pragma once

#include "devrt/base/abi/MatrixForm.h"

#include "llvm/IR/Instructions.h"

namespace waste {

class KernelCopy;

/// The operands of each, after those of the ballot.
enum ProductOperand : uint8_t { ProductForm = 2, ProductWords };
enum PlacedOperand : uint8_t { PlacedRecord = 2, PlacedSums, PlacedFactors };

void placeProducts(KernelCopy &Kernel);

} // namespace waste
