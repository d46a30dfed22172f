// Describes one product D = A * B + C of matrices that are spread over a warp. `wmma`, `mma`,
// `mma.sp`, `wgmma` and `tcgen05.mma` all become this. Stored bitcode holds its 64 bits, so they
// keep their meaning.
//
// A *tile* is one 32-bit register of all lanes. In A and B it has 8 lines of 16 bytes, which run
// along k; a line is a row of A or a column of B. C and D come in squares of 8 x 8 elements:
//
//   lane 4g+t holds   A[g][4 bytes from 4t]   B[4 bytes from 4t][g]   C[g][2t] and C[g][2t+1]
//
// A 64-bit element takes its lane's word of two tiles, the low half first.
#pragma once

#include <cstdint>

namespace waste::abi {

enum class MatrixElement : uint8_t {
  F16,
  Bf16,
  Tf32,
  E4m3,
  E5m2,
  E2m3, ///< These two are the low 6 bits of a byte.
  E3m2,
  E2m1,
  S8,
  U8,
  S4,
  U4,
  B1,
  F64,
  F32,
  S32
};

constexpr unsigned bitsOf(MatrixElement Kind) {
  constexpr uint8_t Bits[] = {16, 16, 32, 8, 8, 8, 8, 4, 8, 8, 4, 4, 1, 64, 32, 32};
  return Bits[static_cast<unsigned>(Kind)];
}

/// A thread gives its words in this order:
///
///   A        for each band of 8 rows, its tiles along k; or a descriptor, in two words
///   B        for each strip of 8 columns, its tiles along k; or a descriptor
///   metadata if A is sparse
///   scales   if it has them: for each band and then each strip, the bytes of the lane's line
///   a flag   if B is in shared memory: whether C counts
///   C        for each strip, the square of each band
///
/// All before C are its *factors*.
struct MatrixForm {
  enum Trait : uint16_t {
    IsSparse = 1, ///< A has half its tiles.
    Saturates = 2,
    CountsDiffering = 4, ///< Single bits are joined by `xor`, not by `and`.
    Negates = 8,
    AIsShared = 16,
    BIsShared = 32,
    TransposesA = 64,
    TransposesB = 128,
    InQuadPairs = 256,    ///< Four products of 8 x 8 x 4 halves, with layouts of their own.
    SumsByTile = 512,     ///< A GPU adds each tile along k by itself, as in `wmma` on tf32.
    IsScaled = 1024,      ///< Each line has a scale for each of some equal stretches along k.
    ScalesAreE4m3 = 2048, ///< They are otherwise powers of two.
  };

  MatrixElement A : 4, B : 4, C : 4, D : 4;
  uint8_t Bands, Strips;
  uint8_t Depth;        ///< Tiles along k.
  uint8_t Selector : 2; ///< Of the lanes that hold the metadata.
  uint8_t ScalesLog2 : 2;
  uint8_t Rounding : 4; ///< Of doubles, as a __waste::Rounding.
  uint16_t Traits;

  constexpr bool has(Trait Wanted) const { return Traits & Wanted; }

  constexpr unsigned depthOfA() const { return has(IsSparse) ? Depth / 2 : Depth; }
  constexpr unsigned wordsOfA() const { return has(AIsShared) ? 2 : Bands * depthOfA(); }
  constexpr unsigned wordsOfB() const { return has(BIsShared) ? 2 : Strips * Depth; }
  constexpr unsigned wordsOfScales() const { return has(IsScaled) ? Bands + Strips : 0; }
  constexpr unsigned factorCount() const {
    return wordsOfA() + wordsOfB() + has(IsSparse) + wordsOfScales() + has(BIsShared);
  }

  constexpr unsigned squares() const { return unsigned{Bands} * Strips; }
  constexpr unsigned wordsInSquare(MatrixElement Of) const {
    return bitsOf(Of) / 16 * (has(InQuadPairs) ? 4 : 1);
  }
  constexpr unsigned wordsOfC() const { return squares() * wordsInSquare(C); }
  constexpr unsigned wordsOfD() const { return squares() * wordsInSquare(D); }
  /// D takes the place of C, so each square has room for both.
  constexpr unsigned roomInSquare() const { return wordsInSquare(bitsOf(C) > bitsOf(D) ? C : D); }
  /// Where a word of C or D lies if the squares are side by side.
  constexpr unsigned placeOf(MatrixElement Of, unsigned Word) const {
    return Word / wordsInSquare(Of) * roomInSquare() + Word % wordsInSquare(Of);
  }
};
static_assert(sizeof(MatrixForm) == sizeof(uint64_t));

/// Limits of a product, however many instructions the compiler has joined in it.
constexpr unsigned MaxBands = 8, MaxStrips = 32, MaxSquares = 64, MaxDepth = 4;

struct Site;

/// A product in compiled code.
struct Product {
  const Site *Place;
  /// The word of the thread's sums at which each square starts. Null if they are side by side.
  const uint32_t *Starts;
  MatrixForm Form;

  uint32_t startOf(unsigned Square) const {
    return Starts ? Starts[Square] : Square * Form.roomInSquare();
  }
};

struct Warp;

} // namespace waste::abi

#pragma GCC visibility push(default)
extern "C" {

/// For a warp whose lanes are together. Factors and Sums have each word for all lanes in turn.
void __wasteMultiply(const waste::abi::Product *What, const waste::abi::Warp *Warp, uint32_t Lanes,
                     const uint32_t *Factors, uint32_t *Sums);

// Lanes that are apart call the first, then meet as at __syncwarp, and then call the second. Scalar
// code passes no warp, and only its own words.
void __wasteOfferFactors(const waste::abi::Product *What, const waste::abi::Warp *Warp,
                         uint32_t Lanes, const uint32_t *Factors, const uint32_t *Sums);
void __wasteTakeSums(const waste::abi::Product *What, const waste::abi::Warp *Warp, uint32_t Lanes,
                     uint32_t *Sums);
}
#pragma GCC visibility pop
