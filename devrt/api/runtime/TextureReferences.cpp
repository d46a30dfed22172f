// Texture and surface references. Binding one makes an object for it to hold.
#include "devrt/api/runtime/Entry.h"

#include "devrt/core/device/Properties.h"
#include "devrt/core/module/Registry.h"
#include "devrt/core/texture/Objects.h"
#include "devrt/core/texture/References.h"
#include "devrt/memory/Memory.h"

#include <algorithm>

using namespace waste;
using namespace waste::api;
using namespace waste::runtime;
using memory::addressOf;

namespace {

/// CUDA's functions take a reference as const, though it is a variable.
template <class Reference> void rebind(const Reference &Target, uint64_t Object) {
  texture::noteBinding(addressOf(&Target), sizeof Target, Object);
  const_cast<Reference &>(Target).__bound = Object;
}

cudaTextureDesc samplingOf(const textureReference &Reference) {
  cudaTextureDesc Sampling{};
  std::ranges::copy(Reference.addressMode, Sampling.addressMode);
  Sampling.filterMode = Reference.filterMode;
  Sampling.readMode = Reference.__readMode;
  Sampling.sRGB = Reference.sRGB;
  Sampling.mipmapFilterMode = Reference.mipmapFilterMode;
  Sampling.mipmapLevelBias = Reference.mipmapLevelBias;
  Sampling.minMipmapLevelClamp = Reference.minMipmapLevelClamp;
  Sampling.maxMipmapLevelClamp = Reference.maxMipmapLevelClamp;
  return Sampling;
}

cudaError_t bind(const textureReference *Reference, const cudaResourceDesc &Resource,
                 size_t Misalignment = 0) {
  return callOnDevice([&] {
    if (!Reference)
      return cudaErrorInvalidTexture;
    cudaTextureObject_t Object = 0;
    const cudaError_t Error =
        texture::createTexture(Object, {Resource, samplingOf(*Reference), {}, Misalignment});
    if (Error == cudaSuccess)
      rebind(*Reference, Object);
    return Error;
  });
}

/// A texture starts at an aligned address, and the program adds the difference to its coordinates.
/// Describe(void *Start, size_t Difference) gives the resource.
template <class Function>
cudaError_t bindMemory(size_t *Offset, const textureReference *Reference, const void *Memory,
                       const cudaChannelFormatDesc *Format, Function Describe) {
  const size_t Difference = addressOf(Memory) % device::properties().textureAlignment;
  if (!Format || !memory::findRegion(addressOf(Memory)) || (Difference != 0 && !Offset))
    return cudaErrorInvalidValue;
  give(Offset, Difference);
  return bind(Reference, Describe(memory::pointerTo(addressOf(Memory) - Difference), Difference),
              Difference);
}

cudaResourceDesc resourceOf(cudaArray_const_t Array) {
  cudaResourceDesc Resource{};
  Resource.res.array.array = const_cast<cudaArray_t>(Array);
  return Resource;
}

template <class Reference>
cudaError_t findReference(const Reference **Result, const void *Symbol, cudaError_t IfUnknown) {
  return callOnDevice([&] {
    memory::Region Range{};
    if (module::findVariable(device::context(), Symbol, Range) != cudaSuccess ||
        Range.Size != sizeof(Reference))
      return IfUnknown;
    return give(Result, static_cast<const Reference *>(memory::pointerTo(Range.Begin)));
  });
}

} // namespace

cudaError_t runtime::bindTexture(size_t *Offset, const textureReference *Reference,
                                 const void *Memory, const cudaChannelFormatDesc *Format,
                                 size_t Size) {
  return bindMemory(Offset, Reference, Memory, Format, [&](void *Start, size_t Difference) {
    const memory::Region Whole = *memory::findRegion(addressOf(Memory));
    const size_t Used = Size == UINT_MAX ? Whole.Begin + Whole.Size - addressOf(Memory) : Size;
    cudaResourceDesc Resource{};
    Resource.resType = cudaResourceTypeLinear;
    Resource.res.linear = {Start, *Format, Difference + Used};
    return Resource;
  });
}

cudaError_t runtime::bindTexture2D(size_t *Offset, const textureReference *Reference,
                                   const void *Memory, const cudaChannelFormatDesc *Format,
                                   size_t Width, size_t Height, size_t Pitch) {
  return bindMemory(Offset, Reference, Memory, Format, [&](void *Start, size_t Difference) {
    const size_t TexelSize = std::max((Format->x + Format->y + Format->z + Format->w) / 8, 1);
    cudaResourceDesc Resource{};
    Resource.resType = cudaResourceTypePitch2D;
    Resource.res.pitch2D = {Start, *Format, Width + Difference / TexelSize, Height, Pitch};
    return Resource;
  });
}

cudaError_t runtime::bindTextureToArray(const textureReference *Reference, cudaArray_const_t Array,
                                        const cudaChannelFormatDesc * /*Format*/) {
  return bind(Reference, resourceOf(Array));
}

cudaError_t runtime::bindTextureToMipmappedArray(const textureReference *Reference,
                                                 cudaMipmappedArray_const_t Mipmap,
                                                 const cudaChannelFormatDesc * /*Format*/) {
  cudaResourceDesc Resource{};
  Resource.resType = cudaResourceTypeMipmappedArray;
  Resource.res.mipmap.mipmap = const_cast<cudaMipmappedArray_t>(Mipmap);
  return bind(Reference, Resource);
}

cudaError_t runtime::unbindTexture(const textureReference *Reference) {
  return callOnDevice([&] {
    if (Reference)
      rebind(*Reference, 0);
    return Reference ? cudaSuccess : cudaErrorInvalidTexture;
  });
}

cudaError_t runtime::getTextureAlignmentOffset(size_t *Offset, const textureReference *Reference) {
  return callOnDevice([&] {
    if (!Reference)
      return cudaErrorInvalidTexture;
    const std::optional<texture::Object> Bound = texture::findObject(Reference->__bound);
    return Bound ? give(Offset, Bound->Misalignment) : cudaErrorInvalidTextureBinding;
  });
}

cudaError_t runtime::getTextureReference(const textureReference **Result, const void *Symbol) {
  return findReference(Result, Symbol, cudaErrorInvalidTexture);
}

cudaError_t runtime::bindSurfaceToArray(const surfaceReference *Reference, cudaArray_const_t Array,
                                        const cudaChannelFormatDesc * /*Format*/) {
  return callOnDevice([&] {
    if (!Reference)
      return cudaErrorInvalidSurface;
    cudaSurfaceObject_t Object = 0;
    const cudaError_t Error = texture::createSurface(Object, resourceOf(Array));
    if (Error == cudaSuccess)
      rebind(*Reference, Object);
    return Error;
  });
}

cudaError_t runtime::getSurfaceReference(const surfaceReference **Result, const void *Symbol) {
  return findReference(Result, Symbol, cudaErrorInvalidSurface);
}
