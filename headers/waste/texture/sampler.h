// Texture fetches, from coordinates to four channels of 32 bits. This is ordinary C++ too.
//
// Branches on the mode are the same for a whole warp, so they cost a vectorized kernel little. What
// does cost is each load in the source, which becomes a checked gather. So the general way has one,
// in loops over channels and corners, and it reads an aligned word even for a smaller texel.
// Ordinary planes have a shorter way, with no loop over corners and indices of 32 bits.
#ifndef WASTE_TEXTURE_SAMPLER_H
#define WASTE_TEXTURE_SAMPLER_H

#include "filter.h"

#ifdef __CUDACC__
#define __WASTE_SELDOM __host__ __device__ __attribute__((__cold__, __noinline__, __nodebug__))
#else
#define __WASTE_SELDOM __attribute__((__cold__, __noinline__))
#endif

namespace __waste {
namespace tex {

struct Texel {
  unsigned x, y, z, w;

  __WASTE_HOST_DEVICE void set(int channel, unsigned bits) {
    *this = {channel == 0 ? bits : x, channel == 1 ? bits : y, channel == 2 ? bits : z,
             channel == 3 ? bits : w};
  }
};

struct Point {
  float x, y, z;
};

/// A cube map is sampled with a direction. To a GPU, a line is a plane of one row, at y = 0.
enum Geometry { Plane, Lines, Planes, Volume, Cube };

/// A direction, seen from the face of a cube that another points at: z is towards the face.
__WASTE_HOST_DEVICE Point seenFromFace(Point of, Point towards, int &face) {
  const float x = __builtin_fabsf(towards.x), y = __builtin_fabsf(towards.y);
  const bool isZ = (__builtin_fabsf(towards.z) >= x) & (__builtin_fabsf(towards.z) >= y);
  const bool isY = !isZ & (y >= x);
  const float sign = (isZ ? towards.z : isY ? towards.y : towards.x) < 0 ? -1 : 1;
  face = (isZ ? 4 : isY ? 2 : 0) + (sign < 0);
  return {isZ   ? sign * of.x
          : isY ? of.x
                : -sign * of.z,
          isY ? sign * of.z : -of.y,
          sign * (isZ   ? of.z
                  : isY ? of.y
                        : of.x)};
}

/// TMemory::load<Word>(address) reads device memory. Channels from TChannels on are left 0. Only
/// floats are meant to be filtered, so a fetch of integers does without a quick way for that.
template <class TMemory, int TChannels, bool TGivesFloats = true> struct Sampler {
  const Texture &descriptor;
  Mode mode;
  unsigned offsets; ///< Four signed bits for each axis, x lowest, which move the texels.

  /// For linear memory, which is neither filtered nor clamped, and has no padding to read. Other
  /// textures give zeros.
  __WASTE_HOST_DEVICE Texel element(int index) const {
    Texel result = {};
    const bool isInside = unsigned(index) < (descriptor.base.pitch ? 0u : descriptor.base.width);
    const char *texel = descriptor.base.texels + ((long long)index << mode.texelLog2);
    for (int channel = 0; isInside && channel < channels(); ++channel) {
      const char *address = texel + (channel << mode.channelLog2);
      const unsigned bits = mode.texelLog2 >= 2 ? wordFrom(address)
                            : mode.channelLog2 == 1
                                ? TMemory::template load<unsigned short>(address)
                                : TMemory::template load<unsigned char>(address);
      result.set(channel, decode(widen(bits, false, channel), channel));
    }
    return result;
  }

  /// The texel at a column, row and slice. Zeros lie outside, unless the place is to be clamped.
  __WASTE_HOST_DEVICE Texel texelAt(int x, int y, int z, unsigned level, bool clamps) const {
    const Image image = descriptor.levels[smaller<unsigned>(level, MaxLevels - 1)];
    x += axis(0, 0).offset, y += axis(1, 0).offset, z += axis(2, 0).offset;
    const Place place = {clamped(x, 0, image.width - 1), clamped(y, 0, image.height - 1),
                         clamped(z, 0, image.depth - 1), false};
    const bool isInside =
        image.width != 0 && (clamps || (place.column == x && place.row == y && place.slice == z));
    Texel result = {};
#pragma GCC unroll 1
    for (int channel = 0; isInside && channel < channels(); ++channel)
      result.set(channel, decode(read(image, place, channel, 1).last, channel));
    return result;
  }

  template <Geometry TShape> __WASTE_HOST_DEVICE Texel sample(Point at, int layer) const {
    if (TShape == Volume)
      return filter<TShape, false>(at, layer, 0);
    Texel result = {};
    if (isOrdinary() && sampleOrdinary<TShape>(at, layer, result))
      return result;
    return sampleRare<TShape>(&descriptor, mode, offsets, at.x, at.y, at.z, layer,
                              wordFrom(descriptor.base.texels));
  }

  /// The level is in 256ths.
  template <Geometry TShape>
  __WASTE_HOST_DEVICE Texel sampleLevel(Point at, int layer, int level) const {
    level = clamped(level + descriptor.levelBias, descriptor.firstLevel, descriptor.lastLevel);
    return filter<TShape, true>(at, layer,
                                mode.blendsLevels ? level : (level + Whole / 2) & -Whole);
  }

  /// The level of detail for these steps of the coordinates from one pixel to the next.
  template <Geometry TShape>
  __WASTE_HOST_DEVICE int levelFor(Point at, Point across, Point down) const {
    const Point a = inTexels<TShape>(across, at), b = inTexels<TShape>(down, at);
    const float side = larger(roughLength(a.x, a.y, a.z), roughLength(b.x, b.y, b.z));
    const float diagonal = larger(roughLength(a.x + b.x, a.y + b.y, a.z + b.z),
                                  roughLength(a.x - b.x, a.y - b.y, a.z - b.z));
    return toFixed(__builtin_log2f(larger(side, diagonal * (11 / 16.0f))) + 1 / 512.0f, 64, Whole);
  }

  /// One channel of the four texels that filtering would use.
  template <Geometry TShape = Plane>
  __WASTE_HOST_DEVICE Texel gather(Point at, int channel, int layer = 0) const {
    if (unsigned(channel) >= mode.channels)
      return {};
    const Image image = descriptor.base;
    const int slice = project<TShape>(at, layer, image.depth);
    const int column = (axis(0, image.width).position(at.x, mode.scaled) - 255) >> 9;
    const int row = (axis(1, image.height).position(at.y, mode.scaled) - 255) >> 9;
    const Corners<unsigned> square = read(image, {column, row, slice, false}, channel, 4);
    return {decode(square.below, channel), decode(square.last, channel),
            decode(square.right, channel), decode(square.first, channel)};
  }

  // The rest are the steps of a fetch.

  struct Place {
    int column, row, slice;
    bool isBorder; ///< In depth.
  };

  __WASTE_HOST_DEVICE int channels() const {
    return TChannels == 1 ? 1 : smaller<int>(TChannels, mode.channels);
  }

  __WASTE_HOST_DEVICE Axis axis(int which, int size) const {
    return {size, unsigned(mode.addressing) >> 2 * which & 3,
            int(offsets << (28 - 4 * which)) >> 28};
  }

  /// Returns the slice that the layer or the face is, and leaves `at` as a point within it.
  template <Geometry TShape>
  __WASTE_HOST_DEVICE static int project(Point &at, unsigned layer, unsigned depth) {
    if (TShape != Cube)
      return TShape == Lines || TShape == Planes ? clamped(layer, 0u, depth - 1) : 0;
    int face = 0;
    const Point seen = seenFromFace(at, at, face);
    const float distance = seen.z > 0 ? seen.z : 1;
    at = {seen.x / distance / 2 + 0.5f, seen.y / distance / 2 + 0.5f, 0};
    return clamped(layer, 0u, (depth - 1) / 6) * 6 + face;
  }

  template <Geometry TShape> __WASTE_HOST_DEVICE Point inTexels(Point step, Point at) const {
    if (TShape == Cube) {
      int face = 0;
      const Point seen = seenFromFace(at, at, face), moved = seenFromFace(step, at, face);
      step.x = (moved.x - seen.x * moved.z / seen.z) / seen.z / 2;
      step.y = (moved.y - seen.y * moved.z / seen.z) / seen.z / 2;
    }
    const Image &finest = descriptor.levels[0];
    return {step.x * finest.width, step.y * finest.height,
            TShape == Volume ? step.z * finest.depth : 0};
  }

  /// The bytes from the address to the end of its aligned word.
  __WASTE_HOST_DEVICE static unsigned wordFrom(const char *address) {
    const unsigned skew = (unsigned long long)address & 3;
    return TMemory::template load<unsigned>(address - skew) >> skew * 8;
  }

  __WASTE_HOST_DEVICE bool isGamma(int channel) const { return mode.gamma && channel < 3; }

  __WASTE_HOST_DEVICE bool isUnit(int channel) const {
    return mode.encoding >= UnsignedUnit && !isGamma(channel);
  }

  /// The channel in the low bits, as an integer of 32 bits, or as a float if it is a half or sRGB.
  __WASTE_HOST_DEVICE unsigned widen(unsigned bits, bool isBorder, int channel) const {
    const unsigned spare = 32 - (8 << mode.channelLog2), border = descriptor.border[channel];
    bits = (isBorder ? border : bits) << spare;
    if (mode.encoding == Signed || mode.encoding == SignedUnit)
      return int(bits) >> spare;
    if (mode.encoding == Half)
      return singleOfHalf(bits >> 16);
    return isGamma(channel) ? descriptor.linearOfGamma[bits >> 24] : bits >> spare;
  }

  __WASTE_HOST_DEVICE unsigned decode(unsigned widened, int channel) const {
    if (!isUnit(channel))
      return widened;
    return unitOf(widened, (mode.channelLog2 ? 65535 : 255) >> (mode.encoding == SignedUnit));
  }

  /// Reads 4 corners, or 1, which is then left as the last.
  __WASTE_HOST_DEVICE Corners<unsigned> read(Image image, Place from, int channel,
                                             int count) const {
    const Axis x = axis(0, image.width), y = axis(1, image.height);
    Corners<unsigned> square = {};
#pragma GCC unroll 1
    for (int corner = 0; corner < count; ++corner) {
      const int column = from.column + (corner & 1), row = from.row + (corner >> 1);
      const unsigned long long rows = unsigned(from.slice * image.height + y.texel(row));
      const unsigned inRow = (x.texel(column) << mode.texelLog2) + (channel << mode.channelLog2);
      const unsigned bits = wordFrom(image.texels + (rows * image.pitch + inRow));
      const int borders = from.isBorder + x.isBorder(column) + y.isBorder(row);
      square = {square.right, square.below, square.last, widen(bits, borders != 0, channel)};
    }
    return square;
  }

  __WASTE_HOST_DEVICE int pair(Axis along, float coordinate) const {
    const int position = along.position(coordinate, mode.scaled);
    return mode.filters ? along.pair(position) : position >> 9 << 8;
  }

  /// A kernel's fetches share one copy of this, which has no line to report a fault at. So each
  /// reads the first texel itself, in case they have been freed.
  template <Geometry TShape>
  __WASTE_SELDOM static Texel sampleRare(const Texture *of, Mode how, unsigned moved, float x,
                                         float y, float z, int layer, unsigned /*first*/) {
    return Sampler{*of, how, moved}.template filter<TShape, false>({x, y, z}, layer, 0);
  }

  /// Whether the texels are integers or floats, and an int can count their bytes.
  __WASTE_HOST_DEVICE bool isOrdinary() const {
    const Image &image = descriptor.base;
    const unsigned long long rows = (unsigned long long)image.height * image.depth;
    return (TGivesFloats | !mode.filters) & (mode.encoding != Half) & !mode.gamma &
           (rows * image.pitch - 1 < __INT_MAX__) &
           (((unsigned long long)image.texels | image.pitch) % 4 == 0);
  }

  /// Finds the texels once for all channels, and loads each word once. False for the rare values
  /// that need the whole of filterChannel.
  template <Geometry TShape>
  __WASTE_HOST_DEVICE bool sampleOrdinary(Point at, int layer, Texel &result) const {
    const Image image = descriptor.base;
    const int firstRow = project<TShape>(at, layer, image.depth) * image.height;
    const Axis across = axis(0, image.width), down = axis(1, image.height);
    const int x = pair(across, at.x), y = TShape == Lines ? 0 : pair(down, at.y);
    const int left = across.texel(x >> 8) << mode.texelLog2;
    const int top = (firstRow + down.texel(y >> 8)) * int(image.pitch);
    auto wordAt = [&](int byte) {
      const auto *word = reinterpret_cast<const unsigned *>(image.texels) + (byte >> 2);
      return TMemory::template load<unsigned>(reinterpret_cast<const char *>(word)) >>
             (byte & 3) * 8;
    };
    const int spare = 32 - (8 << mode.channelLog2);
    const bool isSigned = mode.encoding == Signed || mode.encoding == SignedUnit;

    bool isExact = true;
    Corners<unsigned> words = {};
#pragma GCC unroll 1
    for (int channel = 0; channel < channels(); ++channel) {
      const int byte = channel << mode.channelLog2;
      const unsigned border = descriptor.border[channel] << spare;
      auto channelOf = [&](unsigned word, int column, int row) -> unsigned {
        const int borders = across.isBorder((x >> 8) + column) + down.isBorder((y >> 8) + row);
        word = borders != 0 ? border : word << (spare - (byte & 3) * 8);
        return isSigned ? int(word) >> spare : word >> spare;
      };
      if (byte % 4 == 0)
        words.first = wordAt(top + left + byte);
      const unsigned first = channelOf(words.first, 0, 0);
      if (!TGivesFloats || !mode.filters) {
        result.set(channel, decode(first, channel));
        continue;
      }
      if (byte % 4 == 0) {
        const int right = (across.texel((x >> 8) + 1) << mode.texelLog2) + byte;
        const int bottom = (firstRow + down.texel((y >> 8) + 1)) * int(image.pitch);
        words = {words.first, wordAt(top + right), wordAt(bottom + left + byte),
                 wordAt(bottom + right)};
      }
      const Corners<unsigned> square = {first, channelOf(words.right, 1, 0),
                                        channelOf(words.below, 0, 1), channelOf(words.last, 1, 1)};
      const Corners<int> weights = cornerWeights(Whole, x & 255, y & 255);
      if (mode.encoding >= UnsignedUnit) {
        Blend sum;
        sum.addUnits(square, weights);
        result.set(channel, sum.asUnit(isSigned, mode.channelLog2 == 0));
      } else {
        bool isThisExact = false;
        result.set(channel, blendedFloats(square, weights, isThisExact));
        isExact &= isThisExact & (mode.encoding == Single);
      }
    }
    return isExact;
  }

  /// One channel, from a square of texels in each slice and level that the point lies between.
  template <Geometry TShape, bool THasLevels>
  __WASTE_HOST_DEVICE unsigned filterChannel(Point at, int slice, int level, int channel) const {
    constexpr int isVolume = TShape == Volume;
    const bool blends = mode.filters || (THasLevels && mode.blendsLevels);
    Blend sum;
#pragma GCC unroll 1
    for (int step = 0; step < 1 << (isVolume + THasLevels); ++step) {
      const int isFar = step & isVolume, isCoarser = step >> isVolume;
      const Image image =
          THasLevels ? descriptor.levels[(level + isCoarser * 255) >> 8] : descriptor.base;
      const Axis deep = axis(2, image.depth);
      const int x = pair(axis(0, image.width), at.x);
      const int y = TShape == Lines ? 0 : pair(axis(1, image.height), at.y);
      const int z = isVolume ? pair(deep, at.z) + isFar * Whole : 0;
      const Place corner = {x >> 8, y >> 8, isVolume ? deep.texel(z >> 8) : slice,
                            isVolume && deep.isBorder(z >> 8)};
      const Corners<unsigned> square = read(image, corner, channel, blends ? 4 : 1);
      if (!blends)
        return decode(square.last, channel);

      const int ofLevel = isCoarser ? level & 255 : Whole - (level & 255);
      const int ofFar = share(ofLevel, z & 255);
      const Corners<int> weights = cornerWeights(isFar ? ofFar : ofLevel - ofFar, x & 255, y & 255);
      if (isUnit(channel))
        sum.addUnits(square, weights);
      else
        sum.addFloats(square, weights, mode.encoding != Single, step == 0);
    }
    return isUnit(channel) ? sum.asUnit(mode.encoding == SignedUnit, mode.channelLog2 == 0)
                           : sum.asFloat(mode.encoding != Single);
  }

  template <Geometry TShape, bool THasLevels>
  __WASTE_HOST_DEVICE Texel filter(Point at, int layer, int level) const {
    const int slice = project<TShape>(at, layer, descriptor.base.depth);
    Texel result = {};
#pragma GCC unroll 1
    for (int channel = 0; channel < channels(); ++channel)
      result.set(channel, filterChannel<TShape, THasLevels>(at, slice, level, channel));
    return result;
  }
};

} // namespace tex
} // namespace __waste

#undef __WASTE_SELDOM

#endif
