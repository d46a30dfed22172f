// Arrays, textures and surfaces, whose descriptions differ between the two APIs.
#include "devrt/api/driver/Implementations.h"

#include "devrt/core/texture/Array.h"

#include <algorithm>

namespace waste::driver {
namespace {

struct ChannelType {
  CUarray_format Format;
  cudaChannelFormatKind Kind;
  int Bits;
};

constexpr ChannelType ChannelTypes[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
    {CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
    {CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
    {CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
    {CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
    {CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
    {CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
    {CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32},
};

/// For a format that we lack, a description that the runtime API refuses.
cudaChannelFormatDesc toChannels(CUarray_format Format, unsigned Count) {
  const ChannelType *Type = std::ranges::find(ChannelTypes, Format, &ChannelType::Format);
  if (Type == std::end(ChannelTypes) || Count > 4)
    return {0, 0, 0, 0, cudaChannelFormatKindNone};
  const auto Bits = [&](unsigned Index) { return Index < Count ? Type->Bits : 0; };
  return {Bits(0), Bits(1), Bits(2), Bits(3), Type->Kind};
}

void fromChannels(const cudaChannelFormatDesc &Channels, CUarray_format &Format, unsigned &Count) {
  for (const ChannelType &Each : ChannelTypes)
    if (Each.Kind == Channels.f && Each.Bits == Channels.x)
      Format = Each.Format;
  Count = 1 + (Channels.y != 0) + (Channels.z != 0) + (Channels.w != 0);
}

cudaResourceDesc toRuntime(const CUDA_RESOURCE_DESC &Given) {
  cudaResourceDesc Result{};
  Result.resType = static_cast<cudaResourceType>(Given.resType);
  if (const auto &Own = Given.res.linear; Given.resType == CU_RESOURCE_TYPE_LINEAR)
    Result.res.linear = {reinterpret_cast<void *>(Own.devPtr),
                         toChannels(Own.format, Own.numChannels), Own.sizeInBytes};
  else if (const auto &Rows = Given.res.pitch2D; Given.resType == CU_RESOURCE_TYPE_PITCH2D)
    Result.res.pitch2D = {reinterpret_cast<void *>(Rows.devPtr),
                          toChannels(Rows.format, Rows.numChannels), Rows.width, Rows.height,
                          Rows.pitchInBytes};
  else
    Result.res.array.array = reinterpret_cast<cudaArray_t>(Given.res.array.hArray);
  return Result;
}

CUDA_RESOURCE_DESC toDriver(const cudaResourceDesc &Given) {
  CUDA_RESOURCE_DESC Result{};
  Result.resType = static_cast<CUresourcetype>(Given.resType);
  if (auto &Own = Result.res.linear; Given.resType == cudaResourceTypeLinear) {
    Own = {reinterpret_cast<CUdeviceptr>(Given.res.linear.devPtr),
           {},
           0,
           Given.res.linear.sizeInBytes};
    fromChannels(Given.res.linear.desc, Own.format, Own.numChannels);
  } else if (auto &Rows = Result.res.pitch2D; Given.resType == cudaResourceTypePitch2D) {
    const auto &From = Given.res.pitch2D;
    Rows = {reinterpret_cast<CUdeviceptr>(From.devPtr),
            {},
            0,
            From.width,
            From.height,
            From.pitchInBytes};
    fromChannels(From.desc, Rows.format, Rows.numChannels);
  } else {
    Result.res.array.hArray = reinterpret_cast<CUarray>(Given.res.array.array);
  }
  return Result;
}

/// Only integers of 8 and 16 bits can be read as fractions of their range.
bool hasShortIntegers(const cudaResourceDesc &Resource) {
  cudaChannelFormatDesc Channels{};
  cudaArray_t Array = Resource.res.array.array;
  if (Resource.resType == cudaResourceTypeMipmappedArray)
    api::getMipmappedArrayLevel(&Array, Resource.res.mipmap.mipmap, 0);
  if (Resource.resType == cudaResourceTypeLinear || Resource.resType == cudaResourceTypePitch2D)
    Channels = Resource.res.linear.desc;
  else
    api::getChannelDesc(&Channels, Array);
  return Channels.f != cudaChannelFormatKindFloat && Channels.x <= 16;
}

} // namespace

cudaError_t createArray(cudaArray_t *Array, const CUDA_ARRAY_DESCRIPTOR *Shape) {
  if (!Shape)
    return cudaErrorInvalidValue;
  const CUDA_ARRAY3D_DESCRIPTOR Whole{Shape->Width,  Shape->Height,      0,
                                      Shape->Format, Shape->NumChannels, 0};
  return createArray3D(Array, &Whole);
}

cudaError_t createArray3D(cudaArray_t *Array, const CUDA_ARRAY3D_DESCRIPTOR *Shape) {
  if (!Shape)
    return cudaErrorInvalidValue;
  const cudaChannelFormatDesc Channels = toChannels(Shape->Format, Shape->NumChannels);
  return api::malloc3DArray(Array, &Channels, {Shape->Width, Shape->Height, Shape->Depth},
                            Shape->Flags);
}

cudaError_t createMipmap(cudaMipmappedArray_t *Mipmap, const CUDA_ARRAY3D_DESCRIPTOR *Shape,
                         unsigned Levels) {
  if (!Shape)
    return cudaErrorInvalidValue;
  const cudaChannelFormatDesc Channels = toChannels(Shape->Format, Shape->NumChannels);
  return api::mallocMipmappedArray(Mipmap, &Channels, {Shape->Width, Shape->Height, Shape->Depth},
                                   Levels, Shape->Flags);
}

cudaError_t describeArray3D(CUDA_ARRAY3D_DESCRIPTOR *Shape, cudaArray_t Array) {
  const std::optional<texture::Array> Own = texture::findArray(Array);
  if (!Own)
    return cudaErrorInvalidResourceHandle;
  CUDA_ARRAY3D_DESCRIPTOR Whole{Own->Extent.width, Own->Extent.height, Own->Extent.depth, {}, 0,
                                Own->Flags};
  fromChannels(Own->Described, Whole.Format, Whole.NumChannels);
  return give(Shape, Whole);
}

cudaError_t describeArray(CUDA_ARRAY_DESCRIPTOR *Shape, cudaArray_t Array) {
  CUDA_ARRAY3D_DESCRIPTOR Whole{};
  const cudaError_t Error = describeArray3D(&Whole, Array);
  return Error != cudaSuccess ? Error
                              : give(Shape, CUDA_ARRAY_DESCRIPTOR{Whole.Width, Whole.Height,
                                                                  Whole.Format, Whole.NumChannels});
}

cudaError_t createTexture(cudaTextureObject_t *Object, const CUDA_RESOURCE_DESC *Given,
                          const CUDA_TEXTURE_DESC *Wanted, const cudaResourceViewDesc *View) {
  if (!Given || !Wanted)
    return cudaErrorInvalidValue;
  const cudaResourceDesc Resource = toRuntime(*Given);
  const auto Has = [&](unsigned Flag) { return static_cast<int>((Wanted->flags & Flag) != 0); };
  const auto Mode = [&](int Axis) {
    return static_cast<cudaTextureAddressMode>(Wanted->addressMode[Axis]);
  };
  const float *Border = Wanted->borderColor;
  const cudaTextureDesc Sampling{{Mode(0), Mode(1), Mode(2)},
                                 static_cast<cudaTextureFilterMode>(Wanted->filterMode),
                                 Has(CU_TRSF_READ_AS_INTEGER) == 0 && hasShortIntegers(Resource)
                                     ? cudaReadModeNormalizedFloat
                                     : cudaReadModeElementType,
                                 Has(CU_TRSF_SRGB),
                                 {Border[0], Border[1], Border[2], Border[3]},
                                 Has(CU_TRSF_NORMALIZED_COORDINATES),
                                 Wanted->maxAnisotropy,
                                 static_cast<cudaTextureFilterMode>(Wanted->mipmapFilterMode),
                                 Wanted->mipmapLevelBias,
                                 Wanted->minMipmapLevelClamp,
                                 Wanted->maxMipmapLevelClamp,
                                 Has(CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
                                 Has(CU_TRSF_SEAMLESS_CUBEMAP)};
  return api::createTextureObject(Object, &Resource, &Sampling, View);
}

cudaError_t samplingOfTexture(CUDA_TEXTURE_DESC *Result, cudaTextureObject_t Object) {
  cudaTextureDesc Own{};
  if (const cudaError_t Error = api::getTextureObjectTextureDesc(&Own, Object))
    return Error;
  const auto Flag = [](int IsSet, unsigned Value) { return IsSet != 0 ? Value : 0; };
  const auto Mode = [&](int Axis) { return static_cast<CUaddress_mode>(Own.addressMode[Axis]); };
  const float *Border = Own.borderColor;
  return give(Result, CUDA_TEXTURE_DESC{
                          {Mode(0), Mode(1), Mode(2)},
                          static_cast<CUfilter_mode>(Own.filterMode),
                          Flag(Own.readMode == cudaReadModeElementType, CU_TRSF_READ_AS_INTEGER) |
                              Flag(Own.sRGB, CU_TRSF_SRGB) |
                              Flag(Own.normalizedCoords, CU_TRSF_NORMALIZED_COORDINATES) |
                              Flag(Own.disableTrilinearOptimization,
                                   CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION) |
                              Flag(Own.seamlessCubemap, CU_TRSF_SEAMLESS_CUBEMAP),
                          Own.maxAnisotropy,
                          static_cast<CUfilter_mode>(Own.mipmapFilterMode),
                          Own.mipmapLevelBias,
                          Own.minMipmapLevelClamp,
                          Own.maxMipmapLevelClamp,
                          {Border[0], Border[1], Border[2], Border[3]},
                          {}});
}

cudaError_t resourceOfTexture(CUDA_RESOURCE_DESC *Result, cudaTextureObject_t Object) {
  cudaResourceDesc Own{};
  const cudaError_t Error = api::getTextureObjectResourceDesc(&Own, Object);
  return Error != cudaSuccess ? Error : give(Result, toDriver(Own));
}

cudaError_t createSurface(cudaSurfaceObject_t *Object, const CUDA_RESOURCE_DESC *Given) {
  if (!Given)
    return cudaErrorInvalidValue;
  const cudaResourceDesc Resource = toRuntime(*Given);
  return api::createSurfaceObject(Object, &Resource);
}

cudaError_t resourceOfSurface(CUDA_RESOURCE_DESC *Result, cudaSurfaceObject_t Object) {
  cudaResourceDesc Own{};
  const cudaError_t Error = api::getSurfaceObjectResourceDesc(&Own, Object);
  return Error != cudaSuccess ? Error : give(Result, toDriver(Own));
}

} // namespace waste::driver
