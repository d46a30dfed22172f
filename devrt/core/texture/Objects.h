// Texture and surface objects. Every function is safe from many threads at once.
#pragma once

#include "headers/surface_types.h"
#include "headers/texture_types.h"

#include <cstdint>
#include <optional>

namespace waste::texture {

constexpr size_t MaxLinearWidth = size_t{1} << 30;

/// What an object was made from. A surface has only the resource.
struct Object {
  cudaResourceDesc Resource;
  cudaTextureDesc Sampling{};
  cudaResourceViewDesc View{};
  size_t Misalignment = 0; ///< Of the memory that a reference was bound to.
};

cudaError_t createTexture(cudaTextureObject_t &Result, Object Wanted);
cudaError_t createSurface(cudaSurfaceObject_t &Result, const cudaResourceDesc &Resource);

std::optional<Object> findObject(uint64_t Handle);

/// Work that is queued may still use the object. A bad handle is ignored, as on a GPU.
void destroyObject(uint64_t Handle);
void destroyUnusedObject(uint64_t Handle);

/// For those whose memory has ended with their context.
void forgetReleasedObjects();

} // namespace waste::texture
