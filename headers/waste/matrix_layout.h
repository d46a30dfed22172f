// Where the elements of a matrix lie in the lanes of a warp, and the product that follows from it.
//
// The layout is that of PTX's mma. A warp is 8 groups of 4 lanes. A *line* is a row of A or a
// column of B. Group g holds lines g, g + 8, ..., and its lanes take turns along them, a word each:
//
//   A, 16 x 16 halves:   x[0], x[1]: row g, columns 2t and 2t + 1      x[2], x[3]: row g + 8
//   (lane 4g + t)        x[4] to x[7]: the same, 8 columns further
//
// The accumulator is laid out like that A, whatever its type. So for each step along k, a lane
// needs one value of A for each of its rows and one of B for each of its columns. Each is a shuffle
// with constant sources, and at 16 x 16 six of them feed eight multiply-adds.
#ifndef WASTE_MATRIX_LAYOUT_H
#define WASTE_MATRIX_LAYOUT_H

#include "warp.h"

namespace __waste {

/// Lines of `depth` elements, which lanes hold in runs of `run`. A lane's runs go across its bands
/// of 8 lines first, or, in B, along a line first.
template <unsigned lines, unsigned line_depth, unsigned run_length, bool is_b = false>
struct MatrixLayout {
  static constexpr unsigned depth = line_depth, run = run_length, count = lines * depth / 32;
  static constexpr unsigned bands = lines / 8, turns = depth / (4 * run);
  static constexpr unsigned band_step = is_b ? turns * run : run;
  static constexpr unsigned turn_step = is_b ? run : bands * run;

  // The position of a lane's element.
  static __WASTE_DEVICE unsigned lineOf(unsigned index) {
    return index / band_step % bands * 8 + __waste_lane() / 4;
  }
  static __WASTE_DEVICE unsigned placeOf(unsigned index) {
    return (index / turn_step % turns * 4 + __waste_lane() % 4) * run + index % run;
  }

  /// The element at a position, from whichever lane holds it.
  template <class TValue>
  static __WASTE_DEVICE TValue fetch(const TValue (&elements)[count], unsigned band, unsigned group,
                                     unsigned place) {
    unsigned index = band * band_step + place / run / 4 * turn_step + place % run;
    return shuffle(0xffffffff, elements[index], group * 4 + place / run % 4);
  }
};

/// sums = step(a, b, sums) along k, for each of the lane's elements of the result.
template <class TLayoutA, class TLayoutB, class TValue, unsigned count, class TStep>
__WASTE_DEVICE void multiplyMatrices(const TValue (&a)[TLayoutA::count],
                                     const TValue (&b)[TLayoutB::count], TValue (&sums)[count],
                                     TStep step) {
  constexpr unsigned row_bands = TLayoutA::bands, columns = 2 * TLayoutB::bands;
  unsigned lane = __waste_lane();
#pragma unroll
  for (unsigned place = 0; place < TLayoutA::depth; ++place) {
    TValue of_row[row_bands];
#pragma unroll
    for (unsigned band = 0; band < row_bands; ++band)
      of_row[band] = TLayoutA::fetch(a, band, lane / 4, place);
#pragma unroll
    for (unsigned column = 0; column < columns; ++column) {
      TValue of_column = TLayoutB::fetch(b, column / 2, lane % 4 * 2 + column % 2, place);
#pragma unroll
      for (unsigned band = 0; band < row_bands; ++band) {
        TValue &sum = sums[(column / 2 * row_bands + band) * 2 + column % 2];
        sum = step(of_row[band], of_column, sum);
      }
    }
  }
}

} // namespace __waste

#endif
