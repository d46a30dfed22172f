// The entry points of code compiled with `--default-stream per-thread`, to which stream 0 means the
// calling thread's own stream.
#include "devrt/api/Call.h"
#include "devrt/api/Transfers.h"

using namespace waste::api;

static cudaStream_t perThread(cudaStream_t Stream) { return Stream ? Stream : cudaStreamPerThread; }

WASTE_EXPORT cudaError_t cudaMemcpy_ptds(void *To, const void *From, size_t Count,
                                         cudaMemcpyKind Kind) {
  return copy1D(synchronously(cudaStreamPerThread), To, From, Count, Kind);
}

WASTE_EXPORT cudaError_t cudaMemcpy2D_ptds(void *To, size_t ToPitch, const void *From,
                                           size_t FromPitch, size_t Width, size_t Height,
                                           cudaMemcpyKind Kind) {
  return copy2D(synchronously(cudaStreamPerThread), To, ToPitch, From, FromPitch, Width, Height,
                Kind);
}

WASTE_EXPORT cudaError_t cudaMemcpy3D_ptds(const cudaMemcpy3DParms *Copy) {
  return copy3D(synchronously(cudaStreamPerThread), Copy);
}

WASTE_EXPORT cudaError_t cudaMemcpyToSymbol_ptds(const void *Symbol, const void *From, size_t Count,
                                                 size_t Offset, cudaMemcpyKind Kind) {
  return copyToSymbol(synchronously(cudaStreamPerThread), Symbol, From, Count, Offset, Kind);
}

WASTE_EXPORT cudaError_t cudaMemcpyFromSymbol_ptds(void *To, const void *Symbol, size_t Count,
                                                   size_t Offset, cudaMemcpyKind Kind) {
  return copyFromSymbol(synchronously(cudaStreamPerThread), To, Symbol, Count, Offset, Kind);
}

WASTE_EXPORT cudaError_t cudaMemset_ptds(void *To, int Value, size_t Count) {
  return fill1D(synchronously(cudaStreamPerThread), To, Value, Count);
}

WASTE_EXPORT cudaError_t cudaMemset2D_ptds(void *To, size_t Pitch, int Value, size_t Width,
                                           size_t Height) {
  return fill2D(synchronously(cudaStreamPerThread), To, Pitch, Value, Width, Height);
}

WASTE_EXPORT cudaError_t cudaMemset3D_ptds(cudaPitchedPtr To, int Value, cudaExtent Extent) {
  return fill3D(synchronously(cudaStreamPerThread), To, Value, Extent);
}

WASTE_EXPORT cudaError_t cudaMemPrefetchAsync_ptsz(const void *Pointer, size_t Count,
                                                   cudaMemLocation Location, unsigned Flags,
                                                   cudaStream_t Stream) {
  return cudaMemPrefetchAsync(Pointer, Count, Location, Flags, perThread(Stream));
}

WASTE_EXPORT cudaError_t cudaStreamAttachMemAsync_ptsz(cudaStream_t Stream, void *Pointer,
                                                       size_t Length, unsigned Flags) {
  return cudaStreamAttachMemAsync(perThread(Stream), Pointer, Length, Flags);
}

WASTE_EXPORT cudaError_t cudaMemcpyAsync_ptsz(void *To, const void *From, size_t Count,
                                              cudaMemcpyKind Kind, cudaStream_t Stream) {
  return cudaMemcpyAsync(To, From, Count, Kind, perThread(Stream));
}

WASTE_EXPORT cudaError_t cudaMemcpy2DAsync_ptsz(void *To, size_t ToPitch, const void *From,
                                                size_t FromPitch, size_t Width, size_t Height,
                                                cudaMemcpyKind Kind, cudaStream_t Stream) {
  return cudaMemcpy2DAsync(To, ToPitch, From, FromPitch, Width, Height, Kind, perThread(Stream));
}

WASTE_EXPORT cudaError_t cudaMemcpy3DAsync_ptsz(const cudaMemcpy3DParms *Copy,
                                                cudaStream_t Stream) {
  return cudaMemcpy3DAsync(Copy, perThread(Stream));
}

WASTE_EXPORT cudaError_t cudaMemsetAsync_ptsz(void *To, int Value, size_t Count,
                                              cudaStream_t Stream) {
  return cudaMemsetAsync(To, Value, Count, perThread(Stream));
}

