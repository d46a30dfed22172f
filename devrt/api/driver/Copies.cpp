// Copies between devices, of boxes, and to and from arrays.
#include "devrt/api/driver/Implementations.h"

#include "devrt/core/texture/Array.h"

namespace waste::driver {
namespace {

/// An array is pitched memory too.
std::optional<cudaPitchedPtr> memoryOf(CUmemorytype Type, const void *Host, CUdeviceptr Device,
                                       CUarray Array, size_t Pitch, size_t Height) {
  if (Type == CU_MEMORYTYPE_ARRAY) {
    const auto Found = texture::findArray(reinterpret_cast<cudaArray_t>(Array));
    return Found ? std::optional(Found->memory()) : std::nullopt;
  }
  if (Type == 0 || !api::isAtMost(Type, CU_MEMORYTYPE_UNIFIED))
    return std::nullopt;
  void *Start =
      Type == CU_MEMORYTYPE_HOST ? const_cast<void *>(Host) : reinterpret_cast<void *>(Device);
  return cudaPitchedPtr{Start, Pitch, Pitch, Height};
}

CUDA_MEMCPY3D toBox(const CUDA_MEMCPY2D &Rows) {
  return {Rows.srcXInBytes,
          Rows.srcY,
          0,
          0,
          Rows.srcMemoryType,
          Rows.srcHost,
          Rows.srcDevice,
          Rows.srcArray,
          nullptr,
          Rows.srcPitch,
          0,
          Rows.dstXInBytes,
          Rows.dstY,
          0,
          0,
          Rows.dstMemoryType,
          Rows.dstHost,
          Rows.dstDevice,
          Rows.dstArray,
          nullptr,
          Rows.dstPitch,
          0,
          Rows.WidthInBytes,
          Rows.Height,
          1};
}

cudaError_t copyBoxVia(api::Route Via, const CUDA_MEMCPY3D *Box) {
  const std::optional<cudaMemcpy3DParms> Copy = Box ? toRuntime(*Box) : std::nullopt;
  return Copy ? api::copy3D(Via, &*Copy) : cudaErrorInvalidValue;
}

cudaError_t copyRowsVia(api::Route Via, const CUDA_MEMCPY2D *Rows) {
  if (!Rows)
    return cudaErrorInvalidValue;
  const CUDA_MEMCPY3D Box = toBox(*Rows);
  return copyBoxVia(Via, &Box);
}

} // namespace

std::optional<cudaMemcpy3DParms> toRuntime(const CUDA_MEMCPY3D &Box) {
  std::optional<cudaPitchedPtr> From = memoryOf(Box.srcMemoryType, Box.srcHost, Box.srcDevice,
                                                Box.srcArray, Box.srcPitch, Box.srcHeight);
  std::optional<cudaPitchedPtr> To = memoryOf(Box.dstMemoryType, Box.dstHost, Box.dstDevice,
                                              Box.dstArray, Box.dstPitch, Box.dstHeight);
  if (!From || !To)
    return std::nullopt;
  // A single row needs no pitch.
  if (Box.Height == 1 && Box.Depth == 1) {
    From->pitch = From->pitch != 0 ? From->pitch : Box.srcXInBytes + Box.WidthInBytes;
    To->pitch = To->pitch != 0 ? To->pitch : Box.dstXInBytes + Box.WidthInBytes;
  }
  constexpr cudaMemcpyKind Kinds[2][2] = {{cudaMemcpyDeviceToDevice, cudaMemcpyDeviceToHost},
                                          {cudaMemcpyHostToDevice, cudaMemcpyHostToHost}};
  const bool IsUnified =
      Box.srcMemoryType == CU_MEMORYTYPE_UNIFIED || Box.dstMemoryType == CU_MEMORYTYPE_UNIFIED;
  return cudaMemcpy3DParms{nullptr,
                           {Box.srcXInBytes, Box.srcY, Box.srcZ},
                           *From,
                           nullptr,
                           {Box.dstXInBytes, Box.dstY, Box.dstZ},
                           *To,
                           {Box.WidthInBytes, Box.Height, Box.Depth},
                           IsUnified ? cudaMemcpyDefault
                                     : Kinds[Box.srcMemoryType == CU_MEMORYTYPE_HOST]
                                            [Box.dstMemoryType == CU_MEMORYTYPE_HOST]};
}

CUDA_MEMCPY3D toDriver(cudaMemcpy3DParms Copy) {
  texture::resolveArrays(Copy);
  const auto TypeOf = [&](cudaMemcpyKind HostOnThisSide) {
    if (Copy.kind == cudaMemcpyDefault)
      return CU_MEMORYTYPE_UNIFIED;
    return Copy.kind == HostOnThisSide || Copy.kind == cudaMemcpyHostToHost ? CU_MEMORYTYPE_HOST
                                                                            : CU_MEMORYTYPE_DEVICE;
  };
  const cudaPitchedPtr &From = Copy.srcPtr;
  const cudaPitchedPtr &To = Copy.dstPtr;
  return {Copy.srcPos.x,
          Copy.srcPos.y,
          Copy.srcPos.z,
          0,
          TypeOf(cudaMemcpyHostToDevice),
          From.ptr,
          reinterpret_cast<CUdeviceptr>(From.ptr),
          nullptr,
          nullptr,
          From.pitch,
          From.ysize,
          Copy.dstPos.x,
          Copy.dstPos.y,
          Copy.dstPos.z,
          0,
          TypeOf(cudaMemcpyDeviceToHost),
          To.ptr,
          reinterpret_cast<CUdeviceptr>(To.ptr),
          nullptr,
          nullptr,
          To.pitch,
          To.ysize,
          Copy.extent.width,
          Copy.extent.height,
          Copy.extent.depth};
}

cudaError_t copyRows(const CUDA_MEMCPY2D *Rows) { return copyRowsVia(api::synchronously(), Rows); }

cudaError_t copyRowsAsync(const CUDA_MEMCPY2D *Rows, cudaStream_t Stream) {
  return copyRowsVia(api::asynchronously(Stream), Rows);
}

cudaError_t copyBox(const CUDA_MEMCPY3D *Box) { return copyBoxVia(api::synchronously(), Box); }

cudaError_t copyBoxAsync(const CUDA_MEMCPY3D *Box, cudaStream_t Stream) {
  return copyBoxVia(api::asynchronously(Stream), Box);
}

cudaError_t copyPeer(void *To, CUcontext ToContext, const void *From, CUcontext FromContext,
                     size_t Count) {
  return findContext(ToContext) && findContext(FromContext)
             ? api::copyMemory(To, From, Count, cudaMemcpyDeviceToDevice)
             : cudaErrorDeviceUninitialized;
}

cudaError_t copyPeerAsync(void *To, CUcontext ToContext, const void *From, CUcontext FromContext,
                          size_t Count, cudaStream_t Stream) {
  const device::ContextRef Target = findContext(ToContext), Source = findContext(FromContext);
  return Target && Source
             ? api::memcpyPeerAsync(To, Target->Device, From, Source->Device, Count, Stream)
             : cudaErrorDeviceUninitialized;
}

cudaError_t copyToArray(cudaArray_t To, size_t Offset, const void *From, size_t Count) {
  return api::memcpyToArray(To, Offset, 0, From, Count, cudaMemcpyDefault);
}

cudaError_t copyToArrayAsync(cudaArray_t To, size_t Offset, const void *From, size_t Count,
                             cudaStream_t Stream) {
  return api::memcpyToArrayAsync(To, Offset, 0, From, Count, cudaMemcpyDefault, Stream);
}

cudaError_t copyFromArray(void *To, cudaArray_t From, size_t Offset, size_t Count) {
  return api::memcpyFromArray(To, From, Offset, 0, Count, cudaMemcpyDefault);
}

cudaError_t copyFromArrayAsync(void *To, cudaArray_t From, size_t Offset, size_t Count,
                               cudaStream_t Stream) {
  return api::memcpyFromArrayAsync(To, From, Offset, 0, Count, cudaMemcpyDefault, Stream);
}

cudaError_t copyBetweenArrays(cudaArray_t To, size_t ToOffset, cudaArray_t From, size_t FromOffset,
                              size_t Count) {
  return api::memcpyArrayToArray(To, ToOffset, 0, From, FromOffset, 0, Count,
                                 cudaMemcpyDeviceToDevice);
}

} // namespace waste::driver
