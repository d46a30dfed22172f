// How a block's threads are dealt into the lanes of vector code.
//
// Vector code is fast because it knows that a warp is made of rows (see abi::Code). Many block
// shapes cut into such rows exactly as a GPU cuts them into warps. For the rest, a kernel that
// cannot tell which threads share a warp gets part-filled rows: a block 20 wide runs as rows of 32
// with 12 lanes off. Only a kernel that can tell needs rows of 1.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include <vector>

namespace waste::exec {

inline uint32_t volumeOf(abi::Dim3 Shape) { return Shape.X * Shape.Y * Shape.Z; }

/// The index of a shape's Nth element, X first, and the reverse.
inline abi::Dim3 indexOf(uint64_t N, abi::Dim3 Shape) {
  uint64_t Row = N / Shape.X;
  return {static_cast<uint32_t>(N % Shape.X), static_cast<uint32_t>(Row % Shape.Y),
          static_cast<uint32_t>(Row / Shape.Y)};
}
inline uint64_t numberOf(abi::Dim3 Index, abi::Dim3 Shape) {
  return (uint64_t{Index.Z} * Shape.Y + Index.Y) * Shape.X + Index.X;
}

/// Steps to the next index of a shape, X first.
inline void advance(abi::Dim3 &Index, abi::Dim3 Shape) {
  if (++Index.X < Shape.X)
    return;
  Index.X = 0;
  if (++Index.Y < Shape.Y)
    return;
  Index.Y = 0;
  ++Index.Z;
}

uint32_t warpCountOf(abi::Dim3 BlockDim, uint32_t RowWidth);
uint32_t bestRowWidth(abi::Dim3 BlockDim, bool ObservesWarps);

/// Fills in the lanes and their indices.
std::vector<abi::Warp> layOutWarps(abi::Dim3 BlockDim, uint32_t RowWidth);

} // namespace waste::exec
