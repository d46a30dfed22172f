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

inline tex::Sampler<TexelMemory, 4> open(Handle Texture) {
  const auto &Descriptor = view<tex::Texture>(static_cast<uint64_t>(Texture));
  return {Descriptor, Descriptor.mode};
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

inline __uint128_t sample(Handle Texture, uint32_t Shape, float X, float Y, float Z,
                          int32_t Layer) {
  return bitsOf(forGeometry(
      Shape, [=]<tex::Geometry Fixed>() { return open(Texture).sample<Fixed>({X, Y, Z}, Layer); }));
}

inline __uint128_t sampleLevel(Handle Texture, uint32_t Shape, float X, float Y, float Z,
                               int32_t Layer, int32_t Level) {
  return bitsOf(forGeometry(Shape, [=]<tex::Geometry Fixed>() {
    return open(Texture).sampleLevel<Fixed>({X, Y, Z}, Layer, Level);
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

inline __uint128_t gather(Handle Texture, float X, float Y, int32_t Channel) {
  return bitsOf(open(Texture).gather({X, Y, 0}, Channel));
}

/// 0 if the access is to be dropped.
inline uint64_t locateInSurface(Handle Surface, int32_t Size, int32_t X, int32_t Y, int32_t Z,
                                bool IsLayer, uint32_t Boundary) {
  return std::bit_cast<uint64_t>(
      tex::locate(view<tex::Surface>(static_cast<uint64_t>(Surface)).image, Size, X, Y, Z, IsLayer,
                  static_cast<cudaSurfaceBoundaryMode>(Boundary)));
}

} // namespace waste::ptx::meaning
