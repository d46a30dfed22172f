// Which of a kernel's codes suits a block.
#pragma once

#include "devrt/base/abi/KernelABI.h"

#include <algorithm>
#include <bit>

namespace waste::abi {

constexpr uint32_t NarrowestRow = 8;

/// The Code::RowWidth that leaves the fewest lanes idle.
constexpr uint32_t rowWidthFor(Dim3 BlockDim) {
  if (BlockDim.Y * BlockDim.Z == 1)
    return WarpSize;
  return std::clamp(std::bit_ceil(BlockDim.X), NarrowestRow, WarpSize);
}

} // namespace waste::abi
