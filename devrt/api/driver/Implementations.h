// The functions of the driver API that it does not share with the runtime API, file by file.
// Functions.txt gives them their public names. They take either API's form of an argument.
#pragma once

#include "devrt/api/common/Call.h"
#include "devrt/api/common/Transfers.h"
#include "devrt/memory/DeviceView.h"
#include "headers/cuda.h"

#include <optional>

namespace waste::driver {

using api::give;

// Entry.cpp

cudaError_t initialize(unsigned Flags);
cudaError_t getProcAddress11(const char *Name, void **Address, int Version, uint64_t Flags);
cudaError_t getErrorName(unsigned Code, const char **Name);
cudaError_t getErrorString(unsigned Code, const char **Text);

// Devices.cpp

cudaError_t getDevice(int *Device, int Ordinal);
cudaError_t getDeviceName(char *Name, int Size, int Device);
cudaError_t getDeviceUuid(CUuuid *Id, int Device);
cudaError_t getTotalMemory(size_t *Bytes, int Device);
cudaError_t getCapability(int *Major, int *Minor, int Device);
cudaError_t getOldProperties(CUdevprop *Result, int Device);

// Contexts.cpp

/// Null for null.
CUcontext handleOf(const device::Context *Own);
CUcontext currentHandle();
/// Null for a bad handle.
device::ContextRef findContext(CUcontext Handle);

cudaError_t retainPrimary(CUcontext *Handle, int Ordinal);
cudaError_t releasePrimary(int Ordinal);
cudaError_t resetPrimary(int Ordinal);
cudaError_t setPrimaryFlags(int Ordinal, unsigned Flags);
cudaError_t getPrimaryState(int Ordinal, unsigned *Flags, int *IsActive);
cudaError_t createPlainContext(CUcontext *Handle, unsigned Flags, int Ordinal);
cudaError_t createContextWithAffinity(CUcontext *Handle, CUexecAffinityParam *Affinities, int Count,
                                      unsigned Flags, int Ordinal);
cudaError_t createContext(CUcontext *Handle, CUctxCreateParams *Params, unsigned Flags,
                          int Ordinal);
cudaError_t destroyContext(CUcontext Handle);
cudaError_t attachContext(CUcontext *Handle, unsigned Flags);
cudaError_t detachContext(CUcontext Handle);
cudaError_t pushContext(CUcontext Handle);
cudaError_t popContext(CUcontext *Handle);
cudaError_t setCurrentContext(CUcontext Handle);
cudaError_t getCurrentContext(CUcontext *Handle);
cudaError_t getCurrentDevice(int *Ordinal);
cudaError_t getDeviceOfContext(int *Ordinal, CUcontext Handle);
cudaError_t synchronizeContext(CUcontext Handle);
cudaError_t getContextFlags(unsigned *Flags);
cudaError_t setContextFlags(unsigned Flags);
cudaError_t getContextId(CUcontext Handle, unsigned long long *Id);
cudaError_t getApiVersion(CUcontext Handle, unsigned *Version);
cudaError_t enablePeerAccess(CUcontext Peer, unsigned Flags);
cudaError_t disablePeerAccess(CUcontext Peer);
cudaError_t contextOfStream(cudaStream_t Stream, CUcontext *Handle);
cudaError_t contextsOfStream(cudaStream_t Stream, CUcontext *Handle, CUgreenCtx *Green);

// Modules.cpp

cudaError_t loadModuleFile(cudaLibrary_t *Module, const char *Path);
cudaError_t loadModule(cudaLibrary_t *Module, const void *Image);
cudaError_t loadModuleWithOptions(cudaLibrary_t *Module, const void *Image, unsigned Count,
                                  cudaJitOption *Names, void **Values);
cudaError_t getLoadingMode(CUmoduleLoadingMode *Mode);
cudaError_t moduleOfLibrary(cudaLibrary_t *Module, cudaLibrary_t Library);
cudaError_t functionOfKernel(cudaFunction_t *Function, const void *Kernel);
cudaError_t libraryOfKernel(cudaLibrary_t *Library, const void *Kernel);
cudaError_t loadFunction(const void *Kernel);
cudaError_t isFunctionLoaded(CUfunctionLoadingState *State, const void *Kernel);
cudaError_t getFunctionAttribute(int *Value, CUfunction_attribute Which, const void *Kernel);
cudaError_t getKernelAttribute(int *Value, CUfunction_attribute Which, const void *Kernel,
                               int Device);
cudaError_t setKernelAttribute(cudaFuncAttribute Which, int Value, cudaKernel_t Kernel, int Device);
cudaError_t setKernelCacheConfig(const void *Kernel, cudaFuncCache Config, int Device);
cudaError_t createLink(unsigned Count, cudaJitOption *Names, void **Values, CUlinkState *Handle);
cudaError_t addDataToLink(CUlinkState Handle, CUjitInputType Type, void *Data, size_t Size,
                          const char *Name, unsigned Count, cudaJitOption *Names, void **Values);
cudaError_t addFileToLink(CUlinkState Handle, CUjitInputType Type, const char *Path, unsigned Count,
                          cudaJitOption *Names, void **Values);
cudaError_t completeLink(CUlinkState Handle, void **Image, size_t *Size);
cudaError_t destroyLink(CUlinkState Handle);

// Launches.cpp

cudaError_t launchConfigured(const CUlaunchConfig *Config, const void *Kernel, void **Listed,
                             void **Extra);
cudaError_t launchKernel(const void *Kernel, unsigned GridX, unsigned GridY, unsigned GridZ,
                         unsigned BlockX, unsigned BlockY, unsigned BlockZ, unsigned SharedSize,
                         cudaStream_t Stream, void **Listed, void **Extra);
cudaError_t launchCooperative(const void *Kernel, unsigned GridX, unsigned GridY, unsigned GridZ,
                              unsigned BlockX, unsigned BlockY, unsigned BlockZ,
                              unsigned SharedSize, cudaStream_t Stream, void **Arguments);
cudaError_t suggestBlockSize(int *GridSize, int *BlockSize, const void *Kernel,
                             CUoccupancyB2DSize SharedSizeFor, size_t SharedSize, int Limit);
cudaError_t suggestBlockSizeWithFlags(int *GridSize, int *BlockSize, const void *Kernel,
                                      CUoccupancyB2DSize SharedSizeFor, size_t SharedSize,
                                      int Limit, unsigned Flags);
cudaError_t getLargestCluster(int *Size, const void *Kernel, const CUlaunchConfig *Config);
cudaError_t getActiveClusters(int *Count, const void *Kernel, const CUlaunchConfig *Config);
cudaError_t setBlockShape(const void *Kernel, int X, int Y, int Z);
cudaError_t setSharedSize(const void *Kernel, unsigned Size);
cudaError_t setParameterSize(const void *Kernel, unsigned Size);
cudaError_t setParameterBytes(const void *Kernel, int Offset, void *Value, unsigned Size);
cudaError_t launchGridAsync(const void *Kernel, int Width, int Height, cudaStream_t Stream);
cudaError_t launchGrid(const void *Kernel, int Width, int Height);
cudaError_t launchOneBlock(const void *Kernel);

template <class Number> cudaError_t setParameter(const void *Kernel, int Offset, Number Value) {
  return setParameterBytes(Kernel, Offset, &Value, sizeof Value);
}

// Memory.cpp

cudaError_t allocate(void **Pointer, size_t Size);
cudaError_t allocateRows(void **Pointer, size_t *Pitch, size_t Width, size_t Height,
                         unsigned ElementSize);
cudaError_t allocateManaged(void **Pointer, size_t Size, unsigned Flags);
cudaError_t getAddressRange(uint64_t *Base, size_t *Size, uint64_t Address);
cudaError_t getPointerAttribute(void *Value, CUpointer_attribute Which, uint64_t Address);
cudaError_t getPointerAttributes(unsigned Count, CUpointer_attribute *Which, void **Values,
                                 uint64_t Address);
cudaError_t setPointerAttribute(const void *Value, CUpointer_attribute Which, uint64_t Address);
cudaError_t adviseForDevice(const void *Pointer, size_t Count, cudaMemoryAdvise Advice, int Device);
cudaError_t prefetchToDevice(const void *Pointer, size_t Count, int Device, cudaStream_t Stream);
cudaError_t exportPool(void *Shared, cudaMemPool_t Pool, cudaMemAllocationHandleType Type,
                       uint64_t Flags);
cudaError_t importPool(cudaMemPool_t *Pool, void *Shared, cudaMemAllocationHandleType Type,
                       uint64_t Flags);

// VirtualMemory.cpp

/// The mapping that holds Address. Kernels see it as one allocation with its neighbours.
std::optional<memory::Region> findMapping(uint64_t Address);

cudaError_t getGranularity(size_t *Size, const CUmemAllocationProp *Wanted,
                           CUmemAllocationGranularity_flags Which);
cudaError_t reserveAddresses(uint64_t *Result, size_t Size, size_t Alignment, uint64_t Hint,
                             uint64_t Flags);
cudaError_t freeAddresses(uint64_t Address, size_t Size);
cudaError_t createPhysical(uint64_t *Handle, size_t Size, const CUmemAllocationProp *Wanted,
                           uint64_t Flags);
cudaError_t releasePhysical(uint64_t Handle);
cudaError_t retainPhysical(uint64_t *Handle, void *Pointer);
cudaError_t describePhysical(CUmemAllocationProp *Result, uint64_t Handle);
cudaError_t exportPhysical(void *Shared, uint64_t Handle, CUmemAllocationHandleType Type,
                           uint64_t Flags);
cudaError_t importPhysical(uint64_t *Handle, void *Shared, CUmemAllocationHandleType Type);
cudaError_t mapPhysical(uint64_t Address, size_t Size, size_t Offset, uint64_t Handle,
                        uint64_t Flags);
cudaError_t unmapPhysical(uint64_t Address, size_t Size);
cudaError_t setAccess(uint64_t Address, size_t Size, const CUmemAccessDesc *Access, size_t Count);
cudaError_t getAccess(uint64_t *Flags, const CUmemLocation *Where, uint64_t Address);

// Copies.cpp

/// Nothing if it is not valid.
std::optional<cudaMemcpy3DParms> toRuntime(const CUDA_MEMCPY3D &Box);
CUDA_MEMCPY3D toDriver(cudaMemcpy3DParms Copy);

cudaError_t copyRows(const CUDA_MEMCPY2D *Rows);
cudaError_t copyRowsAsync(const CUDA_MEMCPY2D *Rows, cudaStream_t Stream);
cudaError_t copyBox(const CUDA_MEMCPY3D *Box);
cudaError_t copyBoxAsync(const CUDA_MEMCPY3D *Box, cudaStream_t Stream);
cudaError_t copyPeer(void *To, CUcontext ToContext, const void *From, CUcontext FromContext,
                     size_t Count);
cudaError_t copyPeerAsync(void *To, CUcontext ToContext, const void *From, CUcontext FromContext,
                          size_t Count, cudaStream_t Stream);
cudaError_t copyToArray(cudaArray_t To, size_t Offset, const void *From, size_t Count);
cudaError_t copyToArrayAsync(cudaArray_t To, size_t Offset, const void *From, size_t Count,
                             cudaStream_t Stream);
cudaError_t copyFromArray(void *To, cudaArray_t From, size_t Offset, size_t Count);
cudaError_t copyFromArrayAsync(void *To, cudaArray_t From, size_t Offset, size_t Count,
                               cudaStream_t Stream);
cudaError_t copyBetweenArrays(cudaArray_t To, size_t ToOffset, cudaArray_t From, size_t FromOffset,
                              size_t Count);

template <cudaMemcpyKind Kind> cudaError_t copy(void *To, const void *From, size_t Count) {
  return api::copyMemory(To, From, Count, Kind);
}
template <cudaMemcpyKind Kind>
cudaError_t copyAsync(void *To, const void *From, size_t Count, cudaStream_t Stream) {
  return api::memcpyAsync(To, From, Count, Kind, Stream);
}

template <class Word>
cudaError_t fill2D(void *To, size_t Pitch, Word Value, size_t Width, size_t Height) {
  return api::fillElements(api::synchronously(), To, Pitch, {Value, sizeof Value}, Width, Height);
}
template <class Word>
cudaError_t fill2DAsync(void *To, size_t Pitch, Word Value, size_t Width, size_t Height,
                        cudaStream_t Stream) {
  return api::fillElements(api::asynchronously(Stream), To, Pitch, {Value, sizeof Value}, Width,
                           Height);
}
template <class Word> cudaError_t fill(void *To, Word Value, size_t Count) {
  return fill2D(To, 0, Value, Count, 1);
}
template <class Word>
cudaError_t fillAsync(void *To, Word Value, size_t Count, cudaStream_t Stream) {
  return fill2DAsync(To, 0, Value, Count, 1, Stream);
}

// Textures.cpp

cudaError_t createArray(cudaArray_t *Array, const CUDA_ARRAY_DESCRIPTOR *Shape);
cudaError_t createArray3D(cudaArray_t *Array, const CUDA_ARRAY3D_DESCRIPTOR *Shape);
cudaError_t createMipmap(cudaMipmappedArray_t *Mipmap, const CUDA_ARRAY3D_DESCRIPTOR *Shape,
                         unsigned Levels);
cudaError_t describeArray3D(CUDA_ARRAY3D_DESCRIPTOR *Shape, cudaArray_t Array);
cudaError_t describeArray(CUDA_ARRAY_DESCRIPTOR *Shape, cudaArray_t Array);
cudaError_t createTexture(cudaTextureObject_t *Object, const CUDA_RESOURCE_DESC *Given,
                          const CUDA_TEXTURE_DESC *Wanted, const cudaResourceViewDesc *View);
cudaError_t samplingOfTexture(CUDA_TEXTURE_DESC *Result, cudaTextureObject_t Object);
cudaError_t resourceOfTexture(CUDA_RESOURCE_DESC *Result, cudaTextureObject_t Object);
cudaError_t createSurface(cudaSurfaceObject_t *Object, const CUDA_RESOURCE_DESC *Given);
cudaError_t resourceOfSurface(CUDA_RESOURCE_DESC *Result, cudaSurfaceObject_t Object);

// Streams.cpp

cudaError_t addCallback(cudaStream_t Stream, CUstreamCallback Callback, void *UserData,
                        unsigned Flags);
template <class Word>
cudaError_t writeValue(cudaStream_t Stream, uint64_t Address, Word Value, unsigned Flags);
template <class Word>
cudaError_t waitForValue(cudaStream_t Stream, uint64_t Address, Word Value, unsigned Flags);

// TensorMaps.cpp

cudaError_t encodeTiled(CUtensorMap *Result, unsigned Type, unsigned Rank, void *Address,
                        const cuuint64_t *Sizes, const cuuint64_t *Pitches, const cuuint32_t *Box,
                        const cuuint32_t *Steps, unsigned Interleave, unsigned Swizzle,
                        unsigned Promotion, unsigned Fill);
cudaError_t encodeIm2col(CUtensorMap *Result, unsigned Type, unsigned Rank, void *Address,
                         const cuuint64_t *Sizes, const cuuint64_t *Pitches, const int *Lower,
                         const int *Upper, unsigned Channels, unsigned Pixels,
                         const cuuint32_t *Steps, unsigned Interleave, unsigned Swizzle,
                         unsigned Promotion, unsigned Fill);
cudaError_t replaceTensorAddress(CUtensorMap *Result, void *Address);

// Graphs.cpp

cudaError_t addNode(cudaGraphNode_t *New, cudaGraph_t Into, const cudaGraphNode_t *After,
                    const cudaGraphEdgeData *EdgeData, size_t AfterCount, CUgraphNodeParams *Given);
cudaError_t setNode(cudaGraphNode_t Node, CUgraphNodeParams *Given);
cudaError_t setInExecutable(cudaGraphExec_t Exec, cudaGraphNode_t Node, CUgraphNodeParams *Given);
cudaError_t addKernelNode(cudaGraphNode_t *New, cudaGraph_t Into, const cudaGraphNode_t *After,
                          size_t AfterCount, const CUDA_KERNEL_NODE_PARAMS *Given);
cudaError_t setKernelNode(cudaGraphNode_t Node, const CUDA_KERNEL_NODE_PARAMS *Given);
cudaError_t setKernelInExecutable(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                  const CUDA_KERNEL_NODE_PARAMS *Given);
cudaError_t describeKernelNode(cudaGraphNode_t Node, CUDA_KERNEL_NODE_PARAMS *Result);
cudaError_t addCopyNode(cudaGraphNode_t *New, cudaGraph_t Into, const cudaGraphNode_t *After,
                        size_t AfterCount, const CUDA_MEMCPY3D *Given, CUcontext Context);
cudaError_t setCopyNode(cudaGraphNode_t Node, const CUDA_MEMCPY3D *Given);
cudaError_t setCopyInExecutable(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                const CUDA_MEMCPY3D *Given, CUcontext Context);
cudaError_t describeCopyNode(cudaGraphNode_t Node, CUDA_MEMCPY3D *Result);
cudaError_t addFillNode(cudaGraphNode_t *New, cudaGraph_t Into, const cudaGraphNode_t *After,
                        size_t AfterCount, const cudaMemsetParams *Params, CUcontext Context);
cudaError_t setFillInExecutable(cudaGraphExec_t Exec, cudaGraphNode_t Node,
                                const cudaMemsetParams *Params, CUcontext Context);
cudaError_t createCondition(cudaGraphConditionalHandle *Handle, cudaGraph_t Into, CUcontext Context,
                            unsigned Default, unsigned Flags);
cudaError_t describeCapture(cudaStream_t Stream, cudaStreamCaptureStatus *Status,
                            unsigned long long *Id, cudaGraph_t *Graph,
                            const cudaGraphNode_t **Dependencies, size_t *Count);

} // namespace waste::driver
