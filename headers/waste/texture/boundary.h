// Where a surface access lands, and what a formatted store writes. This is ordinary C++ too.
#ifndef WASTE_TEXTURE_BOUNDARY_H
#define WASTE_TEXTURE_BOUNDARY_H

#include "../../surface_types.h"
#include "filter.h"

namespace __waste {
namespace tex {

/// The device address for `size` bytes at byte x of a row. Null if the access is to be dropped.
/// As on a GPU, only the first byte must be inside, and a layer has no sign.
__WASTE_HOST_DEVICE char *locate(Image image, int size, int x, int y, int z, bool isLayer,
                                 cudaSurfaceBoundaryMode boundary) {
  if (boundary == cudaBoundaryModeClamp) {
    x = clamped(x, 0, (image.width - 1) & -size);
    y = clamped(y, 0, image.height - 1);
    z = isLayer && z < 0 ? image.depth - 1 : clamped(z, 0, image.depth - 1);
  }
  const bool isInside = (unsigned(x) < unsigned(image.width)) &
                        (unsigned(y) < unsigned(image.height)) &
                        (unsigned(z) < unsigned(image.depth));
  char *const inside = image.texels + (((long long)z * image.height + y) * image.pitch + x);
  char *const outside = boundary == cudaBoundaryModeTrap ? (char *)OutsideSurface : nullptr;
  return isInside ? inside : outside;
}

/// A channel in the surface's format, from an integer or a float of 32 bits. It saturates.
__WASTE_HOST_DEVICE unsigned encode(unsigned bits, Mode mode) {
  const unsigned all = ~0u >> (32 - (8 << mode.channelLog2));
  const bool isSigned = mode.encoding == Signed || mode.encoding == SignedUnit;
  const unsigned largest = all >> isSigned;
  if (mode.encoding >= UnsignedUnit)
    return integerOfUnit(clampedUnit(floatOf(bits), isSigned), largest) & all;
  if (mode.encoding != Half)
    return isSigned ? clamped<int>(bits, ~largest, largest) & all : smaller(bits, all);
  const unsigned magnitude = bits & ~SignBit, infinity = 0x7f800000;
  return (bits & SignBit) >> 16 |
         (magnitude < infinity ? truncatedHalf(smaller(floatOf(magnitude), 65504.0f))
                               : (magnitude >> 13 & 0x7fff) | (magnitude > infinity) << 9);
}

} // namespace tex
} // namespace __waste

#endif
