// CUDA's surf* functions, for objects and for references.
#ifndef WASTE_TEXTURE_SURFACE_H
#define WASTE_TEXTURE_SURFACE_H

#include "boundary.h"
#include "references.h"

namespace __waste {
namespace tex {

/// A parameter that takes an object or a reference.
struct AnySurface {
  cudaSurfaceObject_t object;

  __WASTE_DEVICE AnySurface(cudaSurfaceObject_t given) : object(given) {}
  __WASTE_DEVICE AnySurface(const surfaceReference &given)
      : object(given.__bound != 0 ? given.__bound : Unbound) {}

  template <class TValue>
  __WASTE_DEVICE TValue *at(int x, int y, int z, bool isLayer,
                            cudaSurfaceBoundaryMode boundary) const {
    static_assert(sizeof(TValue) <= 16 && (sizeof(TValue) & (sizeof(TValue) - 1)) == 0,
                  "a surface access has 1, 2, 4, 8 or 16 bytes");
    const Image image = reinterpret_cast<const Surface *>(object)->image;
    return reinterpret_cast<TValue *>(locate(image, sizeof(TValue), x, y, z, isLayer, boundary));
  }
};

} // namespace tex
} // namespace __waste

#define __WASTE_LIST(...) __VA_ARGS__
#define __WASTE_SURFACE(name, parameters, ...)                                                     \
  template <class TValue>                                                                          \
  __WASTE_DEVICE void name##read(TValue *value, __waste::tex::AnySurface from,                     \
                                 __WASTE_LIST parameters,                                          \
                                 cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap) {        \
    const TValue *address = from.at<TValue>(__VA_ARGS__, boundary);                                \
    *value = address ? *address : TValue();                                                        \
  }                                                                                                \
  template <class TValue>                                                                          \
  __WASTE_DEVICE TValue name##read(__waste::tex::AnySurface from, __WASTE_LIST parameters,         \
                                   cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap) {      \
    const TValue *address = from.at<TValue>(__VA_ARGS__, boundary);                                \
    return address ? *address : TValue();                                                          \
  }                                                                                                \
  template <class TValue>                                                                          \
  __WASTE_DEVICE void name##write(TValue value, __waste::tex::AnySurface to,                       \
                                  __WASTE_LIST parameters,                                         \
                                  cudaSurfaceBoundaryMode boundary = cudaBoundaryModeTrap) {       \
    if (TValue *address = to.at<TValue>(__VA_ARGS__, boundary))                                    \
      *address = value;                                                                            \
  }

__WASTE_SURFACE(surf1D, (int x), x, 0, 0, false)
__WASTE_SURFACE(surf2D, (int x, int y), x, y, 0, false)
__WASTE_SURFACE(surf3D, (int x, int y, int z), x, y, z, false)
__WASTE_SURFACE(surf1DLayered, (int x, int layer), x, 0, layer, true)
__WASTE_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer, true)
__WASTE_SURFACE(surfCubemap, (int x, int y, int face), x, y, face, true)
__WASTE_SURFACE(surfCubemapLayered, (int x, int y, int layerFace), x, y, layerFace, true)
#undef __WASTE_SURFACE
#undef __WASTE_LIST

#endif
