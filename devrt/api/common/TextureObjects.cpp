// Calls for texture and surface objects.
#include "devrt/api/common/Call.h"

#include "devrt/base/options/Devices.h"
#include "devrt/core/texture/Array.h"
#include "devrt/core/texture/Objects.h"

using namespace waste;
using namespace waste::api;
using texture::Object;

namespace {

template <class Part> cudaError_t describe(Part *Result, uint64_t Handle, Part Object::*Which) {
  return callOnDevice([&] {
    const std::optional<Object> Known = texture::findObject(Handle);
    return Known ? give(Result, *Known.*Which) : cudaErrorInvalidValue;
  });
}

cudaError_t destroy(uint64_t Handle) {
  return callOutsideCapture([&] {
    texture::destroyObject(Handle);
    return cudaSuccess;
  });
}

/// A mipmapped array has the handle of its finest level.
bool isCubemap(const cudaResourceDesc &Resource) {
  const std::optional<texture::Array> Known = texture::findArray(Resource.res.array.array);
  return Known && (Known->Flags & cudaArrayCubemap) != 0;
}

} // namespace

cudaError_t api::createTextureObject(cudaTextureObject_t *Result, const cudaResourceDesc *Resource,
                                     const cudaTextureDesc *Sampling,
                                     const cudaResourceViewDesc *View) {
  return callOutsideCapture([&] {
    if (!Result || !Resource || !Sampling)
      return cudaErrorInvalidValue;
    if (View && View->format >= cudaResViewFormatUnsignedBlockCompressed1)
      return unsupported("a texture view with a compressed format");
    if (Sampling->seamlessCubemap && Sampling->filterMode == cudaFilterModeLinear &&
        isCubemap(*Resource))
      return unsupported("filtering across the seams of a cube map");
    return texture::createTexture(*Result,
                                  {*Resource, *Sampling, View ? *View : cudaResourceViewDesc{}});
  });
}

cudaError_t api::destroyTextureObject(cudaTextureObject_t Handle) { return destroy(Handle); }

cudaError_t api::getTextureObjectResourceDesc(cudaResourceDesc *Result,
                                              cudaTextureObject_t Handle) {
  return describe(Result, Handle, &Object::Resource);
}

cudaError_t api::getTextureObjectTextureDesc(cudaTextureDesc *Result, cudaTextureObject_t Handle) {
  return describe(Result, Handle, &Object::Sampling);
}

cudaError_t api::getTextureObjectResourceViewDesc(cudaResourceViewDesc *Result,
                                                  cudaTextureObject_t Handle) {
  return describe(Result, Handle, &Object::View);
}

cudaError_t api::deviceGetTexture1DLinearMaxWidth(size_t *Width,
                                                  const cudaChannelFormatDesc *Format, int Device) {
  if (!device::exists(Device))
    return cudaErrorInvalidDevice;
  if (Format && !texture::formatOf(*Format))
    return cudaErrorInvalidChannelDescriptor;
  return Format ? give(Width, texture::MaxLinearWidth) : cudaErrorInvalidValue;
}

cudaError_t api::createSurfaceObject(cudaSurfaceObject_t *Result,
                                     const cudaResourceDesc *Resource) {
  return callOutsideCapture([&] {
    return Result && Resource ? texture::createSurface(*Result, *Resource) : cudaErrorInvalidValue;
  });
}

cudaError_t api::destroySurfaceObject(cudaSurfaceObject_t Handle) { return destroy(Handle); }

cudaError_t api::getSurfaceObjectResourceDesc(cudaResourceDesc *Result,
                                              cudaSurfaceObject_t Handle) {
  return describe(Result, Handle, &Object::Resource);
}
