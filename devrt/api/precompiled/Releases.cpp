// The functions whose parameters or layouts in CUDA WASTE_CUDA_MAJOR were not those of CUDA 13.
// Each calls the runtime's function, which often has the same name.
#include "headers/waste/cuda12/properties.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <dlfcn.h>

#if WASTE_CUDA_MAJOR < 13

/// Begins the definition of a function under a name that the headers declare otherwise.
#define OLDER(Name, ...)                                                                           \
  extern "C" [[gnu::visibility("default")]] cudaError_t __older_##Name(__VA_ARGS__) asm(#Name);    \
  cudaError_t __older_##Name(__VA_ARGS__)

/// For what only changed its name. No function has more arguments, and they are all integers.
#define RENAMED(Name, NewName)                                                                     \
  OLDER(Name, size_t A, size_t B, size_t C, size_t D, size_t E, size_t F, size_t G) {              \
    return current(#NewName, A, B, C, D, E, F, G);                                                 \
  }

namespace {

template <class... Arguments> cudaError_t current(const char *Name, Arguments... Given) {
  return reinterpret_cast<cudaError_t (*)(Arguments...)>(dlsym(RTLD_NEXT, Name))(Given...);
}

/// For a struct that has since grown at its end.
template <class Grown, class Subject>
cudaError_t getPrefix(const char *Name, void *Result, size_t OldSize, Subject Of) {
  Grown Whole{};
  cudaError_t Error = current(Name, Result ? &Whole : nullptr, Of);
  if (Error == cudaSuccess)
    std::memcpy(Result, &Whole, OldSize);
  return Error;
}

constexpr size_t OldPointerAttributesSize = 24, OldResourceSize = 64;

template <class... Rest>
cudaError_t createObject(const char *Name, void *Object, const void *Resource, Rest... Others) {
  cudaResourceDesc Grown{};
  if (Resource)
    std::memcpy(&Grown, Resource, OldResourceSize);
  return current(Name, Object, Resource ? &Grown : nullptr, Others...);
}

cudaMemLocation locationOf(int Device) {
  return {Device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, Device};
}

/// CUDA 11's is the beginning of CUDA 12's.
constexpr size_t PropertiesSizeIn11 = offsetof(cudaDeviceProp, hostRegisterSupported);
static_assert(sizeof(cudaDeviceProp) == 1032 && PropertiesSizeIn11 == 728);

cudaError_t getProperties(void *Result, size_t Size, int Device) {
  cudaDeviceProp Whole{};
  cudaError_t Error = cudaGetDeviceProperties(Result ? &Whole : nullptr, Device);
  if (Error == cudaSuccess)
    std::memcpy(Result, &Whole, Size);
  return Error;
}

} // namespace

#undef cudaGetDeviceProperties

OLDER(cudaRuntimeGetVersion, int *Version) {
  cudaError_t Error = current("cudaRuntimeGetVersion", Version);
  if (Error == cudaSuccess)
    *Version = WASTE_CUDA_MAJOR == 11 ? 11080 : 12090;
  return Error;
}

OLDER(cudaGetDeviceProperties, void *Result, int Device) {
  return getProperties(Result, WASTE_CUDA_MAJOR == 11 ? PropertiesSizeIn11 : sizeof(cudaDeviceProp),
                       Device);
}
OLDER(cudaGetDeviceProperties_v2, void *Result, int Device) {
  return getProperties(Result, sizeof(cudaDeviceProp), Device);
}

OLDER(cudaPointerGetAttributes, void *Result, const void *Pointer) {
  return getPrefix<cudaPointerAttributes>("cudaPointerGetAttributes", Result,
                                          OldPointerAttributesSize, Pointer);
}

OLDER(cudaCreateTextureObject, void *Object, const void *Resource, const void *Texture,
      const void *View) {
  return createObject("cudaCreateTextureObject", Object, Resource, Texture, View);
}
OLDER(cudaCreateSurfaceObject, void *Object, const void *Resource) {
  return createObject("cudaCreateSurfaceObject", Object, Resource);
}
OLDER(cudaGetTextureObjectResourceDesc, void *Result, cudaTextureObject_t Object) {
  return getPrefix<cudaResourceDesc>("cudaGetTextureObjectResourceDesc", Result, OldResourceSize,
                                     Object);
}
OLDER(cudaGetSurfaceObjectResourceDesc, void *Result, cudaSurfaceObject_t Object) {
  return getPrefix<cudaResourceDesc>("cudaGetSurfaceObjectResourceDesc", Result, OldResourceSize,
                                     Object);
}

OLDER(cudaMemAdvise, const void *Pointer, size_t Size, int Advice, int Device) {
  return current("cudaMemAdvise", Pointer, Size, Advice, locationOf(Device));
}
RENAMED(cudaMemAdvise_v2, cudaMemAdvise)

// CUDA 13 added the data of edges to all of these.
OLDER(cudaGraphAddNode, void *Node, void *Graph, const void *After, size_t Count,
      void *Parameters) {
  return current("cudaGraphAddNode", Node, Graph, After, nullptr, Count, Parameters);
}
RENAMED(cudaGraphAddNode_v2, cudaGraphAddNode)

#define ON_EDGES(Name)                                                                             \
  OLDER(Name, void *Graph, const void *From, const void *To, size_t Count) {                       \
    return current(#Name, Graph, From, To, nullptr, Count);                                        \
  }                                                                                                \
  RENAMED(Name##_v2, Name)
ON_EDGES(cudaGraphGetEdges)
ON_EDGES(cudaGraphAddDependencies)
ON_EDGES(cudaGraphRemoveDependencies)

#define ON_NEIGHBOURS(Name)                                                                        \
  OLDER(Name, void *Node, void *Nodes, size_t *Count) {                                            \
    return current(#Name, Node, Nodes, nullptr, Count);                                            \
  }                                                                                                \
  RENAMED(Name##_v2, Name)
ON_NEIGHBOURS(cudaGraphNodeGetDependencies)
ON_NEIGHBOURS(cudaGraphNodeGetDependentNodes)

#define ON_STREAMS(Suffix)                                                                         \
  OLDER(cudaMemPrefetchAsync##Suffix, const void *Pointer, size_t Size, int Device,                \
        cudaStream_t Stream) {                                                                     \
    return current("cudaMemPrefetchAsync" #Suffix, Pointer, Size, locationOf(Device), 0U, Stream); \
  }                                                                                                \
  OLDER(cudaStreamGetCaptureInfo##Suffix, cudaStream_t Stream, void *Status, void *Id) {           \
    return current("cudaStreamGetCaptureInfo" #Suffix, Stream, Status, Id, nullptr, nullptr,       \
                   nullptr, nullptr);                                                              \
  }                                                                                                \
  OLDER(cudaStreamGetCaptureInfo_v2##Suffix, cudaStream_t Stream, void *Status, void *Id,          \
        void *Graph, void *After, size_t *Count) {                                                 \
    return current("cudaStreamGetCaptureInfo" #Suffix, Stream, Status, Id, Graph, After, nullptr,  \
                   Count);                                                                         \
  }                                                                                                \
  OLDER(cudaStreamUpdateCaptureDependencies##Suffix, cudaStream_t Stream, void *After,             \
        size_t Count, unsigned Flags) {                                                            \
    return current("cudaStreamUpdateCaptureDependencies" #Suffix, Stream, After, nullptr, Count,   \
                   Flags);                                                                         \
  }                                                                                                \
  OLDER(cudaMemcpyBatchAsync##Suffix, void *To, void *From, size_t *Sizes, size_t Count,           \
        void *Attributes, size_t *Indices, size_t AttributeCount, size_t *, cudaStream_t Stream) { \
    return current("cudaMemcpyBatchAsync" #Suffix, To, From, Sizes, Count, Attributes, Indices,    \
                   AttributeCount, Stream);                                                        \
  }                                                                                                \
  OLDER(cudaMemcpy3DBatchAsync##Suffix, size_t Count, void *Copies, size_t *, uint64_t Flags,      \
        cudaStream_t Stream) {                                                                     \
    return current("cudaMemcpy3DBatchAsync" #Suffix, Count, Copies, Flags, Stream);                \
  }                                                                                                \
  RENAMED(cudaMemPrefetchAsync_v2##Suffix, cudaMemPrefetchAsync##Suffix)                           \
  RENAMED(cudaStreamGetCaptureInfo_v3##Suffix, cudaStreamGetCaptureInfo##Suffix)                   \
  RENAMED(cudaStreamUpdateCaptureDependencies_v2##Suffix,                                          \
          cudaStreamUpdateCaptureDependencies##Suffix)
ON_STREAMS()
ON_STREAMS(_ptsz)

#endif

#if WASTE_CUDA_MAJOR < 12

OLDER(cudaFuncGetAttributes, void *Result, const void *Kernel) {
  constexpr size_t OldSize = 56;
  return getPrefix<cudaFuncAttributes>("cudaFuncGetAttributes", Result, OldSize, Kernel);
}

OLDER(cudaCreateTextureObject_v2, void *Object, const void *Resource, const void *Texture,
      const void *View) {
  return createObject("cudaCreateTextureObject", Object, Resource, Texture, View);
}

OLDER(cudaGraphInstantiate, void *Executable, void *Graph, void *, char *, size_t) {
  return current("cudaGraphInstantiate", Executable, Graph, uint64_t{0});
}

OLDER(cudaGraphExecUpdate, void *Executable, void *Graph, void **Culprit, int *Result) {
  struct {
    int Result;
    void *Culprit, *Source;
  } Outcome{};
  cudaError_t Error = current("cudaGraphExecUpdate", Executable, Graph, &Outcome);
  if (Culprit)
    *Culprit = Outcome.Culprit;
  if (Result)
    *Result = Outcome.Result;
  return Error;
}

#endif
