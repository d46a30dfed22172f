// What a texture or surface object is: the device address of one of these descriptors, which the
// runtime writes and kernels read. Texels lie in ordinary device memory, row after row.
#ifndef WASTE_TEXTURE_DESCRIPTOR_H
#define WASTE_TEXTURE_DESCRIPTOR_H

namespace __waste {
namespace tex {

/// How a channel's bits become the 32 that a fetch gives. A unit is scaled to [0, 1] or [-1, 1].
enum Encoding : unsigned { Unsigned, Signed, Single, Half, UnsignedUnit, SignedUnit };

/// The settings that every fetch needs, in one word.
struct Mode {
  unsigned channels : 3;
  unsigned channelLog2 : 2; ///< Of its size in bytes.
  unsigned texelLog2 : 3;
  unsigned encoding : 3;
  unsigned gamma : 1;  ///< The first three channels are sRGB.
  unsigned scaled : 1; ///< Coordinates run from 0 to 1.
  unsigned filters : 1;
  unsigned blendsLevels : 1;
  unsigned addressing : 6; ///< A cudaTextureAddressMode for each axis, x lowest.
};

/// A surface, or one level of a texture. Layers and cube faces count as depth.
struct Image {
  char *texels;
  int width, height, depth;
  unsigned pitch;
};

/// Weights and levels of detail are counted in 256ths.
enum { Whole = 256, MaxLevels = 18 };

/// What PTX's queries say of an image, in texels.
struct Size {
  int width, height, depth;
};

struct Texture {
  Mode mode;
  Image base; ///< The level for fetches that name none.
  unsigned border[4];
  int levelBias, firstLevel, lastLevel;
  Image levels[MaxLevels];
  unsigned linearOfGamma[256];
  Size sizes[MaxLevels + 1]; ///< Zeros after the last level.
};

struct Surface {
  Image image; ///< Its width is in bytes.
  Mode mode;
  Size size;
};

/// A kernel accesses one of these addresses to fail as a GPU does. The report names the cause.
enum Fault : unsigned long long {
  OutsideSurface = 0x7e00000000000000,
  Unbound = 0x7e00000000100000,
  NotMulticast = 0x7e00000000200000,
  FaultReach = 0x100000
};

} // namespace tex
} // namespace __waste

#endif
