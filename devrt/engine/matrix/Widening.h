// Turns tiles into what the inner loops read: tiles of floats, which have 4 steps along k.
//
// A widened tile of A keeps its layout, so one permutation within quads gives each lane the element
// of its row. One of B has, for each step, the 4 even columns and then the 4 odd ones; either four,
// repeated, match the lanes of a square of sums:
//
//   A   lane 4g+t: row g, step t            B   word 8s + 4p + t: step s, column 2t+p
//
// Steps are not in the order of k, but in the same order for A and B.
#pragma once

#include "devrt/base/cpu/VectorUnits.h"
#include "devrt/engine/matrix/Multiplier.h"

#include <bit>
#include <cstring>
#include <utility>

/// Such code takes on the vector unit of the function that it ends up in. So its vectors are never
/// really passed, and it does not matter that their place in a call depends on that unit.
#define WASTE_INLINE __attribute__((always_inline))
#pragma clang diagnostic ignored "-Wpsabi"

namespace waste::matrix {

using Element = abi::MatrixElement;
using abi::WarpSize, cpu::Vector;
using Words = Vector<uint32_t, WarpSize>;
using Integers = Vector<int32_t, WarpSize>;
using Floats = Vector<float, WarpSize>;

template <class T> WASTE_INLINE inline T load(const void *From) {
  T Value;
  std::memcpy(&Value, From, sizeof Value);
  return Value;
}

template <class T> WASTE_INLINE inline void store(void *To, T Value) {
  std::memcpy(To, &Value, sizeof Value);
}

/// Element I of the result is element SourceOf(I).
template <unsigned Count, auto SourceOf, class T> WASTE_INLINE inline auto permuted(T Given) {
  return [&]<unsigned... I>(std::integer_sequence<unsigned, I...>) WASTE_INLINE {
    return __builtin_shufflevector(Given, Given, SourceOf(I)...);
  }(std::make_integer_sequence<unsigned, Count>());
}

/// Calls Body with each number below Count as a constant.
template <unsigned Count, class Function> WASTE_INLINE inline void unrolled(Function Body) {
  [&]<unsigned... I>(std::integer_sequence<unsigned, I...>) WASTE_INLINE {
    (Body(std::integral_constant<unsigned, I>()), ...);
  }(std::make_integer_sequence<unsigned, Count>());
}

/// The lane of a register that a word of a widened tile comes from.
template <bool IsB> constexpr unsigned laneOf(unsigned Word) {
  return IsB ? (Word % QuadSize * 2 + Word / QuadSize % 2) * QuadSize + Word / TileLines : Word;
}

/// Of the 64 halves in a tile. Pairs are swapped, since a CPU's dot product takes the second first.
template <bool IsB> constexpr unsigned halfOf(unsigned Index) {
  const unsigned Lane = laneOf<IsB>(Index % WarpSize);
  return (Lane / QuadSize * 8 + Index / WarpSize * QuadSize + Lane % QuadSize) ^ 1;
}

template <bool IsB> WASTE_INLINE inline Words arranged(const Tile &From) {
  return permuted<WarpSize, laneOf<IsB>>(load<Words>(&From));
}

/// From the low half of each word.
WASTE_INLINE inline Floats fromHalves(Words Bits) {
  const auto Halves = __builtin_convertvector(Bits, Vector<uint16_t, WarpSize>);
  return __builtin_convertvector((Vector<_Float16, WarpSize>)Halves, Floats);
}

WASTE_INLINE inline Words toHalves(Floats Values) {
  const auto Halves = __builtin_convertvector(Values, Vector<_Float16, WarpSize>);
  return __builtin_convertvector((Vector<uint16_t, WarpSize>)Halves, Words);
}

/// An element of 8 bits or fewer, from the top of each word.
WASTE_INLINE inline Floats fromTop(Words Bits, Element Kind) {
  const unsigned Below = 32 - abi::bitsOf(Kind);
  switch (Kind) {
  case Element::E5m2:
    return fromHalves(Bits >> 16 & 0xff00);
  case Element::E4m3: {
    // As a half it is 256 times too small. Only its NaN carries into the exponent's top bit.
    const Words Size = Bits >> 17 & 0x3f80;
    return fromHalves((Bits >> 16 & 0x8000) | Size | ((Size + 0x80) & 0x4000)) * 256;
  }
  // These have no NaN, so they are halves with another bias.
  case Element::E2m3:
    return fromHalves((Bits >> 14 & 0x8000) | (Bits >> 17 & 0x0f80)) * 0x1p14F;
  case Element::E3m2:
    return fromHalves((Bits >> 14 & 0x8000) | (Bits >> 16 & 0x1f00)) * 0x1p12F;
  case Element::E2m1:
    return fromHalves((Bits >> 16 & 0x8000) | (Bits >> 19 & 0x0e00)) * 0x1p14F;
  case Element::S8:
  case Element::S4:
    return __builtin_convertvector((Integers)Bits >> static_cast<int>(Below), Floats);
  default:
    return __builtin_convertvector((Integers)(Bits >> Below), Floats);
  }
}

constexpr unsigned partsOf(Element Kind) { return 32 / abi::bitsOf(Kind); }

/// Each tile becomes partsOf(Kind) tiles.
template <bool IsB>
WASTE_INLINE inline void widen(const Tile *From, unsigned Count, Element Kind, Tile *To) {
  using Halves = Vector<uint16_t, 2 * WarpSize>;
  auto HalvesOf = [&](size_t I) WASTE_INLINE {
    return permuted<2 * WarpSize, halfOf<IsB>>(load<Halves>(From + I));
  };
  if (Kind == Element::F16) {
    for (size_t I = 0; I < Count; ++I)
      store(To + 2 * I, __builtin_convertvector((Vector<_Float16, 2 * WarpSize>)HalvesOf(I),
                                                Vector<float, 2 * WarpSize>));
  } else if (Kind == Element::Bf16) {
    for (size_t I = 0; I < Count; ++I)
      store(To + 2 * I, __builtin_convertvector(HalvesOf(I), Vector<uint32_t, 2 * WarpSize>) << 16);
  } else if (Kind == Element::Tf32) {
    for (size_t I = 0; I < Count; ++I)
      store(To + I, arranged<IsB>(From[I]) & 0xffffe000);
  } else {
    for (size_t I = 0; I < Count; ++I) {
      const Words Bits = arranged<IsB>(From[I]);
      for (unsigned End = abi::bitsOf(Kind); End <= 32; End += abi::bitsOf(Kind))
        store(To++, fromTop(Bits << (32 - End), Kind));
    }
  }
}

/// A word lies within one scale's stretch. A scaled element is exact, unless it overflows.
template <bool IsB>
WASTE_INLINE inline void scale(const Tile *Scales, abi::MatrixForm Form, Tile *Wide) {
  Words InQuad;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    InQuad[Lane] = laneOf<IsB>(Lane) % QuadSize;
  const unsigned WordsLog2 = std::countr_zero(Form.Depth * QuadSize) - Form.ScalesLog2;
  for (unsigned Band = 0; Band < (IsB ? Form.Strips : Form.Bands); ++Band)
    for (unsigned AlongK = 0; AlongK < Form.Depth; ++AlongK) {
      const Words Stretch = (InQuad + AlongK * QuadSize) >> WordsLog2;
      const Words Bits = arranged<IsB>(Scales[Band]) >> Stretch * 8 & 0xff;
      const Words Power = Bits == 0      ? Words(1U << 22)
                          : Bits == 0xff ? Words(INT32_MAX)
                                         : Bits << 23;
      const Floats Factor = Form.has(abi::MatrixForm::ScalesAreE4m3)
                                ? fromTop((Bits & 0x7f) << 24, Element::E4m3)
                                : (Floats)Power;
      for (unsigned Part = 0; Part < partsOf(Form.A); ++Part, ++Wide)
        store(Wide, load<Floats>(Wide) * Factor);
    }
}

/// All of a dense A, or of B.
template <bool IsB> WASTE_INLINE inline void widenFactor(const Operands &Given, Tile *To) {
  const abi::MatrixForm Form = Given.What.Form;
  widen<IsB>(IsB ? Given.B : Given.A, (IsB ? Form.Strips : Form.Bands) * Form.Depth,
             IsB ? Form.B : Form.A, To);
  if (Form.has(abi::MatrixForm::IsScaled))
    scale<IsB>(IsB ? Given.ScalesOfB : Given.ScalesOfA, Form, To);
}

/// Each lane's element of a widened A, for the step Step.
template <unsigned Count, unsigned Step, class T> WASTE_INLINE inline T ofRows(T Rows) {
  return permuted<Count, [](unsigned Lane) { return Lane / QuadSize * QuadSize + Step; }>(Rows);
}

/// Each lane's element of a widened B, for the even or the odd one of its columns.
template <class T, unsigned Count>
WASTE_INLINE inline Vector<T, Count> ofColumns(const Tile &From, unsigned Step, unsigned Parity) {
  return permuted<Count, [](unsigned Lane) { return Lane % QuadSize; }>(
      load<Vector<T, QuadSize>>(&From.Words[Step * TileLines + Parity * QuadSize]));
}

/// The even or the odd columns of a square of halves or floats.
WASTE_INLINE inline Floats readSums(const Tile *Square, Element Kind, unsigned Parity) {
  return Kind == Element::F16 ? fromHalves(load<Words>(Square) >> 16 * Parity)
                              : load<Floats>(Square + Parity);
}

WASTE_INLINE inline void writeSums(Tile *Square, Element Kind, Floats Even, Floats Odd) {
  if (Kind == Element::F16)
    return store(Square, toHalves(Even) | toHalves(Odd) << 16);
  store(Square, Even);
  store(Square + 1, Odd);
}

} // namespace waste::matrix
