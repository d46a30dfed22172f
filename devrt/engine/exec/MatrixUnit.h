// A block's tensor cores: brings a warp's operands together, and has them multiplied.
#pragma once

#include "devrt/engine/exec/WarpGroup.h"

#include <array>
#include <vector>

namespace waste::exec {

class BlockRunner;

class MatrixUnit {
public:
  explicit MatrixUnit(BlockRunner &Owner);

  void startBlock() {
    for (const std::unique_ptr<WarpGroup> &Each : Groups)
      Each->startBlock();
  }
  WarpGroup &groupOf(uint32_t Warp);

  /// The meaning of __wasteMultiply.
  void multiply(const abi::Product &What, const abi::Warp &Warp, uint32_t Lanes,
                const matrix::Tile *Factors, matrix::Tile *Sums);

  /// The meanings of __wasteOfferFactors and __wasteTakeSums.
  void offer(const abi::Product &What, const abi::Warp *Warp, uint32_t Lanes,
             const uint32_t *Factors, const uint32_t *Sums);
  void take(const abi::Product &What, const abi::Warp *Warp, uint32_t Lanes, uint32_t *Sums);

private:
  /// For lanes that come one after another. Some may offer again before others have taken.
  struct Exchange {
    std::vector<matrix::Tile> Factors, Offered, Results;
    uint32_t Waiting = 0; ///< The lanes that have offered since the last product.
  };

  struct Caller {
    uint32_t Warp;
    unsigned Lane;
  };
  Caller select(const abi::Warp *Warp, uint32_t Lanes) const;
  void multiply(const abi::Product &What, Caller By, const matrix::Tile *Factors,
                matrix::Tile *Sums);

  BlockRunner &Owner;
  const matrix::Multiplier Cores;
  const bool TakesSamples;                        ///< The race check needs none.
  std::array<Exchange, abi::WarpSize> Exchanges;  ///< By warp.
  std::vector<std::unique_ptr<WarpGroup>> Groups; ///< As many as have been used.
};

} // namespace waste::exec
