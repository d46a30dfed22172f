// The arithmetic of a GPU's texture unit, as measured on an H100. All of it is in fixed point.
//
// A coordinate becomes a position in 512ths of a texel, and that a pair of texels and a weight in
// 256ths. The weights of a footprint come from splitting the whole along z or between two levels,
// then along x, then along y, rounding at each split, so they always add up. The floating-point
// texels of a plane are aligned to the largest of the four, keeping 4 bits more than their format
// has, and summed exactly. The sum is rounded to that format, with ties away from zero.
#ifndef WASTE_TEXTURE_FILTER_H
#define WASTE_TEXTURE_FILTER_H

#include "../../texture_types.h"
#include "../inline.h"
#include "descriptor.h"

namespace __waste {
namespace tex {

constexpr unsigned SignBit = 0x80000000;

__WASTE_HOST_DEVICE unsigned bitsOf(float value) { return __builtin_bit_cast(unsigned, value); }
__WASTE_HOST_DEVICE float floatOf(unsigned bits) { return __builtin_bit_cast(float, bits); }

template <class TNumber> __WASTE_HOST_DEVICE TNumber larger(TNumber a, TNumber b) {
  return a > b ? a : b;
}
template <class TNumber> __WASTE_HOST_DEVICE TNumber smaller(TNumber a, TNumber b) {
  return a < b ? a : b;
}
template <class TNumber>
__WASTE_HOST_DEVICE TNumber clamped(TNumber value, TNumber least, TNumber most) {
  return smaller(larger(value, least), most);
}

/// Rounds down to a multiple of 1 / scale, within the limit. NaN and denormals count as 0.
__WASTE_HOST_DEVICE int toFixed(float value, float limit, float scale) {
  const float usable = __builtin_fabsf(value) >= __FLT_MIN__ ? value : 0;
  return int(__builtin_floorf(clamped(usable, -limit, limit) * scale));
}

/// For Mode::addressing. Only coordinates from 0 to 1 wrap and mirror; others are clamped.
__WASTE_HOST_DEVICE unsigned addressingOf(const cudaTextureAddressMode *modes, bool scaled) {
  const unsigned asked = (modes[0] & 3) | (modes[1] & 3) << 2 | (modes[2] & 3) << 4;
  const unsigned clamps = 0x15, borders = asked & asked >> 1 & clamps;
  return scaled ? asked : clamps | borders << 1;
}

/// One axis of an image.
struct Axis {
  int size;
  unsigned addressing;
  int offset; ///< In texels, from -8 to 7.

  /// In 512ths of a texel. Wrapping leaves it within the image, and mirroring within two.
  __WASTE_HOST_DEVICE int position(float coordinate, bool scaled) const {
    if (!scaled)
      return toFixed(coordinate, 1 << 20, 512) + offset * 512;
    const bool repeats = addressing == cudaAddressModeWrap || addressing == cudaAddressModeMirror;
    if (repeats)
      coordinate -= 2 * __builtin_truncf(coordinate / 2);
    const int bits = 21 + (size > 16384) + (size > 32768) + (size > 65536);
    const int images = addressing == cudaAddressModeMirror ? 2 : 1;
    const long long fraction =
        toFixed(coordinate, 15, 1 << bits) & (repeats ? (images << bits) - 1 : -1);
    const int moved = int(fraction * size >> (bits - 9)) + offset * 512;
    return offset != 0 && repeats ? (moved + 8 * 512 * images * size) % (512 * images * size)
                                  : moved;
  }

  __WASTE_HOST_DEVICE bool isBorder(int index) const {
    return (addressing == cudaAddressModeBorder) & (unsigned(index) >= unsigned(size));
  }

  __WASTE_HOST_DEVICE int texel(int index) const {
    const int wrapped = index < 0 ? size - 1 : index >= size ? 0 : index;
    const int mirrored = index >= size ? 2 * size - 1 - index : index;
    index = addressing == cudaAddressModeMirror ? mirrored : index;
    return addressing == cudaAddressModeWrap ? wrapped : clamped(index, 0, size - 1);
  }