WASTE_EXPORT cudaError_t cudaMemset2DAsync_ptsz(void *To, size_t Pitch, int Value, size_t Width,
                                                size_t Height, cudaStream_t Stream) {
  return cudaMemset2DAsync(To, Pitch, Value, Width, Height, perThread(Stream));
}

WASTE_EXPORT cudaError_t cudaMemset3DAsync_ptsz(cudaPitchedPtr To, int Value, cudaExtent Extent,
                                                cudaStream_t Stream) {
  return cudaMemset3DAsync(To, Value, Extent, perThread(Stream));
}

WASTE_EXPORT cudaError_t cudaMemcpyToSymbolAsync_ptsz(const void *Symbol, const void *From,
                                                      size_t Count, size_t Offset,
                                                      cudaMemcpyKind Kind, cudaStream_t Stream) {
  return cudaMemcpyToSymbolAsync(Symbol, From, Count, Offset, Kind, perThread(Stream));
}

WASTE_EXPORT cudaError_t cudaMemcpyFromSymbolAsync_ptsz(void *To, const void *Symbol, size_t Count,
                                                        size_t Offset, cudaMemcpyKind Kind,
                                                        cudaStream_t Stream) {
  return cudaMemcpyFromSymbolAsync(To, Symbol, Count, Offset, Kind, perThread(Stream));
}

WASTE_EXPORT cudaError_t cudaStreamGetFlags_ptsz(cudaStream_t Stream, unsigned *Flags) {
  return cudaStreamGetFlags(perThread(Stream), Flags);
}

WASTE_EXPORT cudaError_t cudaStreamGetPriority_ptsz(cudaStream_t Stream, int *Priority) {
  return cudaStreamGetPriority(perThread(Stream), Priority);
}

WASTE_EXPORT cudaError_t cudaStreamGetDevice_ptsz(cudaStream_t Stream, int *Device) {
  return cudaStreamGetDevice(perThread(Stream), Device);
}

WASTE_EXPORT cudaError_t cudaStreamGetAttribute_ptsz(cudaStream_t Stream,
                                                     cudaStreamAttrID Attribute,
                                                     cudaStreamAttrValue *Value) {
  return cudaStreamGetAttribute(perThread(Stream), Attribute, Value);
}

WASTE_EXPORT cudaError_t cudaStreamSetAttribute_ptsz(cudaStream_t Stream,
                                                     cudaStreamAttrID Attribute,
                                                     const cudaStreamAttrValue *Value) {
  return cudaStreamSetAttribute(perThread(Stream), Attribute, Value);
}

WASTE_EXPORT cudaError_t cudaStreamQuery_ptsz(cudaStream_t Stream) {
  return cudaStreamQuery(perThread(Stream));
}

WASTE_EXPORT cudaError_t cudaStreamSynchronize_ptsz(cudaStream_t Stream) {
  return cudaStreamSynchronize(perThread(Stream));
}

WASTE_EXPORT cudaError_t cudaStreamWaitEvent_ptsz(cudaStream_t Stream, cudaEvent_t Event,
                                                  unsigned Flags) {
  return cudaStreamWaitEvent(perThread(Stream), Event, Flags);
}

WASTE_EXPORT cudaError_t cudaStreamAddCallback_ptsz(cudaStream_t Stream,
                                                    cudaStreamCallback_t Callback, void *UserData,
                                                    unsigned Flags) {
  return cudaStreamAddCallback(perThread(Stream), Callback, UserData, Flags);
}

WASTE_EXPORT cudaError_t cudaLaunchHostFunc_ptsz(cudaStream_t Stream, cudaHostFn_t Function,
                                                 void *UserData) {
  return cudaLaunchHostFunc(perThread(Stream), Function, UserData);
}

WASTE_EXPORT cudaError_t cudaEventRecord_ptsz(cudaEvent_t Event, cudaStream_t Stream) {
  return cudaEventRecord(Event, perThread(Stream));
}

WASTE_EXPORT cudaError_t cudaEventRecordWithFlags_ptsz(cudaEvent_t Event, cudaStream_t Stream,
                                                       unsigned Flags) {
  return cudaEventRecordWithFlags(Event, perThread(Stream), Flags);
}

WASTE_EXPORT cudaError_t cudaLaunchKernel_ptsz(const void *Kernel, dim3 Grid, dim3 Block,
                                               void **Arguments, size_t SharedSize,
                                               cudaStream_t Stream) {
  return cudaLaunchKernel(Kernel, Grid, Block, Arguments, SharedSize, perThread(Stream));
}
