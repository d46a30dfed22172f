// The functions of Operations.def that read device memory, which their first parameter shows. The
// interpreter runs them only for active lanes.
#pragma once

#include "headers/waste/texture/boundary.h"
#include "headers/waste/texture/sampler.h"

#include <bit>
#include <cstdint>

namespace waste::ptx::meaning {

namespace tex = ::__waste::tex;

/// A texture or surface object.
enum class Handle : uint64_t {};

/// Each engine defines how a device address is checked and translated.
const void *deviceMemory(uint64_t Address, uint32_t Size);

template <class T> const T &view(uint64_t Address) {
  return *static_cast<const T *>(deviceMemory(Address, sizeof(T)));
}

struct TexelMemory {
  template <class Word> static Word load(const char *Address) {
    return view<Word>(std::bit_cast<uint64_t>(Address));
  }
};

inline tex::Sampler<TexelMemory, 4> open(Handle Texture, uint32_t Offsets = 0) {
  const auto &Descriptor = view<tex::Texture>(static_cast<uint64_t>(Texture));
  return {Descriptor, Descriptor.mode, Offsets};
}

inline __uint128_t bitsOf(tex::Texel Channels) { return std::bit_cast<__uint128_t>(Channels); }

/// Calls Use with the geometry as a template argument.
template <class Function> auto forGeometry(uint32_t Shape, Function Use) {
  using enum tex::Geometry;
  return Shape == Plane    ? Use.template operator()<Plane>()
         : Shape == Lines  ? Use.template operator()<Lines>()
         : Shape == Planes ? Use.template operator()<Planes>()
         : Shape == Volume ? Use.template operator()<Volume>()
                           : Use.template operator()<Cube>();
}

inline __uint128_t fetchElement(Handle Texture, int32_t Index) {
  return bitsOf(open(Texture).element(Index));
}

inline __uint128_t fetchTexel(Handle Texture, uint32_t Offsets, int32_t X, int32_t Y, int32_t Z,
                              uint32_t Level, bool Clamps) {
  return bitsOf(open(Texture, Offsets).texelAt(X, Y, Z, Level, Clamps));
}

inline __uint128_t sample(Handle Texture, uint32_t Offsets, uint32_t Shape, float X, float Y,
                          float Z, int32_t Layer) {
  return bitsOf(forGeometry(Shape, [=]<tex::Geometry Fixed>() {
    return open(Texture, Offsets).sample<Fixed>({X, Y, Z}, Layer);
  }));
}

inline __uint128_t sampleLevel(Handle Texture, uint32_t Offsets, uint32_t Shape, float X, float Y,
                               float Z, int32_t Layer, int32_t Level) {
  return bitsOf(forGeometry(Shape, [=]<tex::Geometry Fixed>() {
    return open(Texture, Offsets).sampleLevel<Fixed>({X, Y, Z}, Layer, Level);
  }));
}

inline int32_t levelOfReal(float Level) { return tex::toFixed(Level, 64, tex::Whole); }

inline int32_t levelOfSlopes(Handle Texture, uint32_t Shape, float X, float Y, float Z,
                             float AcrossX, float AcrossY, float AcrossZ, float DownX, float DownY,
                             float DownZ) {
  return forGeometry(Shape, [=]<tex::Geometry Fixed>() {
    return open(Texture).levelFor<Fixed>({X, Y, Z}, {AcrossX, AcrossY, AcrossZ},
                                         {DownX, DownY, DownZ});
  });
}

inline __uint128_t gather(Handle Texture, uint32_t Offsets, uint32_t Shape, float X, float Y,
                          float Z, int32_t Layer, int32_t Channel) {
  return bitsOf(forGeometry(Shape, [=]<tex::Geometry Fixed>() {
    return open(Texture, Offsets).gather<Fixed>({X, Y, Z}, Channel, Layer);
  }));
}

inline tex::Mode modeOf(Handle Surface) {
  return view<tex::Surface>(static_cast<uint64_t>(Surface)).mode;
}

inline uint32_t texelSize(Handle Surface) { return 1U << modeOf(Surface).texelLog2; }
inline bool holdsSigned(Handle Surface) { return modeOf(Surface).encoding == tex::Signed; }

/// The channels that the surface lacks end up above its texel.
inline __uint128_t encodeTexel(Handle Surface, uint32_t X, uint32_t Y, uint32_t Z, uint32_t W) {
  const tex::Mode Mode = modeOf(Surface);
  const unsigned Bits = 8 << Mode.channelLog2;
  const uint64_t Low = tex::encode(X, Mode) | uint64_t{tex::encode(Y, Mode)} << Bits;
  const uint64_t High = tex::encode(Z, Mode) | uint64_t{tex::encode(W, Mode)} << Bits;
  return Bits == 32 ? Low | __uint128_t{High} << 64 : Low | High << 2 * Bits;
}

/// 0 if the access is to be dropped.
inline uint64_t locateInSurface(Handle Surface, int32_t Size, int32_t X, int32_t Y, int32_t Z,
                                bool IsLayer, uint32_t Boundary) {
  return std::bit_cast<uint64_t>(
      tex::locate(view<tex::Surface>(static_cast<uint64_t>(Surface)).image, Size, X, Y, Z, IsLayer,
                  static_cast<cudaSurfaceBoundaryMode>(Boundary)));
}

} // namespace waste::ptx::meaning
