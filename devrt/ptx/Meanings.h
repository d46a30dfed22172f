// The functions of Operations.def. Each is defined for every input, since the interpreter also runs
// it on inactive lanes. What an intrinsic does too comes from the device library's headers.
#pragma once

#include "devrt/ptx/Approximations.h"
#include "devrt/ptx/TextureMeanings.h"
#include "headers/waste/ops/integer.h"
#include "headers/waste/ops/rounding.h"
#include "headers/waste/ops/small_floats.h"

#include <cstdint>
#include <type_traits>

namespace waste::ptx::meaning {

namespace shared = ::__waste;

template <class T> constexpr uint32_t Width = 8 * sizeof(T);
template <class T> constexpr bool IsReal = std::is_floating_point_v<T>;
template <class T> using Bits = std::make_unsigned_t<T>;

// Arithmetic.

template <class T> T add(T X, T Y) { return X + Y; }
template <class T> T subtract(T X, T Y) { return X - Y; }
template <class T> T multiply(T X, T Y) { return std::common_type_t<T, unsigned>(X) * Y; }

/// An integer division that would trap takes 1 as its divisor.
template <class T> T safeDivisor(T X, T Y) {
  bool Overflows = std::is_signed_v<T> && Bits<T>(X) == Bits<T>(1) << (Width<T> - 1) && Y == T(-1);
  return Y == 0 || Overflows ? 1 : Y;
}

template <class T> T divide(T X, T Y) {
  if constexpr (IsReal<T>)
    return X / Y;
  else
    return Y == 0 ? T(-1) : X / safeDivisor(X, Y);
}

template <class T> T remainder(T X, T Y) { return Y == 0 ? T(-1) : X % safeDivisor(X, Y); }

template <class T> T multiplyHigh(T X, T Y) {
  using Long = std::conditional_t<std::is_signed_v<T>, long long, unsigned long long>;
  if constexpr (sizeof(T) == sizeof(Long))
    return shared::multiplyHigh(Long(X), Long(Y));
  else
    return Long(X) * Y >> Width<T>;
}

// A NaN loses to a number, and -0 is less than +0.
template <class T> T min(T X, T Y) {
  if constexpr (IsReal<T>)
    return X == Y                        ? shared::bitCast<T>(shared::toBits(X) | shared::toBits(Y))
           : X < Y || __builtin_isnan(Y) ? X
                                         : Y;
  else
    return X < Y ? X : Y;
}

template <class T> T max(T X, T Y) {
  if constexpr (IsReal<T>)
    return X == Y                        ? shared::bitCast<T>(shared::toBits(X) & shared::toBits(Y))
           : X > Y || __builtin_isnan(Y) ? X
                                         : Y;
  else
    return X > Y ? X : Y;
}

template <class T> bool equal(T X, T Y) { return X == Y; }
template <class T> bool notEqual(T X, T Y) { return X != Y; }
template <class T> bool less(T X, T Y) { return X < Y; }
template <class T> bool lessOrEqual(T X, T Y) { return X <= Y; }
template <class T> T select(T IfTrue, T IfFalse, bool Condition) {
  return Condition ? IfTrue : IfFalse;
}

// Bits.

template <class T> T bitAnd(T X, T Y) { return X & Y; }
template <class T> T bitOr(T X, T Y) { return X | Y; }
template <class T> T bitXor(T X, T Y) { return X ^ Y; }

template <class T> T shiftLeft(T X, uint32_t Count) { return Count < Width<T> ? X << Count : 0; }

template <class T> T shiftRight(T X, uint32_t Count) {
  if constexpr (std::is_signed_v<T>)
    return X >> min(Count, Width<T> - 1);
  else
    return Count < Width<T> ? X >> Count : 0;
}

template <class T> uint32_t countOnes(T X) { return __builtin_popcountg(X); }
template <class T> uint32_t leadingZeros(T X) { return __builtin_clzg(X, int{Width<T>}); }
template <class T> T reverse(T X) {
  if constexpr (sizeof(T) == sizeof(uint32_t))
    return __builtin_bitreverse32(X);
  else
    return __builtin_bitreverse64(X);
}

template <class T> T extractField(T X, uint32_t Start, uint32_t Length) {
  uint32_t Above = Width<T> - min(Start + Length, Width<T>);
  T Field = shiftRight(T(shiftLeft(Bits<T>(X), Above)), Above + Start);
  return Length ? Field : 0;
}

template <class T> T insertField(T Field, T Into, uint32_t Start, uint32_t Length) {
  T Mask = shiftLeft<T>(~shiftLeft(T(-1), Length), Start);
  return (Into & ~Mask) | (shiftLeft(Field, Start) & Mask);
}

inline uint32_t findNthSet(uint32_t X, uint32_t Base, int32_t Offset) {
  return shared::findNthSetBit(X, Base, Offset);
}

/// The top bit of a selector's nibble asks for the sign of the byte instead of the byte.
inline uint32_t permute(uint32_t Low, uint32_t High, uint32_t Selector) {
  uint32_t Bytes = shared::permuteBytes(Low, High, Selector);
  uint32_t WantsSign = (Selector >> 3 & 1) | (Selector << 1 & 0x100) | (Selector << 5 & 0x10000) |
                       (Selector << 9 & 0x1000000);
  return (Bytes & ~(WantsSign * 0xff)) | (Bytes >> 7 & WantsSign) * 0xff;
}

inline uint32_t funnelLeft(uint32_t Low, uint32_t High, uint32_t Count) {
  return shared::funnelShiftLeft(Low, High, min(Count, 32U));
}
inline uint32_t funnelRight(uint32_t Low, uint32_t High, uint32_t Count) {
  return shared::funnelShiftRight(Low, High, min(Count, 32U));
}

using shared::wrappingDecrement, shared::wrappingIncrement;

// Floating point.

template <class T> T negate(T X) { return -X; }
template <class T> T magnitude(T X) { return shared::magnitude(X); }
template <class T> T copySign(T Sign, T X) { return shared::withSignOf(X, Sign); }
template <class T> T fuse(T X, T Y, T Z) { return shared::fused(X, Y, Z); }
template <class T> T root(T X) { return shared::root(X); }
template <class T> T saturate(T X) { return shared::saturate(X); }
template <class T> T flush(T X) {
  return magnitude(X) < shared::smallestNormalLike(X) ? copySign(X, T(0)) : X;
}
template <class T> bool isUnordered(T X, T Y) { return __builtin_isunordered(X, Y); }

using approximation::sine, approximation::cosine, approximation::exp2, approximation::log2,
    approximation::tanh;

/// The GPU multiplies by the reciprocal, which it takes as zero where that would be a denormal.
inline float divideQuickly(float X, float Y) {
  return X / (magnitude(Y) > 0x1p126F ? copySign(Y, __builtin_inff()) : Y);
}

/// Single-precision arithmetic on a GPU produces only one NaN.
template <class T> T asGpuResult(T X) {
  if constexpr (std::is_same_v<T, float>)
    return __builtin_isnan(X) ? shared::bitCast<float>(0x7fffffff) : X;
  return X;
}

/// For a result of arithmetic. Doubles pass a payload on, but not what folding may change.
template <class T> T settleNaN(T X) {
  if constexpr (std::is_same_v<T, double>)
    return __builtin_isnan(X) ? shared::bitCast<double>(shared::toBits(X) | 0xfff8ULL << 48) : X;
  return asGpuResult(X);
}

inline shared::Rounding rounding(uint32_t Mode) { return static_cast<shared::Rounding>(Mode & 3); }

template <class T> T addRounded(T X, T Y, uint32_t Mode) {
  return asGpuResult(shared::add(X, Y, rounding(Mode)));
}
template <class T> T subtractRounded(T X, T Y, uint32_t Mode) { return addRounded(X, -Y, Mode); }
template <class T> T multiplyRounded(T X, T Y, uint32_t Mode) {
  return asGpuResult(shared::multiply(X, Y, rounding(Mode)));
}
template <class T> T divideRounded(T X, T Y, uint32_t Mode) {
  return asGpuResult(shared::divide(X, Y, rounding(Mode)));
}
template <class T> T fuseRounded(T X, T Y, T Z, uint32_t Mode) {
  return asGpuResult(shared::multiplyAdd(X, Y, Z, rounding(Mode)));
}
template <class T> T rootRounded(T X, uint32_t Mode) {
  return asGpuResult(shared::squareRoot(X, rounding(Mode)));
}

// Conversions.

template <class T> T toIntegral(T X, uint32_t Mode) {
  return shared::roundToIntegral(X, rounding(Mode));
}
template <class T> float integerToSingle(T X, uint32_t Mode) {
  return shared::fromInteger<float>(X, rounding(Mode));
}
template <class T> double integerToDouble(T X, uint32_t Mode) {
  return shared::fromInteger<double>(X, rounding(Mode));
}
inline float doubleToSingle(double X, uint32_t Mode) { return shared::narrow(X, rounding(Mode)); }
inline double singleToDouble(float X) { return X; }

/// Truncates and saturates. A NaN gives the top bit alone if either type has 64 bits, else zero.
template <class Integer, class Real> Integer toInteger(Real X) {
  constexpr bool IsSigned = std::is_signed_v<Integer>;
  constexpr Bits<Integer> TopBit = Bits<Integer>(1) << (Width<Integer> - 1);
  constexpr Integer Lowest = IsSigned ? TopBit : 0;
  constexpr Real PastHighest = Real(TopBit) * (IsSigned ? 1 : 2);
  Integer Outside = X > 0 ? ~Lowest : Lowest;
  if (__builtin_isnan(X))
    Outside = sizeof(Integer) == 8 || sizeof(Real) == 8 ? TopBit : 0;
  return X > Real(Lowest) && X < PastHighest ? Integer(X) : Outside;
}
template <class T> T singleToInteger(float X) { return toInteger<T>(X); }
template <class T> T doubleToInteger(double X) { return toInteger<T>(X); }

inline float fromHalf(uint16_t X) { return shared::decode<shared::Half>(X); }
inline float fromBFloat(uint16_t X) { return shared::decode<shared::Bfloat16>(X); }
inline float fromE4m3(uint8_t X) { return shared::decode<shared::E4M3>(X); }
inline float fromE5m2(uint8_t X) { return shared::decode<shared::E5M2>(X); }
inline float fromE2m3(uint8_t X) { return shared::decode<shared::E2M3>(X); }
inline float fromE3m2(uint8_t X) { return shared::decode<shared::E3M2>(X); }
inline float fromE2m1(uint8_t X) { return shared::decode<shared::E2M1>(X); }
inline float fromScale(uint8_t X) { return shared::decodeScale(X); }

inline uint16_t toNearestHalf(float X) { return shared::encode<shared::Half>(X); }
template <class T> uint16_t toHalf(T X, uint32_t Mode) {
  return shared::encode<shared::Half>(X, rounding(Mode));
}
template <class T> uint16_t toBFloat(T X, uint32_t Mode) {
  return shared::encode<shared::Bfloat16>(X, rounding(Mode));
}
inline uint32_t toTensorFloat(float X, uint32_t Mode) {
  return shared::encode<shared::Tf32>(X, rounding(Mode)) << 13;
}
inline float toTensorFloatAway(float X) { return shared::roundToTf32(X); }
inline uint8_t toE4m3(float X) { return shared::encode<shared::E4M3>(X, rounding(0), true); }
inline uint8_t toE5m2(float X) { return shared::encode<shared::E5M2>(X, rounding(0), true); }
inline uint8_t toE2m3(float X) { return shared::encode<shared::E2M3>(X, rounding(0), true); }
inline uint8_t toE3m2(float X) { return shared::encode<shared::E3M2>(X, rounding(0), true); }
inline uint8_t toE2m1(float X) { return shared::encode<shared::E2M1>(X, rounding(0), true); }
inline uint8_t toScale(float X, uint32_t Mode) {
  return shared::encodeScale(X, rounding(Mode), false);
}

/// To a format with so many bits after the point, and this least normal number. It goes away from
/// zero if adding Random, a fraction, to the bits that are lost gives a carry.
inline float roundAtRandom(float X, uint32_t Random, uint32_t FractionBits, float LeastNormal) {
  const double Power = max(shared::bitCast<float>(shared::toBits(X) & 0x7f800000), LeastNormal);
  const double Unit = Power / (1U << FractionBits % 32);
  const double Size = __builtin_trunc(magnitude(X) / Unit + Random * 0x1p-32) * Unit;
  return __builtin_isfinite(X) ? copySign(X, static_cast<float>(Size)) : X;
}

// These give a single that rounds to the 16-bit type as the exact result would.
inline float fuseHalves(float X, float Y, float Z) { return shared::stickySum(X * Y, Z); }
inline float fuseBFloats(float X, float Y, float Z) {
  return fromBFloat(toBFloat(shared::stickySum<double>(double{X} * Y, Z), 0));
}

} // namespace waste::ptx::meaning
