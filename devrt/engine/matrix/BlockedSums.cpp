// The fast way to make a product. A block of sums stays in the CPU's registers for all of k.
//
// The sums keep the layout that the warp gave them, so they are never permuted. For each step along
// k, a vector of rows takes one permutation and four columns one load; with AVX-512, four of each
// feed 16 multiply-adds.
#include "devrt/engine/matrix/Methods.h"
#include "devrt/engine/matrix/Widening.h"

namespace waste::matrix {
namespace {

using abi::MatrixForm;

/// Tiles whose words are floats, or else pairs or fours of elements for a dot product.
struct Arranged {
  const Tile *A, *B;
  unsigned Depth;
  Tile *Sums;
  const uint32_t *Starts; ///< Null if the squares are side by side.
  bool StartsAtZero;
};

enum class Term : uint8_t { Float, BfloatPair, FourBytes, CommonBits };

template <class Unit, Term Kind> class Blocks {
public:
  WASTE_INLINE static void sum(MatrixForm Form, const Arranged &Given) {
    unsigned Strip = 0;
    for (; Strip + BlockStrips <= Form.Strips; Strip += BlockStrips)
      sumStrips<BlockStrips>(Form, Given, Strip);
    if (BlockStrips > 1 && Strip < Form.Strips)
      sumStrips<1>(Form, Given, Strip);
  }

private:
  static constexpr unsigned Lanes = Unit::Lanes, InBand = WarpSize / Lanes;
  /// In vectors. Half the registers hold sums.
  static constexpr unsigned BlockRows = 4, BlockStrips = Unit::Registers / 16;

  using Factor = std::conditional_t<Kind == Term::Float, float, uint32_t>;
  using Factors = Vector<Factor, Lanes>;
  using Sums = Vector<std::conditional_t<Kind <= Term::BfloatPair, float, uint32_t>, Lanes>;

  WASTE_INLINE static void add(Sums &Sum, const Factors &X, const Factors &Y) {
    if constexpr (Kind == Term::Float)
      Sum = X * Y + Sum;
    else if constexpr (Kind != Term::CommonBits)
      Unit::addProducts(Sum, X, Y);
    else
      for (unsigned Lane = 0; Lane < Lanes; ++Lane)
        Sum[Lane] += std::popcount(X[Lane] & Y[Lane]);
  }

  template <unsigned Strips>
  WASTE_INLINE static void sumStrips(MatrixForm Form, const Arranged &Given, unsigned Strip) {
    unsigned Row = 0;
    for (; Row + BlockRows <= Form.Bands * InBand; Row += BlockRows)
      sumBlock<BlockRows, Strips>(Form, Given, Row, Strip);
    if constexpr (InBand < BlockRows)
      if (Row < Form.Bands * InBand)
        sumBlock<InBand, Strips>(Form, Given, Row, Strip);
  }

  template <unsigned Rows, unsigned Strips>
  WASTE_INLINE static void sumBlock(MatrixForm Form, const Arranged &Given, unsigned FirstRow,
                                    unsigned FirstStrip) {
    const size_t FirstBand = FirstRow / InBand, Depth = Given.Depth;
    const size_t FirstLane = InBand > Rows ? FirstRow % InBand * Lanes : 0;
    uint32_t *Homes[Strips][Rows];
    Sums Block[Strips][2][Rows];
    auto ForEachSum = [&](auto Visit) WASTE_INLINE {
      unrolled<Strips * 2 * Rows>([&](unsigned I) WASTE_INLINE {
        const unsigned Strip = I / Rows / 2, Parity = I / Rows % 2, Row = I % Rows;
        Visit(Block[Strip][Parity][Row], Homes[Strip][Row] + size_t{Parity} * WarpSize);
      });
    };
    unrolled<Strips * Rows>([&](unsigned I) WASTE_INLINE {
      const size_t Strip = I / Rows, Row = I % Rows;
      const size_t Square = (FirstStrip + Strip) * Form.Bands + FirstBand + Row / InBand;
      Homes[Strip][Row] = Given.Sums[Given.Starts ? Given.Starts[Square] : 2 * Square].Words +
                          FirstLane + Row % InBand * Lanes;
    });
    if (Given.StartsAtZero)
      ForEachSum([](Sums &Sum, uint32_t *) WASTE_INLINE { Sum = 0; });
    else
      ForEachSum([](Sums &Sum, uint32_t *Home) WASTE_INLINE { Sum = load<Sums>(Home); });

    const Tile *A = Given.A + FirstBand * Depth, *B = Given.B + FirstStrip * Depth;
    const Tile *const End = A + Depth;
    do {
      unrolled<QuadSize>([&](auto Step) WASTE_INLINE {
        Factors OfRows[Rows];
        unrolled<Rows>([&](size_t Row) WASTE_INLINE {
          OfRows[Row] = ofRows<Lanes, Step>(
              load<Factors>(A[Row / InBand * Depth].Words + FirstLane + Row % InBand * Lanes));
        });
        unrolled<2 * Strips>([&](unsigned Column) WASTE_INLINE {
          const Factors OfColumns =
              ofColumns<Factor, Lanes>(B[Column / 2 * Depth], Step, Column % 2);
          unrolled<Rows>([&](unsigned Row) WASTE_INLINE {
            add(Block[Column / 2][Column % 2][Row], OfRows[Row], OfColumns);
          });
        });
      });
    } while (++B, ++A != End);
    ForEachSum([](Sums &Sum, uint32_t *Home) WASTE_INLINE { store(Home, Sum); });
  }
};

/// Each function that has `run` is compiled by itself, which keeps the common ones small.
template <class Unit> class BlockedProduct {
public:
  static void multiply(const Operands &Given, Workspace &Room) {
    const MatrixForm &Form = Given.What.Form;
    if (Form.A == Element::B1)
      return Unit::run([&]() WASTE_INLINE { multiplyBits(Given, Room); });
    if constexpr (Unit::HasByteProducts)
      if (Form.B == Element::S8)
        return Unit::run([&]() WASTE_INLINE { multiplyBytes(Given, Room); });
    if constexpr (Unit::HasBfloatProducts)
      if (Form.A == Element::Bf16) {
        bool IsDone = false;
        Unit::run([&]() WASTE_INLINE { IsDone = multiplyBfloats(Given, Room); });
        if (IsDone)
          return;
      }
    Unit::run([&]() WASTE_INLINE { multiplyFloats(Given, Room); });
  }

private:
  WASTE_INLINE static Tile *squareOf(const Operands &Given, unsigned Square) {
    return Given.Sums + Given.What.startOf(Square);
  }

  template <PreparedB::Kind Wanted>
  WASTE_INLINE static const Tile *prepareB(const Operands &Given, Workspace &Room) {
    const MatrixForm Form = Given.What.Form;
    const unsigned Count = Form.Strips * Form.Depth;
    Tile *To = Room.WideB;
    if (PreparedB *Kept = Given.Prepared) {
      if (std::exchange(Kept->Form, Wanted) == Wanted)
        return Kept->Tiles.data();
      if (Kept->Tiles.size() < size_t{Count} * partsOf(Form.B))
        Kept->Tiles.resize(size_t{Count} * partsOf(Form.B));
      To = Kept->Tiles.data();
    }
    if (Wanted == PreparedB::Widened)
      widenFactor<true>(Given, To);
    else
      for (unsigned I = 0; I < Count; ++I)
        store(To + I, arranged<true>(Given.B[I]));
    return To;
  }

  /// A float holds the sum of a line's integer products exactly.
  WASTE_INLINE static void multiplyFloats(const Operands &Given, Workspace &Room) {
    const MatrixForm Form = Given.What.Form;
    widenFactor<false>(Given, Room.WideA);
    const Tile *B = prepareB<PreparedB::Widened>(Given, Room);
    const bool IsInPlace = Form.C == Element::F32 && Form.D == Element::F32;
    const bool StartsAtZero = !Given.AddsC || Form.D == Element::S32;
    for (unsigned Half = 0; !IsInPlace && !StartsAtZero && Half < 2 * Form.squares(); ++Half)
      store(Room.Sums + Half, readSums(squareOf(Given, Half / 2), Form.C, Half % 2));
    Blocks<Unit, Term::Float>::sum(Form, {Room.WideA, B, Form.Depth * partsOf(Form.A),
                                          IsInPlace ? Given.Sums : Room.Sums,
                                          IsInPlace ? Given.What.Starts : nullptr, StartsAtZero});
    if (Form.D == Element::S32)
      return addIntegers(Given, [&](unsigned Half) WASTE_INLINE {
        return __builtin_convertvector(load<Floats>(Room.Sums + Half), Integers);
      });
    for (size_t Square = 0; !IsInPlace && Square < Form.squares(); ++Square)
      writeSums(squareOf(Given, Square), Form.D, load<Floats>(Room.Sums + 2 * Square),
                load<Floats>(Room.Sums + 2 * Square + 1));
  }

  template <class Function>
  WASTE_INLINE static void addIntegers(const Operands &Given, Function HalfOfSquare) {
    const MatrixForm Form = Given.What.Form;
    for (unsigned Half = 0; Half < 2 * Form.squares(); ++Half) {
      Tile *Home = squareOf(Given, Half / 2) + Half % 2;
      const Integers C = Given.AddsC ? load<Integers>(Home) : Integers(0), New = HalfOfSquare(Half);
      if (Form.has(MatrixForm::Saturates))
        store(Home, __builtin_elementwise_add_sat(C, New));
      else
        store(Home, (Words)C + (Words)New);
    }
  }

  /// The CPU flushes denormals here, so it must meet none. It cannot if all terms are multiples of
  /// the least normal float.
  WASTE_INLINE static bool multiplyBfloats(const Operands &Given, Workspace &Room) {
    constexpr uint16_t LeastFactor = (127 - 56) << 7;
    constexpr uint32_t LeastSum = (127 - 103) << 23;
    const MatrixForm Form = Given.What.Form;
    // Doubling drops the sign, and a zero then wraps round to the largest number.
    using Halves = Vector<uint16_t, 2 * WarpSize>;
    Halves Factor = UINT16_MAX;
    Words Sum = UINT32_MAX;
    auto Note = [](auto &Least, const Tile &From) WASTE_INLINE {
      const auto Bits = load<std::remove_reference_t<decltype(Least)>>(&From);
      Least = __builtin_elementwise_min(Least, Bits + Bits - 1);
    };
    for (unsigned I = 0; I < Form.Bands * Form.Depth; ++I)
      Note(Factor, Given.A[I]);
    const bool HasPassed = Given.Prepared && Given.Prepared->Form == PreparedB::Arranged;
    for (unsigned I = 0; !HasPassed && I < Form.Strips * Form.Depth; ++I)
      Note(Factor, Given.B[I]);
    for (unsigned Square = 0; Given.AddsC && Square < Form.squares(); ++Square) {
      Note(Sum, squareOf(Given, Square)[0]);
      Note(Sum, squareOf(Given, Square)[1]);
    }
    if (__builtin_reduce_min(Factor) < 2 * LeastFactor || __builtin_reduce_min(Sum) < 2 * LeastSum)
      return false;
    const Tile *B = prepareB<PreparedB::Arranged>(Given, Room);
    Blocks<Unit, Term::BfloatPair>::sum(
        Form, {Given.A, B, Form.Depth, Given.Sums, Given.What.Starts, !Given.AddsC});
    return true;
  }

  /// The CPU takes A as unsigned. So a signed one gets 128 added, which is taken off the sums as
  /// one more product, with a band of 128s.
  WASTE_INLINE static void multiplyBytes(const Operands &Given, Workspace &Room) {
    const MatrixForm Form = Given.What.Form;
    const uint32_t Added = Form.A == Element::S8 ? 0x80808080 : 0;
    for (unsigned I = 0; I < Form.Bands * Form.Depth; ++I)
      store(Room.WideA + I, load<Words>(Given.A + I) ^ Added);
    const Tile *B = prepareB<PreparedB::Arranged>(Given, Room);
    Blocks<Unit, Term::FourBytes>::sum(Form, {Room.WideA, B, Form.Depth, Room.Sums, nullptr, true});

    using Register = Vector<uint32_t, Unit::Lanes>;
    const Register Offset = Added;
    for (size_t Strip = 0; Added && Strip < Form.Strips; ++Strip) {
      Register Parts = 0;
      const uint32_t *First = B[Strip * Form.Depth].Words;
      for (unsigned Word = 0; Word < Form.Depth * WarpSize; Word += Unit::Lanes)
        Unit::addProducts(Parts, Offset, load<Register>(First + Word));
      const auto Excess = Parts.lo + Parts.hi;
      constexpr auto InQuad = [](unsigned Lane) { return Lane % QuadSize; };
      Tile *Square = Room.Sums + 2 * Strip * Form.Bands;
      for (unsigned Band = 0; Band < Form.Bands; ++Band, Square += 2) {
        store(Square, load<Words>(Square) - permuted<WarpSize, InQuad>(Excess.lo));
        store(Square + 1, load<Words>(Square + 1) - permuted<WarpSize, InQuad>(Excess.hi));
      }
    }
    addIntegers(Given,
                [&](unsigned Half) WASTE_INLINE { return load<Integers>(Room.Sums + Half); });
  }

  /// The bits that differ are those common to A and not B, and those common to B and not A.
  WASTE_INLINE static void multiplyBits(const Operands &Given, Workspace &Room) {
    const MatrixForm Form = Given.What.Form;
    const bool Differs = Form.has(MatrixForm::CountsDiffering);
    for (unsigned Turn = 0; Turn < (Differs ? 2 : 1); ++Turn) {
      for (unsigned I = 0; I < Form.Bands * Form.Depth; ++I)
        store(Room.WideA + I, load<Words>(Given.A + I) ^ (Turn ? UINT32_MAX : 0));
      for (unsigned I = 0; I < Form.Strips * Form.Depth; ++I)
        store(Room.WideB + I, arranged<true>(Given.B[I]) ^ (Differs && !Turn ? UINT32_MAX : 0));
      Blocks<Unit, Term::CommonBits>::sum(
          Form, {Room.WideA, Room.WideB, Form.Depth, Room.Sums, nullptr, Turn == 0});
    }
    addIntegers(Given,
                [&](unsigned Half) WASTE_INLINE { return load<Integers>(Room.Sums + Half); });
  }
};

} // namespace

Method blockedMethod(unsigned CpuLevel) {
  return cpu::withVectorUnit(
      CpuLevel, []<class Unit>(Unit) -> Method { return BlockedProduct<Unit>::multiply; });
}

} // namespace waste::matrix
