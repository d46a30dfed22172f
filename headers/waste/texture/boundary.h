// Where a surface access lands. This is ordinary C++ too.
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

} // namespace tex
} // namespace __waste

#endif
