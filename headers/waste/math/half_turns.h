// sin(pi x) and cos(pi x).
//
// Taking whole quarter turns from x is exact and leaves an angle of at most pi/4, where the Taylor
// series converge quickly. The quarter turns then swap and negate the two results.
#ifndef WASTE_MATH_HALF_TURNS_H
#define WASTE_MATH_HALF_TURNS_H

#include "../../math_constants.h"
#include "extended.h"

namespace __waste {

/// 1 - s/(n (n+1)) (1 - s/((n+2) (n+3)) (1 - ...)) from n = first to last, with s the angle's
/// square.
template <int first, int last> __WASTE_HOST_DEVICE double taylorTail(double square) {
  if constexpr (first > last)
    return 1;
  else
    return 1 - square * (1.0 / (first * (first + 1))) * taylorTail<first + 2, last>(square);
}

template <class TFloat> struct SineAndCosine {
  TFloat sine, cosine;
};

template <class TFloat> __WASTE_HOST_DEVICE SineAndCosine<TFloat> ofHalfTurns(TFloat x) {
  TFloat within_turn = x - 2 * nearestIntegral(x / 2);
  TFloat quarters = nearestIntegral(2 * within_turn);
  Extended angle = times({within_turn - quarters / 2, 0}, {CUDART_PI_HI, CUDART_PI_LO});

  const int last_term = sizeof(x) == sizeof(float) ? 9 : 16;
  double square = angle.high * angle.high;
  TFloat sine =
      angle.high + (angle.low - angle.high * square * (1.0 / 6) * taylorTail<4, last_term>(square));
  TFloat cosine = 1 - (square / 2 * taylorTail<3, last_term>(square) + angle.high * angle.low);

  bool swapped = magnitude(quarters) == 1;
  TFloat sign = swapped ? quarters : quarters == 0 ? 1 : -1;
  TFloat turned_sine = sign * (swapped ? cosine : sine);
  TFloat turned_cosine = sign * (swapped ? -sine : cosine);
  // IEEE 754 fixes the signs of the zeros.
  return {turned_sine == 0 ? withSignOf(turned_sine, x) : turned_sine,
          turned_cosine == 0 ? 0 : turned_cosine};
}

} // namespace __waste

#endif
