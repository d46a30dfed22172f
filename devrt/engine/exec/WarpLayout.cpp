#include "devrt/engine/exec/WarpLayout.h"

#include "devrt/base/abi/RowWidth.h"

namespace waste::exec {
namespace {

abi::Dim3 padded(abi::Dim3 BlockDim, uint32_t RowWidth) {
  return {(BlockDim.X + RowWidth - 1) / RowWidth * RowWidth, BlockDim.Y, BlockDim.Z};
}

} // namespace

uint32_t warpCountOf(abi::Dim3 BlockDim, uint32_t RowWidth) {
  return (volumeOf(padded(BlockDim, RowWidth)) + abi::WarpSize - 1) / abi::WarpSize;
}

uint32_t bestRowWidth(abi::Dim3 BlockDim, bool ObservesWarps) {
  const uint32_t Width = abi::rowWidthFor(BlockDim);
  return ObservesWarps && BlockDim.Y * BlockDim.Z != 1 && BlockDim.X % Width != 0 ? 1 : Width;
}

std::vector<abi::Warp> layOutWarps(abi::Dim3 BlockDim, uint32_t RowWidth) {
  std::vector<abi::Warp> Warps(warpCountOf(BlockDim, RowWidth));
  abi::Dim3 Shape = padded(BlockDim, RowWidth), Index{};
  for (uint32_t Slot = 0; Slot < volumeOf(Shape); ++Slot, advance(Index, Shape)) {
    abi::Warp &Warp = Warps[Slot / abi::WarpSize];
    uint32_t Lane = Slot % abi::WarpSize;
    Warp.Index = Slot / abi::WarpSize;
    Warp.X[Lane] = Index.X;
    Warp.Y[Lane] = Index.Y;
    Warp.Z[Lane] = Index.Z;
    if (Index.X < BlockDim.X)
      Warp.Lanes |= 1U << Lane;
  }
  return Warps;
}

} // namespace waste::exec
