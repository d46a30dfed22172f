// Calls that allocate, describe and free arrays.
#include "devrt/api/common/Call.h"

#include "devrt/base/report/HostFinding.h"
#include "devrt/core/stream/Scheduler.h"
#include "devrt/core/texture/Array.h"
#include "devrt/memory/Describe.h"

using namespace waste;
using namespace waste::api;
using texture::Array;

namespace {

/// Runs Create(const Array &) once the arguments that all arrays share are checked.
template <class Function>
cudaError_t callToCreate(const void *Result, const cudaChannelFormatDesc *Format, cudaExtent Extent,
                         unsigned Flags, Function Create) {
  return callOutsideCapture([&] {
    if (!Result || !Format)
      return cudaErrorInvalidValue;
    if (texture::isCompressedOrPacked(Format->f))
      return unsupported("an array with a compressed, packed or planar format");
    if ((Flags & (cudaArraySparse | cudaArrayDeferredMapping)) != 0)
      return unsupported("an array that is sparse or mapped later");
    const std::optional<texture::Format> Texel = texture::formatOf(*Format);
    return Texel ? Create(Array{*Format, *Texel, Extent, Flags})
                 : cudaErrorInvalidChannelDescriptor;
  });
}

template <class Handle>
cudaError_t callToFree(const std::string &Call, Handle Old, bool (*Destroy)(Handle)) {
  return callOutsideCapture([&] {
    if (!Old)
      return cudaSuccess;
    if (const cudaError_t Error = stream::Scheduler::get().waitForAll(device::context()))
      return Error;
    if (Destroy(Old))
      return cudaSuccess;
    report::submitFromHost(report::Kind::InvalidFree,
                           Call + " is given a handle " +
                               memory::describePlace(memory::addressOf(Old)));
    return cudaErrorInvalidValue;
  });
}

template <class Function> cudaError_t callOnArray(cudaArray_const_t Handle, Function Body) {
  return callOnDevice([&] {
    const std::optional<Array> Known = texture::findArray(Handle);
    return Known ? Body(*Known) : cudaErrorInvalidResourceHandle;
  });
}

/// For questions that only planar, sparse or deferred arrays can answer.
cudaError_t refuseOrdinary(const void *Handle) {
  return callOnArray(static_cast<cudaArray_const_t>(Handle),
                     [](const Array &) { return cudaErrorInvalidValue; });
}

} // namespace

cudaError_t api::mallocArray(cudaArray_t *Result, const cudaChannelFormatDesc *Format, size_t Width,
                             size_t Height, unsigned Flags) {
  return malloc3DArray(Result, Format, {Width, Height, 0}, Flags);
}

cudaError_t api::malloc3DArray(cudaArray_t *Result, const cudaChannelFormatDesc *Format,
                               cudaExtent Extent, unsigned Flags) {
  return callToCreate(Result, Format, Extent, Flags,
                      [&](const Array &Wanted) { return texture::createArray(*Result, Wanted); });
}

cudaError_t api::mallocMipmappedArray(cudaMipmappedArray_t *Result,
                                      const cudaChannelFormatDesc *Format, cudaExtent Extent,
                                      unsigned Levels, unsigned Flags) {
  return callToCreate(Result, Format, Extent, Flags, [&](const Array &Finest) {
    return texture::createMipmap(*Result, Finest, Levels);
  });
}

cudaError_t api::freeArray(cudaArray_t Old) {
  return callToFree("cudaFreeArray", Old, texture::destroyArray);
}

cudaError_t api::freeMipmappedArray(cudaMipmappedArray_t Old) {
  return callToFree("cudaFreeMipmappedArray", Old, texture::destroyMipmap);
}

cudaError_t api::getMipmappedArrayLevel(cudaArray_t *Result, cudaMipmappedArray_const_t Mipmap,
                                        unsigned Level) {
  return callOnDevice([&] {
    const std::vector<Array> Levels = texture::findLevels(Mipmap);
    if (Levels.empty())
      return cudaErrorInvalidResourceHandle;
    return Level < Levels.size() ? give(Result, Levels[Level].Handle) : cudaErrorInvalidValue;
  });
}

cudaError_t api::getChannelDesc(cudaChannelFormatDesc *Format, cudaArray_const_t Handle) {
  return callOnArray(Handle, [&](const Array &Known) { return give(Format, Known.Described); });
}

cudaError_t api::arrayGetInfo(cudaChannelFormatDesc *Format, cudaExtent *Extent, unsigned *Flags,
                              cudaArray_t Handle) {
  return callOnArray(Handle, [&](const Array &Known) {
    give(Format, Known.Described);
    give(Extent, Known.Extent);
    give(Flags, Known.Flags);
    return cudaSuccess;
  });
}

cudaError_t api::arrayGetPlane(cudaArray_t *, cudaArray_t Handle, unsigned) {
  return refuseOrdinary(Handle);
}

cudaError_t api::arrayGetSparseProperties(cudaArraySparseProperties *, cudaArray_t Handle) {
  return refuseOrdinary(Handle);
}

cudaError_t api::mipmappedArrayGetSparseProperties(cudaArraySparseProperties *,
                                                   cudaMipmappedArray_t Handle) {
  return refuseOrdinary(Handle);
}

cudaError_t api::arrayGetMemoryRequirements(cudaArrayMemoryRequirements *, cudaArray_t Handle,
                                            int) {
  return refuseOrdinary(Handle);
}

cudaError_t api::mipmappedArrayGetMemoryRequirements(cudaArrayMemoryRequirements *,
                                                     cudaMipmappedArray_t Handle, int) {
  return refuseOrdinary(Handle);
}
