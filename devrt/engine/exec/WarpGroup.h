// What the four warps of a warpgroup have in flight through `wgmma`.
//
// Each warp makes its rows of a product as it issues it. They all have the same B, so the first to
// come reads it, and leaves it for the others in the form that the sums take.
//
// A GPU may read the operands at any time until the wait. So a warp keeps samples of them, and its
// wait reports one that has changed, whatever the checks.
#pragma once

#include "devrt/engine/exec/SharedMatrices.h"

#include <array>
#include <deque>
#include <memory>
#include <vector>

namespace waste::exec {

class WarpGroup {
public:
  static constexpr unsigned Size = 4;

  struct CommonB {
    SharedMatrix Source;
    std::vector<matrix::Tile> Tiles;
    matrix::PreparedB Prepared;
    bool IsInBounds;
  };

  explicit WarpGroup(BlockRunner &Owner) : Owner(Owner) {}
  void startBlock();

  // For the warp of this rank.
  /// Its next product's B, which lasts until any warp asks again.
  CommonB &takeB(unsigned Rank, const abi::Site &Site, const SharedMatrix &B);
  void sample(unsigned Rank, const abi::Site &Site, const SharedMatrix &Matrix, unsigned Band);
  void commit(unsigned Rank) { ++Warps[Rank].Committed; }
  void wait(unsigned Rank, uint32_t Allowed, const abi::Site &Place);

private:
  struct Sample {
    const abi::Site *Product;
    uint32_t Group, Offset;
    uint64_t Bits;
  };
  struct Warp {
    size_t Ahead = 0; ///< How many of Untaken it has taken.
    uint32_t Committed = 0;
    std::vector<Sample> Samples;
  };

  BlockRunner &Owner;
  std::array<Warp, Size> Warps;
  /// Those that some warp has yet to take. Null where there were too many.
  std::deque<std::unique_ptr<CommonB>> Untaken;
  std::vector<std::unique_ptr<CommonB>> Spare;
};

} // namespace waste::exec
