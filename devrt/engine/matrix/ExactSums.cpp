// Sums with the bits that an H100's tensor cores give.
//
// All of an instruction's products and C are added at once. A product is exact, and its exponent is
// the sum of its factors'. Each term is cut, toward zero, 25 bits below the largest exponent; the
// sum of those is exact, and is then cut to a float or rounded to a half.
//
// For 8-bit floats, `wgmma` keeps only 13 bits. `mma` widens them to halves, makes two such sums in
// a chain that starts from zero, and adds C last, in the ordinary way.
#include "devrt/engine/matrix/Methods.h"
#include "devrt/engine/matrix/Widening.h"
#include "headers/waste/ops/small_floats.h"

namespace waste::matrix {
namespace {

using abi::MatrixForm;
using Doubles = Vector<double, WarpSize>;

constexpr int LeastExponent = -133, ExponentOfZero = -1000;

/// That of a denormal is the least of its format, as it was before it was widened.
WASTE_INLINE inline Integers exponentsOf(Floats Values, Element Format) {
  const int Least = Format == Element::E4m3                             ? -6
                    : Format == Element::F16 || Format == Element::E5m2 ? -14
                                                                        : -126;
  const Integers Own = ((Integers)Values >> 23 & 0xff) - 127;
  return Values == 0 ? Integers(ExponentOfZero) : __builtin_elementwise_max(Own, Integers(Least));
}

WASTE_INLINE inline Doubles powersOfTwo(Integers Exponents) {
  return (Doubles)(__builtin_convertvector(Exponents + 1023, Vector<int64_t, WarpSize>) << 52);
}

WASTE_INLINE inline Doubles asDoubles(Floats Values) {
  return __builtin_convertvector(Values, Doubles);
}

/// The even or the odd columns of one square.
struct FusedSum {
  const Tile *A, *B, *Pattern;
  unsigned Depth, Parity;
  Element FormatOfA, FormatOfB, FormatOfC, FormatOfD;
  int KeptBits = 25;
  /// A bit for each tile along k that takes part, and for each of its steps.
  uint32_t Tiles = UINT32_MAX, Steps = UINT32_MAX;

