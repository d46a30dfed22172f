// Converts the driver API's arguments for functions that take the runtime API's types.
//
// Twins are two names for one thing, with the same values and layout. A type converts to what holds
// it without loss and to its twin, and a pointer to one to a pointer to the other. Nothing else
// compiles.
#pragma once

#include "headers/cuda.h"
#include "headers/cuda_runtime_api.h"

#include <bit>
#include <type_traits>

namespace waste::driver {

template <class Driver, class Runtime> constexpr bool AreTwins = false;
template <class Driver, class Runtime>
constexpr bool AreTwins<Driver *, Runtime *> =
    (std::is_const_v<Runtime> || !std::is_const_v<Driver>) &&
    AreTwins<std::remove_const_t<Driver>, std::remove_const_t<Runtime>>;

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression)
#define TWINS(Driver, Runtime)                                                                     \
  static_assert(sizeof(Driver) == sizeof(Runtime) && alignof(Driver) >= alignof(Runtime));         \
  template <> inline constexpr bool AreTwins<Driver, Runtime> = true;

// Addresses and numbers.
TWINS(CUdeviceptr, void *)
TWINS(CUdeviceptr, const void *)
TWINS(CUdeviceptr, uint64_t)
TWINS(cuuint64_t, unsigned long long)

// Handles.
TWINS(CUarray, cudaArray_t)
TWINS(CUmipmappedArray, cudaMipmappedArray_t)
TWINS(CUmipmappedArray, cudaMipmappedArray_const_t)
TWINS(CUmodule, cudaLibrary_t)
TWINS(CUfunction, cudaKernel_t)

// Enums.
TWINS(CUdevice_attribute, cudaDeviceAttr)
TWINS(CUdevice_P2PAttribute, cudaDeviceP2PAttr)
TWINS(CUdriverProcAddressQueryResult, cudaDriverEntryPointQueryResult)
TWINS(CUfunc_cache, cudaFuncCache)
TWINS(CUfunction_attribute, cudaFuncAttribute)
TWINS(CUgraphMem_attribute, cudaGraphMemAttributeType)
TWINS(CUgraphNodeType, cudaGraphNodeType)
TWINS(CUjit_option, cudaJitOption)
TWINS(CUlaunchAttributeID, cudaLaunchAttributeID)
TWINS(CUlibraryOption, cudaLibraryOption)
TWINS(CUlimit, cudaLimit)
TWINS(CUmem_advise, cudaMemoryAdvise)
TWINS(CUmem_range_attribute, cudaMemRangeAttribute)
TWINS(CUmemAccess_flags, cudaMemAccessFlags)
TWINS(CUmemAllocationHandleType, cudaMemAllocationHandleType)
TWINS(CUmemAllocationType, cudaMemAllocationType)
TWINS(CUmemPool_attribute, cudaMemPoolAttr)
TWINS(CUsharedconfig, cudaSharedMemConfig)
TWINS(CUstreamCaptureMode, cudaStreamCaptureMode)
TWINS(CUstreamCaptureStatus, cudaStreamCaptureStatus)

// Structs.
TWINS(CUDA_GRAPH_INSTANTIATE_PARAMS, cudaGraphInstantiateParams)
TWINS(CUDA_HOST_NODE_PARAMS, cudaHostNodeParams)
TWINS(CUDA_MEM_ALLOC_NODE_PARAMS, cudaMemAllocNodeParams)
TWINS(CUDA_MEMCPY3D_BATCH_OP, cudaMemcpy3DBatchOp)
TWINS(CUDA_MEMCPY3D_PEER, CUDA_MEMCPY3D)
TWINS(CUDA_MEMSET_NODE_PARAMS, cudaMemsetParams)
TWINS(CUDA_RESOURCE_VIEW_DESC, cudaResourceViewDesc)
TWINS(CUgraphEdgeData, cudaGraphEdgeData)
TWINS(CUgraphExecUpdateResultInfo, cudaGraphExecUpdateResultInfo)
TWINS(CUipcEventHandle, cudaIpcEventHandle_t)
TWINS(CUipcMemHandle, cudaIpcMemHandle_t)
TWINS(CUlaunchAttributeValue, cudaLaunchAttributeValue)
TWINS(CUmemAccessDesc, cudaMemAccessDesc)
TWINS(CUmemcpyAttributes, cudaMemcpyAttributes)
TWINS(CUmemLocation, cudaMemLocation)
TWINS(CUmemPoolProps, cudaMemPoolProps)
TWINS(CUmemPoolPtrExportData, cudaMemPoolPtrExportData)

#undef TWINS
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)

/// An argument, which becomes what the function that it is passed to takes.
template <class From> struct Given {
  template <class To> operator To() const {
    if constexpr (requires { To{Value}; } && std::is_convertible_v<From, To>) {
      return Value;
    } else {
      static_assert(AreTwins<From, To>);
      return std::bit_cast<To>(Value);
    }
  }

  From Value;
};
template <class From> Given(From) -> Given<From>;

} // namespace waste::driver
