#include "devrt/engine/matrix/Multiplier.h"

#include "devrt/engine/matrix/Methods.h"
#include "devrt/engine/matrix/Widening.h"
#include "headers/waste/ops/rounding.h"

namespace waste::matrix {
namespace {

using abi::MatrixForm;
using Doubles = Vector<double, WarpSize>;
using Longs = Vector<uint64_t, WarpSize>;

WASTE_INLINE inline Doubles readDoubles(const Tile *Pair) {
  return (Doubles)(__builtin_convertvector(load<Words>(Pair), Longs) |
                   __builtin_convertvector(load<Words>(Pair + 1), Longs) << 32);
}

template <unsigned Step, unsigned Parity> constexpr unsigned holderInB(unsigned Lane) {
  return (Lane % QuadSize * 2 + Parity) * QuadSize + Step;
}

/// Every GPU makes these as a chain of fused multiply-adds, in the order of k.
WASTE_INLINE inline void multiplyDoubles(const Operands &Given) {
  const MatrixForm Form = Given.What.Form;
  const auto Mode = static_cast<::__waste::Rounding>(Form.Rounding);
  for (size_t Square = 0; Square < Form.squares(); ++Square)
    unrolled<2>([&](auto Parity) WASTE_INLINE {
      Tile *Home = Given.Sums + Given.What.startOf(Square) + size_t{2} * Parity;
      Doubles Sum = readDoubles(Home);
      for (unsigned I = 0; I < Form.Depth; I += 2) {
        const Doubles A = readDoubles(Given.A + Square % Form.Bands * Form.Depth + I);
        const Doubles B = readDoubles(Given.B + Square / Form.Bands * Form.Depth + I);
        unrolled<QuadSize>([&](auto Step) WASTE_INLINE {
          const Doubles X = ofRows<WarpSize, Step>(A);
          const Doubles Y = permuted<WarpSize, holderInB<Step, decltype(Parity)::value>>(B);
          if (Mode == ::__waste::Rounding::ToNearest)
            Sum = __builtin_elementwise_fma(X, Y, Sum);
          else
#pragma nounroll
            for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
              Sum[Lane] = ::__waste::multiplyAdd<double>(X[Lane], Y[Lane], Sum[Lane], Mode);
        });
      }
      store(Home, __builtin_convertvector((Longs)Sum, Words));
      store(Home + 1, __builtin_convertvector((Longs)Sum >> 32, Words));
    });
}

/// It may also say no for the largest numbers of 8 bits.
bool isFinite(const Tile *Tiles, unsigned Count, Element Kind) {
  if (Kind >= Element::E2m3)
    return true;
  const uint32_t Signs = Kind == Element::Tf32    ? 0x80000000
                         : abi::bitsOf(Kind) == 8 ? 0x80808080
                                                  : 0x80008000;
  // Adding 1 to an exponent of all ones carries into the sign's place.
  const uint32_t Ones = Signs >> (Kind == Element::Tf32 || Kind == Element::Bf16 ? 8 : 5);
  Words Carried = 0;
  for (unsigned I = 0; I < Count; ++I)
    Carried |= (load<Words>(Tiles + I) & ~Signs) + Ones;
  return !(__builtin_reduce_or(Carried) & Signs);
}

void negate(const Tile *From, unsigned Count, Element Kind, Tile *To) {
  const unsigned Bits = Kind == Element::E2m3 || Kind == Element::E3m2 ? 6 : bitsOf(Kind);
  const uint32_t Signs = UINT32_MAX / (UINT32_MAX >> (32 - bitsOf(Kind))) << (Bits - 1);
  for (unsigned I = 0; I < Count; ++I)
    store(To + I, load<Words>(From + I) ^ Signs);
}

} // namespace

Multiplier::Multiplier(unsigned CpuLevel, bool IsExact)
    : Blocked(blockedMethod(CpuLevel)), IsExact(IsExact) {}

void Multiplier::multiply(Operands Given, Workspace &Room) const {
  const MatrixForm &Form = Given.What.Form;
  if (Form.has(MatrixForm::Negates)) {
    negate(Given.A, Form.Bands * Form.depthOfA(), Form.A, Room.NegatedA);
    Given.A = Room.NegatedA;
  }
  if (Form.A == Element::F64)
    return cpu::runVectorized([&]() WASTE_INLINE { multiplyDoubles(Given); });
  if (Form.has(MatrixForm::InQuadPairs))
    return multiplyQuadPairs(Given);
  const bool IsReal = Form.D != Element::S32;
  if (!Given.Metadata)
    return (IsReal && IsExact ? multiplyExactly : Blocked)(Given, Room);

  spreadSparse(Given, Room);
  Given.A = Room.DenseA;
  // The zeros that were filled in must not meet an infinity.
  if (IsReal && (IsExact || !isFinite(Given.B, Form.Strips * Form.Depth, Form.B)))
    multiplyExactly(Given, Room);
  else
    Blocked(Given, Room);
}

} // namespace waste::matrix
