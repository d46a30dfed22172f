// A tile of sums lives in memory, and each sum keeps the order of its steps.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep %s -o program && ./program
// RUN: %waste-opt --passes=code %t/accumulators.device.ll | grep 'load volatile <32 x float>'
#include "Inputs/on_both.h"
#include <cmath>

struct Tile {
  float sums[5][4];
};

// Lanes may leave either loop at different times, or never enter it.
template <bool Diverges> struct OuterProducts {
  __host__ __device__ void operator()(Tile *out, const Tile *, int i, int count) {
    Tile tile = {};
    for (int outer = 0; outer < (Diverges ? i % 4 : count % 4); ++outer)
#pragma unroll 1
      for (int k = 0; k < (Diverges ? i % 7 : 8); ++k)
#pragma unroll
        for (int row = 0; row < 5; ++row)
#pragma unroll
          for (int column = 0; column < 4; ++column)
            tile.sums[row][column] = fmaf(1.0f / (i + k + row + 1), outer + column - k * 0.5f,
                                          tile.sums[row][column]);
    out[i] = tile;
  }
};

int main() {
  onBoth<OuterProducts<false>, Tile>();
  onBoth<OuterProducts<true>, Tile>();
}