  template <class Function> WASTE_INLINE void forEachTerm(Function Visit) const {
    for (unsigned I = 0; I < Depth; ++I)
      if (Tiles >> I & 1)
        unrolled<QuadSize>([&](auto Step) WASTE_INLINE {
          if (!(Steps >> Step & 1))
            return;
          Floats OfColumns = ofColumns<float, WarpSize>(B[I], Step, Parity);
          if (Pattern)
            OfColumns =
                ofRows<WarpSize, Step>(load<Words>(Pattern + I)) == 0 ? Floats(0) : OfColumns;
          Visit(ofRows<WarpSize, Step>(load<Floats>(A + I)), OfColumns);
        });
  }
};

/// To a float that holds what the format would.
WASTE_INLINE inline float finish(double Sum, Element Format, int KeptBits) {
  using namespace ::__waste;
  if (Sum != Sum)
    return std::bit_cast<float>(0x7fffffff);
  if (Format == Element::F16)
    return decodeBits<Half>(encode<Half>(Sum, Rounding::ToNearest)) + 0.0F;
  auto Bits = std::bit_cast<uint32_t>(static_cast<float>(Sum));
  if (__builtin_fabs(Sum) < 0x1p128)
    Bits -= __builtin_fabs(std::bit_cast<float>(Bits)) > __builtin_fabs(Sum);
  return std::bit_cast<float>(Bits & UINT32_MAX << std::max(23 - KeptBits, 0)) + 0.0F;
}

WASTE_INLINE inline void addTermsInline(const FusedSum &Terms, Tile &Sums) {
  const auto C = load<Floats>(&Sums);
  Integers Top =
      __builtin_elementwise_max(exponentsOf(C, Terms.FormatOfC), Integers(LeastExponent));
  Terms.forEachTerm([&](Floats X, Floats Y) WASTE_INLINE {
    Top = __builtin_elementwise_max(Top, exponentsOf(X, Terms.FormatOfA) +
                                             exponentsOf(Y, Terms.FormatOfB));
  });
  const Doubles Scale = powersOfTwo(Terms.KeptBits - Top);
  Doubles Sum = __builtin_elementwise_trunc(asDoubles(C) * Scale);
  Terms.forEachTerm([&](Floats X, Floats Y) WASTE_INLINE {
    Sum += __builtin_elementwise_trunc(asDoubles(X) * asDoubles(Y) * Scale);
  });
  double Exact[WarpSize];
  store(Exact, Sum * powersOfTwo(Top - Terms.KeptBits));
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Sums.Words[Lane] =
        std::bit_cast<uint32_t>(finish(Exact[Lane], Terms.FormatOfD, Terms.KeptBits));
}

void addTerms(const FusedSum &Terms, Tile &Sums) {
  cpu::runVectorized([&]() WASTE_INLINE { addTermsInline(Terms, Sums); });
}

void addInStages(MatrixForm Form, FusedSum Terms, Tile &Sums) {
  const bool HasBytes = abi::bitsOf(Form.A) == 8;
  if (Form.has(MatrixForm::SumsByTile)) {
    for (Terms.Tiles = 1; Terms.Tiles < 1U << Terms.Depth; Terms.Tiles *= 2)
      addTerms(Terms, Sums);
  } else if (!HasBytes || Form.has(MatrixForm::BIsShared)) {
    Terms.KeptBits = HasBytes ? 13 : Terms.KeptBits;
    addTerms(Terms, Sums);
  } else {
    Terms.FormatOfA = Terms.FormatOfB = Element::F16;
    Terms.FormatOfC = Form.D;
    const auto C = load<Floats>(&Sums);
    Sums = {};
    // First come the low two bytes of each word that A stores.
    for (const bool IsHigh : {false, true}) {
      if (Terms.Pattern)
        Terms.Steps = IsHigh ? 0b1010 : 0b0101;
      else
        Terms.Tiles = IsHigh ? 0xcccccccc : 0x33333333;
      addTerms(Terms, Sums);
    }
    const Floats Total = load<Floats>(&Sums) + C;
    store(&Sums, ((Words)Total & INT32_MAX) > 0x7f800000 ? Words(INT32_MAX) : (Words)Total);
  }
}

WASTE_INLINE inline void multiplyWidened(const Operands &Given, Workspace &Room) {
  const MatrixForm Form = Given.What.Form;
  widenFactor<false>(Given, Room.WideA);
  widenFactor<true>(Given, Room.WideB);
  if (Given.Metadata)
    widen<false>(Room.Pattern, Form.Bands * Form.Depth, Form.A, Room.WidePattern);
  const size_t Depth = size_t{Form.Depth} * partsOf(Form.A);
  for (unsigned Square = 0; Square < Form.squares(); ++Square) {
    Tile *Home = Given.Sums + Given.What.startOf(Square), Sums[2];
    const size_t Band = Square % Form.Bands, Strip = Square / Form.Bands;
    for (unsigned Parity = 0; Parity < 2; ++Parity) {
      const FusedSum Terms{Room.WideA + Band * Depth,
                           Room.WideB + Strip * Depth,
                           Given.Metadata ? Room.WidePattern + Band * Depth : nullptr,
                           static_cast<unsigned>(Depth),
                           Parity,
                           Form.A,
                           Form.B,
                           Form.C,
                           Form.D};
      store(Sums + Parity, Given.AddsC ? readSums(Home, Form.C, Parity) : Floats(0));
      addInStages(Form, Terms, Sums[Parity]);
    }
    writeSums(Home, Form.D, load<Floats>(Sums), load<Floats>(Sums + 1));
  }
}

} // namespace

void multiplyExactly(const Operands &Given, Workspace &Room) {
  cpu::runVectorized([&]() WASTE_INLINE { multiplyWidened(Given, Room); });
}

} // namespace waste::matrix
