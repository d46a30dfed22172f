// CUDA arrays. An array is pitched device memory, and its handle is the address of that memory.
// Every function is safe from many threads at once.
#pragma once

#include "devrt/core/texture/Format.h"

#include <algorithm>
#include <vector>

namespace waste::texture {

struct Array {
  cudaChannelFormatDesc Described;
  Format Texel;
  cudaExtent Extent; ///< In texels, with 0 for an axis that it lacks. Layers count as depth.
  unsigned Flags;
  cudaArray_t Handle = nullptr;

  size_t rowSize() const { return Extent.width * Texel.texelSize(); }
  size_t rows() const { return std::max<size_t>(Extent.height, 1); }
  size_t slices() const { return std::max<size_t>(Extent.depth, 1); }
  /// The widest access to a surface is aligned in every row.
  size_t pitch() const { return (rowSize() + 15) / 16 * 16; }
  cudaPitchedPtr memory() const { return {Handle, pitch(), rowSize(), rows()}; }
  bool isVolume() const {
    return Extent.depth != 0 && (Flags & (cudaArrayLayered | cudaArrayCubemap)) == 0;
  }
};

cudaError_t createArray(cudaArray_t &Result, Array Wanted);
/// The number of levels is clamped to what the extent allows.
cudaError_t createMipmap(cudaMipmappedArray_t &Result, Array Finest, unsigned Levels);

std::optional<Array> findArray(cudaArray_const_t Handle);
/// Empty for a bad handle.
std::vector<Array> findLevels(cudaMipmappedArray_const_t Handle);

/// No work that uses the array may be queued. False for a bad handle.
bool destroyArray(cudaArray_t Handle);
bool destroyMipmap(cudaMipmappedArray_t Handle);
/// For those whose memory has ended with their context.
void forgetReleasedArrays();

/// Turns a copy that names arrays into one between pitched memory, measured in bytes.
cudaError_t resolveArrays(cudaMemcpy3DParms &Copy);

} // namespace waste::texture
