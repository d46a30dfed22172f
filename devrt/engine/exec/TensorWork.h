// What the operations of a tensor core do to memory, and to the shadows of its undefined bits.
#pragma once

#include "devrt/engine/exec/TensorOperation.h"

namespace waste::exec {

/// The memory of a block or a pair, or its shadow.
struct TensorSpace {
  std::array<char *, 2> Shared;
  uint32_t TensorOffset;

  char *cell(unsigned Block, TensorAddress At) const {
    return Shared[Block] + TensorOffset + At.offset();
  }
};

constexpr size_t LongestChain = 8;

/// Several are products that continue each other, so that the sums are fetched once.
void perform(std::span<const TensorOperation> Chain, const TensorSpace &Memory);

/// An element of a product is undefined if anything in its row of A or its column of B is. If one
/// operand leaves none defined, this names it, and takes them all to be defined.
const char *passShadows(const TensorOperation &Issued, const TensorSpace &Shadows);

} // namespace waste::exec
