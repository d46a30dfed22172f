#include "devrt/core/texture/Array.h"

#include "devrt/base/report/HostFinding.h"
#include "devrt/core/device/Current.h"
#include "devrt/core/device/Properties.h"
#include "devrt/core/texture/Records.h"

#include <bit>
#include <span>

namespace waste::texture {
namespace {

using memory::addressOf;
using memory::Origin;

using Arrays = Records<Array, Origin::Array>;
/// A mipmapped array is known by the address of its finest level.
using Mipmaps = Records<std::vector<Array>, Origin::Array>;

bool isWithin(std::initializer_list<size_t> Sizes, std::span<const int> Limits) {
  return std::ranges::equal(Sizes, Limits, [](size_t Size, size_t Limit) { return Size <= Limit; });
}

bool hasValidShape(const Array &Wanted) {
  const cudaDeviceProp &Limit = device::properties();
  const auto [Width, Height, Depth] = Wanted.Extent;
  const bool IsCube = Width == Height && Depth != 0 && Depth % 6 == 0;
  if (Width == 0)
    return false;
  switch (Wanted.Flags & ~(cudaArraySurfaceLoadStore | cudaArrayColorAttachment)) {
  case cudaArrayDefault:
    if (Height == 0)
      return Depth == 0 && isWithin({Width}, {&Limit.maxTexture1D, 1});
    return Depth == 0 ? isWithin({Width, Height}, Limit.maxTexture2D)
                      : isWithin({Width, Height, Depth}, Limit.maxTexture3D) ||
                            isWithin({Width, Height, Depth}, Limit.maxTexture3DAlt);
  case cudaArrayTextureGather:
    return Height != 0 && Depth == 0 && isWithin({Width, Height}, Limit.maxTexture2DGather);
  case cudaArrayLayered:
    return Depth != 0 &&
           (Height == 0 ? isWithin({Width, Depth}, Limit.maxTexture1DLayered)
                        : isWithin({Width, Height, Depth}, Limit.maxTexture2DLayered));
  case cudaArrayCubemap:
    return IsCube && Depth == 6 && isWithin({Width}, {&Limit.maxTextureCubemap, 1});
  case cudaArrayCubemap | cudaArrayLayered:
    return IsCube && isWithin({Width, Depth / 6}, Limit.maxTextureCubemapLayered);
  default:
    return false;
  }
}

size_t halved(size_t Size) { return Size > 1 ? Size / 2 : Size; }

std::string describeBox(size_t Width, size_t Height, size_t Depth) {
  return std::to_string(Width) + " x " + std::to_string(Height) + " x " + std::to_string(Depth);
}

bool fits(size_t Offset, size_t Length, size_t Room) {
  return Offset <= Room && Length <= Room - Offset;
}

bool checkHolds(const Array &Whole, cudaPos At, cudaExtent Box) {
  if (fits(At.x, Box.width, Whole.Extent.width) && fits(At.y, Box.height, Whole.rows()) &&
      fits(At.z, Box.depth, Whole.slices()))
    return true;
  report::submitFromHost(
      report::Kind::BadCopy,
      "a copy of " + describeBox(Box.width, Box.height, Box.depth) + " elements at (" +
          std::to_string(At.x) + "," + std::to_string(At.y) + "," + std::to_string(At.z) +
          ") does not fit in an array of " +
          describeBox(Whole.Extent.width, Whole.rows(), Whole.slices()),
      {{{}, "when a 3D copy names an array, its width is in elements, not bytes"}});
  return false;
}

} // namespace

cudaError_t createArray(cudaArray_t &Result, Array Wanted) {
  if (!hasValidShape(Wanted))
    return cudaErrorInvalidValue;
  const uint64_t Size = Wanted.pitch() * Wanted.rows() * Wanted.slices();
  const uint64_t Address = memory::allocate(
      {.Range = {0, Size, nullptr, false}, .From = Origin::Array, .OwnedBy = &device::context()});
  if (Address == 0)
    return cudaErrorMemoryAllocation;
  Result = Wanted.Handle = static_cast<cudaArray_t>(memory::pointerTo(Address));
  Arrays::add(Address, Wanted);
  return cudaSuccess;
}

cudaError_t createMipmap(cudaMipmappedArray_t &Result, Array Finest, unsigned Levels) {
  const auto [Width, Height, Depth] = Finest.Extent;
  const unsigned Most = std::bit_width(Width | Height | (Finest.isVolume() ? Depth : 1) | 1);
  std::vector<Array> Made;
  for (Array Next = Finest; Made.size() < std::clamp(Levels, 1U, Most);) {
    if (const cudaError_t Error = createArray(Next.Handle, Next)) {
      for (const Array &Level : Made)
        destroyArray(Level.Handle);
      return Error;
    }
    Made.push_back(Next);
    Next.Extent = {halved(Next.Extent.width), halved(Next.Extent.height),
                   Next.isVolume() ? halved(Next.Extent.depth) : Depth};
  }
  Result = reinterpret_cast<cudaMipmappedArray_t>(Made.front().Handle);
  Mipmaps::add(addressOf(Result), std::move(Made));
  return cudaSuccess;
}

std::optional<Array> findArray(cudaArray_const_t Handle) { return Arrays::find(addressOf(Handle)); }

std::vector<Array> findLevels(cudaMipmappedArray_const_t Handle) {
  return Mipmaps::find(addressOf(Handle)).value_or(std::vector<Array>());
}

bool destroyArray(cudaArray_t Handle) { return Arrays::remove(addressOf(Handle)); }

bool destroyMipmap(cudaMipmappedArray_t Handle) {
  const std::vector<Array> Levels = findLevels(Handle);
  const bool WasLive = Mipmaps::remove(addressOf(Handle));
  for (const Array &Level : Levels)
    destroyArray(Level.Handle);
  return WasLive;
}

void forgetReleasedArrays() {
  Arrays::forgetReleased();
  Mipmaps::forgetReleased();
}

cudaError_t resolveArrays(cudaMemcpy3DParms &Copy) {
  size_t TexelSize = 0;
  for (auto [Handle, At, Memory] : {std::tie(Copy.srcArray, Copy.srcPos, Copy.srcPtr),
                                    std::tie(Copy.dstArray, Copy.dstPos, Copy.dstPtr)}) {
    if (!Handle)
      continue;
    const std::optional<Array> Side = findArray(Handle);
    if (!Side)
      return cudaErrorInvalidResourceHandle;
    if (Memory.ptr || (TexelSize != 0 && TexelSize != Side->Texel.texelSize()) ||
        !checkHolds(*Side, At, Copy.extent))
      return cudaErrorInvalidValue;
    TexelSize = Side->Texel.texelSize();
    Memory = Side->memory();
    Handle = nullptr;
  }
  if (TexelSize == 0)
    return cudaSuccess;
  // As on a GPU, the position in the other side's memory counts the array's elements too.
  for (size_t *InTexels : {&Copy.srcPos.x, &Copy.dstPos.x, &Copy.extent.width})
    *InTexels *= TexelSize;
  const bool Fits = fits(Copy.srcPos.x, Copy.extent.width, Copy.srcPtr.pitch) &&
                    fits(Copy.dstPos.x, Copy.extent.width, Copy.dstPtr.pitch);
  if (!Fits)
    report::submitFromHost(report::Kind::BadCopy, "a row of " + std::to_string(Copy.extent.width) +
                                                      " bytes does not fit in its memory's pitch");
  return Fits ? cudaSuccess : cudaErrorInvalidValue;
}

} // namespace waste::texture
