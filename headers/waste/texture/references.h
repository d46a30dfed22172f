// The texture and surface references that CUDA had until version 12.
//
// A reference is a managed variable that holds the object it is bound to. Newer programs use the
// names `texture` and `surface` for their own things, so the rewriter leads old ones here.
#ifndef WASTE_TEXTURE_REFERENCES_H
#define WASTE_TEXTURE_REFERENCES_H

#include "../../channel_descriptor.h"

namespace __waste {

template <class TTexel> constexpr cudaChannelFormatDesc referenceFormat() {
  using Known = Channels<TTexel>;
  return {Known::bits, Known::bits * (Known::count > 1), Known::bits * (Known::count > 2),
          Known::bits * (Known::count > 3), cudaChannelFormatKind(Known::kind)};
}

template <class TTexel, int TType = cudaTextureType1D,
          cudaTextureReadMode TRead = cudaReadModeElementType>
struct __attribute__((annotate("waste.managed"))) texture : textureReference {
  constexpr texture(int isNormalized = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
                    cudaTextureAddressMode address = cudaAddressModeClamp,
                    cudaChannelFormatDesc format = referenceFormat<TTexel>())
      : textureReference{isNormalized,
                         filter,
                         {address, address, address},
                         format,
                         0,
                         0,
                         cudaFilterModePoint,
                         0,
                         0,
                         0,
                         0,
                         TRead,
                         0} {}
};

template <class TTexel, int TType = cudaSurfaceType1D>
struct __attribute__((annotate("waste.managed"))) surface : surfaceReference {
  constexpr surface(cudaChannelFormatDesc format = referenceFormat<TTexel>())
      : surfaceReference{format, 0} {}
};

} // namespace __waste

inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                   const void *memory, const cudaChannelFormatDesc &format,
                                   size_t size = UINT_MAX) {
  return cudaBindTexture(offset, &reference, memory, &format, size);
}
inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                   const void *memory, size_t size = UINT_MAX) {
  return cudaBindTexture(offset, &reference, memory, &reference.channelDesc, size);
}
inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                     const void *memory, const cudaChannelFormatDesc &format,
                                     size_t width, size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, &reference, memory, &format, width, height, pitch);
}
inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                     const void *memory, size_t width, size_t height,
                                     size_t pitch) {
  return cudaBindTexture2D(offset, &reference, memory, &reference.channelDesc, width, height,
                           pitch);
}
inline cudaError_t cudaUnbindTexture(const textureReference &reference) {
  return cudaUnbindTexture(&reference);
}
inline cudaError_t cudaGetTextureAlignmentOffset(size_t *offset,
                                                 const textureReference &reference) {
  return cudaGetTextureAlignmentOffset(offset, &reference);
}

// An array has a format of its own, which these take if they are given none.
#define __WASTE_BIND_ARRAY(name, Reference, Array)                                                 \
  inline cudaError_t name(const Reference &reference, Array array) {                               \
    return name(&reference, array, nullptr);                                                       \
  }                                                                                                \
  inline cudaError_t name(const Reference &reference, Array array,                                 \
                          const cudaChannelFormatDesc &format) {                                   \
    return name(&reference, array, &format);                                                       \
  }
__WASTE_BIND_ARRAY(cudaBindTextureToArray, textureReference, cudaArray_const_t)
__WASTE_BIND_ARRAY(cudaBindTextureToMipmappedArray, textureReference, cudaMipmappedArray_const_t)
__WASTE_BIND_ARRAY(cudaBindSurfaceToArray, surfaceReference, cudaArray_const_t)
#undef __WASTE_BIND_ARRAY

#endif