  /// The lower texel of a pair, times 256, plus the weight of the upper one.
  __WASTE_HOST_DEVICE int pair(int position) const {
    const int centered = (position - 255) >> 1;
    return addressing == cudaAddressModeClamp ? clamped(centered, 0, (size - 1) * Whole) : centered;
  }
};

__WASTE_HOST_DEVICE int share(int total, int weight) { return (total * weight + Whole / 2) >> 8; }

/// Something for each corner of a square of texels, in the order of their addresses.
template <class TValue> struct Corners {
  TValue first, right, below, last;
};

__WASTE_HOST_DEVICE Corners<int> cornerWeights(int total, int inX, int inY) {
  const int rightColumn = share(total, inX), leftColumn = total - rightColumn;
  const int first = share(leftColumn, Whole - inY), last = share(rightColumn, inY);
  return {first, rightColumn - last, leftColumn - first, last};
}

__WASTE_HOST_DEVICE unsigned singleOfHalf(unsigned bits) {
  const unsigned magnitude = bits & 0x7fff;
  const unsigned rebias = magnitude >= 0x7c00 ? 224 << 23 : 112 << 23;
  const unsigned denormal = bitsOf(int(magnitude) / 16777216.0f);
  return (bits & 0x8000) << 16 | (magnitude < 0x400 ? denormal : (magnitude << 13) + rebias);
}

/// Integers as units. A signed format has one value below -1, which counts as -1.
__WASTE_HOST_DEVICE unsigned unitOf(int value, int largest) {
  return bitsOf(float(value < -largest ? -largest : value) / float(largest));
}

/// The opposite, for a float within the range of the units. A tie rounds toward zero.
__WASTE_HOST_DEVICE int integerOfUnit(float unit, int largest) {
  const float scaled = unit * float(largest);
  return int(__builtin_copysignf(__builtin_ceilf(__builtin_fabsf(scaled) - 0.5f), scaled));
}

/// NaN counts as 0.
__WASTE_HOST_DEVICE float clampedUnit(float value, bool isSigned) {
  return value == value ? clamped(value, isSigned ? -1.0f : 0.0f, 1.0f) : 0;
}

/// The bits of the half next to a magnitude of at most 65536, toward zero.
__WASTE_HOST_DEVICE unsigned truncatedHalf(float magnitude) {
  return magnitude < 1 / 16384.0f ? unsigned(magnitude * 16777216.0f)
                                  : (bitsOf(magnitude) >> 13) - (112 << 10);
}

/// A number of up to 48 bits, times a power of two.
struct WideSum {
  long long value;
  int exponent;

  __WASTE_HOST_DEVICE WideSum plus(WideSum other) const {
    const int common = larger(exponent, other.exponent) - 4;
    return {(value * 16 >> smaller(common + 4 - exponent, 63)) +
                (other.value * 16 >> smaller(common + 4 - other.exponent, 63)),
            common};
  }

  /// The bits of the nearest float, or of the float that is the nearest half.
  __WASTE_HOST_DEVICE unsigned rounded(bool toHalf) const {
    // The conversion would round a tie to even, so a value that needs rounding gets half a unit
    // more.
    const long long magnitude = value < 0 ? -value : value;
    const int converted = bitsOf(float(2 * magnitude + (magnitude >> 24 != 0)));
    const int biased = (converted >> 23) + exponent - 1;
    const int dropped = toHalf ? clamped(126 - biased, 13, 23) : 0;
    const unsigned bits = unsigned(biased) << 23 | (converted & 0x7fffff);
    const unsigned nearest = (bits + (1 << dropped >> 1)) >> dropped << dropped;
    return magnitude == 0 || biased < 1 ? 0 : nearest | (value < 0 ? SignBit : 0u);
  }
};

/// A float with its weight. One that has no weight must not count even if it is infinite.
struct Term {
  unsigned bits;
  int weight;

  __WASTE_HOST_DEVICE Term(unsigned value, int part)
      : bits(part != 0 ? value : SignBit), weight(part) {}
  __WASTE_HOST_DEVICE int exponent() const { return bits >> 23 & 255; }
  __WASTE_HOST_DEVICE float ifNotFinite() const { return exponent() == 255 ? floatOf(bits) : 0; }

  __WASTE_HOST_DEVICE long long alignedTo(int common) const {
    const int significand = exponent() == 0 ? 0 : (bits & 0x7fffff) | 0x800000;
    const int aligned = significand << 4 >> smaller(common - exponent(), 31);
    return (long long)(bits & SignBit ? -aligned : aligned) * weight;
  }
};

/// The weighted sum of one channel, over one or more squares of texels.
struct Blend {
  int ofUnits = 0;
  WideSum ofFloats = {};
  unsigned signOfZero = SignBit;
  float notFinite = 0;

