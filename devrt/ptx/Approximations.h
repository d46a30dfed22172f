// The functions behind PTX's `.approx` instructions, within two units in the last place and so
// within the GPU's bounds. They use only arithmetic that IEEE 754 defines, with no branch, so every
// engine and processor gives the same bits. The polynomials are fitted at Chebyshev's points.
#pragma once

#include "headers/waste/ops/floating.h"

#include <cstdint>

namespace waste::ptx::approximation {

using __waste::bitCast, __waste::fused, __waste::magnitude, __waste::toBits, __waste::withSignOf;

/// The highest coefficient comes first.
template <class... Lower> float polynomial(float X, float Sum, Lower... Rest) {
  ((Sum = fused(Sum, X, Rest)), ...);
  return Sum;
}

inline float exp2(float X) {
  // A sum with this is rounded to an integer, which its low bits hold.
  constexpr float Rounder = 0x1.8p23F;
  X = X > 129 ? 129 : X;
  X = X < -152 ? -152 : X;
  const float Rounded = X + Rounder;
  const float Power = polynomial(X - (Rounded - Rounder), 0.000154614478F, 0.00133908668F,
                                 0.00961805694F, 0.0555035695F, 0.240226507F, 0.693147182F, 1.0F);
  // In two steps, so that the last may overflow or give a denormal.
  const auto Exponent = static_cast<int32_t>(toBits(Rounded) - toBits(Rounder));
  auto TwoTo = [](uint32_t Small) { return bitCast<float>((Small + 127) << 23); };
  return Power * TwoTo(Exponent >> 1) * TwoTo(Exponent - (Exponent >> 1));
}

inline float log2(float X) {
  constexpr uint32_t RootOfHalf = 0x3f3504f3;
  constexpr float Slope = 1.44269502F, RestOfSlope = 1.92596303e-08F;
  const bool IsTiny = X < 0x1p-126F;
  const uint32_t Bits = toBits(IsTiny ? X * 0x1p24F : X);
  const int32_t Exponent = static_cast<int32_t>(Bits - RootOfHalf) >> 23;
  const float Part = bitCast<float>(Bits - (static_cast<uint32_t>(Exponent) << 23)) - 1;
  const float Curve =
      polynomial(Part, -0.113492087F, 0.184978724F, -0.189016581F, 0.204704002F, -0.239885569F,
                 0.288567424F, -0.360684901F, 0.480898172F, -0.721347511F, RestOfSlope);
  const float Result =
      fused(Part, Slope, Part * Curve) + static_cast<float>(Exponent - (IsTiny ? 24 : 0));
  const float Special = X == 0 ? -__builtin_inff() : X < 0 ? __builtin_nanf("") : X;
  return X > 0 && X < __builtin_inff() ? Result : Special;
}

/// The sine of X plus Phase times pi.
inline float shiftedSine(float X, double Phase) {
  constexpr double Pi = 3.141592653589793, Rounder = 0x1.8p52;
  // Beyond this, a float's neighbours are turns apart, and a GPU gives no meaningful result either.
  const double HalfTurns = magnitude(X) > 0x1p50F ? X - X : X * (1 / Pi);
  const double Rounded = HalfTurns + Phase + Rounder;
  const auto Angle = static_cast<float>((HalfTurns - (Rounded - Rounder - Phase)) * Pi);
  const float Square = Angle * Angle;
  const float Curve = polynomial(Square, -2.40803804e-08F, 2.75364732e-06F, -0.000198410868F,
                                 0.00833333284F, -0.166666672F);
  float Size = magnitude(fused(Angle * Square, Curve, Angle));
  Size = Size > 1 ? 1 : Size;
  return bitCast<float>(toBits(withSignOf(Size, Angle)) ^
                        static_cast<uint32_t>(toBits(Rounded) << 31));
}

inline float sine(float X) { return shiftedSine(X, 0); }
inline float cosine(float X) { return shiftedSine(X, 0.5); }

inline float tanh(float X) {
  constexpr float TwiceLog2OfE = 2.88539008F;
  const float Size = magnitude(X), Square = X * X;
  const float Curve = polynomial(Square, -0.00610494148F, 0.0210036356F, -0.0538524948F,
                                 0.133327827F, -0.333333284F);
  const float Near = fused(Size * Square, Curve, Size),
              Far = 1 - 2 / (exp2(Size * TwiceLog2OfE) + 1);
  return withSignOf(Size < 0.625F ? Near : Far, X);
}

} // namespace waste::ptx::approximation