  __WASTE_HOST_DEVICE void addUnits(Corners<unsigned> values, Corners<int> weights) {
    ofUnits += values.first * weights.first + values.right * weights.right +
               values.below * weights.below + values.last * weights.last;
  }

  /// Units are filtered at 16 bits.
  __WASTE_HOST_DEVICE unsigned asUnit(bool isSigned, bool isByte) const {
    const int widened = isSigned ? ofUnits + ((ofUnits + (ofUnits >> 12) * 16 + 64) >> 7)
                                 : int((unsigned(ofUnits) * 257 + 128) >> 8);
    return unitOf(isByte ? widened : share(ofUnits, 1), 65535 >> isSigned);
  }

  __WASTE_HOST_DEVICE void addFloats(Corners<unsigned> values, Corners<int> weights, bool areHalves,
                                     bool isFirst) {
    const Term a(values.first, weights.first), b(values.right, weights.right);
    const Term c(values.below, weights.below), d(values.last, weights.last);
    const int common =
        larger(larger(a.exponent(), b.exponent()), larger(c.exponent(), d.exponent())) +
        (areHalves ? 13 : 0);
    const WideSum square = {a.alignedTo(common) + b.alignedTo(common) + c.alignedTo(common) +
                                d.alignedTo(common),
                            common - (127 + 23 + 4 + 8)};
    ofFloats = isFirst ? square : ofFloats.plus(square);
    signOfZero &= a.bits & b.bits & c.bits & d.bits;
    notFinite += a.ifNotFinite() + b.ifNotFinite() + c.ifNotFinite() + d.ifNotFinite();
  }

  __WASTE_HOST_DEVICE unsigned asFloat(bool areHalves) const {
    const unsigned finite = ofFloats.rounded(areHalves) | signOfZero;
    return notFinite == 0 ? finite : notFinite == notFinite ? bitsOf(notFinite) : ~SignBit;
  }
};

/// The bits that Blend gives for one square of floats, by a shorter way. Each aligned value is cut
/// into two whole numbers of 14 bits, whose weighted sums a float holds exactly. Sets isExact
/// unless the largest value is tiny or not finite.
__WASTE_HOST_DEVICE unsigned blendedFloats(Corners<unsigned> values, Corners<int> weights,
                                           bool &isExact) {
  constexpr int leastExponent = 64;
  constexpr float cut = 1 << 14;
  const Term terms[] = {{values.first, weights.first},
                        {values.right, weights.right},
                        {values.below, weights.below},
                        {values.last, weights.last}};
  const int largest = larger(larger(terms[0].bits & ~SignBit, terms[1].bits & ~SignBit),
                             larger(terms[2].bits & ~SignBit, terms[3].bits & ~SignBit)) >>
                      23;
  const int common = larger(largest, leastExponent);
  isExact = (largest == 0) | (unsigned(largest - leastExponent) < 255 - leastExponent);

  const float scale = floatOf(unsigned(2 * 127 + 23 + 4 - common) << 23);
  float high = 0, low = 0;
#pragma GCC unroll 4
  for (const Term &term : terms) {
    const float aligned = __builtin_truncf(floatOf(term.bits) * scale);
    const float upper = __builtin_truncf(aligned * (1 / cut));
    high += upper * float(term.weight);
    low += (aligned - upper * cut) * float(term.weight);
  }
  // A quarter more takes a tie away from zero.
  const float nearest = high * cut + low;
  low += __builtin_fabsf(nearest) >= 1 << 24 ? __builtin_copysignf(0.25f, nearest) : 0;
  return bitsOf((high * cut + low) * floatOf(unsigned(common - (23 + 4 + 8)) << 23)) |
         (terms[0].bits & terms[1].bits & terms[2].bits & terms[3].bits & SignBit);
}

/// The unit's estimate of a vector's length.
__WASTE_HOST_DEVICE float roughLength(float x, float y, float z) {
  x = __builtin_fabsf(x), y = __builtin_fabsf(y), z = __builtin_fabsf(z);
  const float most = larger(x, y), least = smaller(x, y);
  return larger(z, most) + clamped(z, least, most) * (11 / 32.0f) + smaller(z, least) / 4;
}

} // namespace tex
} // namespace __waste

#endif
