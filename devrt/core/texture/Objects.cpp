// Checks what a program asks of a texture or a surface, and writes the descriptor for its kernels.
#include "devrt/core/texture/Objects.h"

#include "devrt/core/device/Properties.h"
#include "devrt/core/stream/Scheduler.h"
#include "devrt/core/texture/Array.h"
#include "devrt/core/texture/Records.h"
#include "devrt/observers/check/Contents.h"
#include "headers/waste/texture/filter.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

namespace waste::texture {
namespace {

namespace tex = __waste::tex;
using memory::addressOf;
using Number = Format::Number;
using Objects = Records<Object, memory::Origin::Descriptor>;

/// The texels of a resource.
struct Source {
  Format Texel{};
  std::vector<tex::Image> Levels;
  unsigned Flags = 0;
  cudaExtent Extent{}; ///< Of an array's coarsest level.
};

tex::Image imageOf(void *Texels, size_t Width, size_t Height, size_t Depth, size_t Pitch) {
  return {static_cast<char *>(Texels), static_cast<int>(Width), static_cast<int>(Height),
          static_cast<int>(Depth), static_cast<unsigned>(Pitch)};
}

cudaError_t useArrays(Source &Result, const std::vector<Array> &Levels) {
  for (const Array &Level : Levels) {
    Result.Texel = Level.Texel;
    Result.Flags = Level.Flags;
    Result.Extent = Level.Extent;
    Result.Levels.push_back(
        imageOf(Level.Handle, Level.Extent.width, Level.rows(), Level.slices(), Level.pitch()));
  }
  return Levels.empty() ? cudaErrorInvalidResourceHandle : cudaSuccess;
}

/// A GPU checks no size against the allocation, so only a fetch shows one that is too large.
cudaError_t useMemory(Source &Result, const cudaResourceDesc &Resource) {
  const auto &Line = Resource.res.linear;
  const auto &Plane = Resource.res.pitch2D;
  const bool IsLine = Resource.resType == cudaResourceTypeLinear;
  const std::optional<Format> Texel = formatOf(IsLine ? Line.desc : Plane.desc);
  if (!Texel)
    return cudaErrorInvalidChannelDescriptor;
  Result.Texel = *Texel;
  const cudaDeviceProp &Limit = device::properties();
  void *const Memory = IsLine ? Line.devPtr : Plane.devPtr;
  if (addressOf(Memory) % Limit.textureAlignment != 0 || !memory::findRegion(addressOf(Memory)))
    return cudaErrorInvalidValue;
  if (IsLine) {
    const size_t Width = std::max<size_t>(Line.sizeInBytes / Texel->texelSize(), 1);
    Result.Levels = {imageOf(Memory, Width, 1, 1, 0)};
    return Width <= MaxLinearWidth ? cudaSuccess : cudaErrorInvalidValue;
  }
  // A GPU keeps each size less one, so 0 wraps round to the most.
  const auto [MostWide, MostHigh, MostPitch] = Limit.maxTexture2DLinear;
  Result.Levels = {imageOf(Memory, Plane.width != 0 ? Plane.width : MostWide,
                           Plane.height != 0 ? Plane.height : MostHigh, 1, Plane.pitchInBytes)};
  const bool Fits = std::cmp_less_equal(Plane.width, MostWide) &&
                    std::cmp_less_equal(Plane.height, MostHigh) &&
                    std::cmp_less_equal(Plane.pitchInBytes, MostPitch);
  return Fits && Plane.pitchInBytes % Limit.texturePitchAlignment == 0 ? cudaSuccess
                                                                       : cudaErrorInvalidValue;
}

cudaError_t useResource(Source &Result, const cudaResourceDesc &Resource) {
  switch (Resource.resType) {
  case cudaResourceTypeArray: {
    const std::optional<Array> Only = findArray(Resource.res.array.array);
    return Only ? useArrays(Result, {*Only}) : cudaErrorInvalidResourceHandle;
  }
  case cudaResourceTypeMipmappedArray:
    return useArrays(Result, findLevels(Resource.res.mipmap.mipmap));
  case cudaResourceTypeLinear:
  case cudaResourceTypePitch2D:
    return useMemory(Result, Resource);
  default:
    return cudaErrorInvalidValue;
  }
}

/// False if the view does not suit the array.
bool narrowTo(Source &Whole, const cudaResourceViewDesc &View) {
  const std::optional<Format> Texel = formatOf(View.format);
  const tex::Image Finest = Whole.Levels.front();
  if (!Texel || Texel->texelSize() != Whole.Texel.texelSize() ||
      std::cmp_not_equal(View.width, Finest.width) ||
      View.firstMipmapLevel > View.lastMipmapLevel || View.lastMipmapLevel >= Whole.Levels.size())
    return false;
  Whole.Texel = *Texel;
  Whole.Levels.resize(View.lastMipmapLevel + 1);
  Whole.Levels.erase(Whole.Levels.begin(), Whole.Levels.begin() + View.firstMipmapLevel);
  if ((Whole.Flags & cudaArrayLayered) == 0)
    return true;
  if (View.firstLayer > View.lastLayer || std::cmp_greater_equal(View.lastLayer, Finest.depth))
    return false;
  for (tex::Image &Level : Whole.Levels) {
    Level.texels += size_t{View.firstLayer} * Level.height * Level.pitch;
    Level.depth = View.lastLayer - View.firstLayer + 1;
  }
  return true;
}

cudaError_t checkSampling(const cudaTextureDesc &Sampling, Format Texel) {
  const unsigned Modes =
      Sampling.addressMode[0] | Sampling.addressMode[1] | Sampling.addressMode[2];
  const unsigned Switches =
      unsigned{Sampling.filterMode} | Sampling.mipmapFilterMode | Sampling.readMode;
  if (Modes > cudaAddressModeBorder || Switches > 1)
    return cudaErrorInvalidValue;
  const bool AsUnits = Sampling.readMode == cudaReadModeNormalizedFloat;
  if (AsUnits ? Texel.Kind == Number::Float || Texel.ChannelSize == 4 : Texel.IsAlwaysUnit)
    return cudaErrorInvalidNormSetting;
  if (Sampling.filterMode == cudaFilterModeLinear && !AsUnits && Texel.Kind != Number::Float)
    return cudaErrorInvalidFilterSetting;
  return cudaSuccess;
}

tex::Encoding encodingOf(Format Texel, bool AsFloats) {
  if (Texel.Kind == Number::Float)
    return Texel.ChannelSize == 2 ? tex::Half : tex::Single;
  if (AsFloats && Texel.ChannelSize < 4)
    return Texel.Kind == Number::Signed ? tex::SignedUnit : tex::UnsignedUnit;
  return Texel.Kind == Number::Signed ? tex::Signed : tex::Unsigned;
}

/// Rounds toward zero.
unsigned halfOf(float Value) {
  const unsigned Bits = tex::truncatedHalf(tex::smaller(std::abs(Value), 65536.0F));
  return std::isnan(Value) ? 0x7fff : Bits | (std::signbit(Value) ? 0x8000 : 0);
}

/// A GPU holds a border's color in the texture's format. Leaves in Color what that keeps of it.
unsigned encodeBorder(float &Color, tex::Mode Mode) {
  const int Spare = 32 - (8 << Mode.channelLog2);
  switch (Mode.encoding) {
  case tex::Half:
    return halfOf(Color);
  case tex::UnsignedUnit:
  case tex::SignedUnit: {
    const bool IsSigned = Mode.encoding == tex::SignedUnit;
    Color = tex::clampedUnit(Color, IsSigned);
    return tex::integerOfUnit(Color, ~0U >> Spare >> IsSigned);
  }
  case tex::Signed:
    return static_cast<int>(tex::bitsOf(Color) << Spare) >> Spare;
  default:
    return tex::bitsOf(Color) << Spare >> Spare;
  }
}

double exactLinearOf(unsigned Byte) {
  const double Encoded = Byte / 255.0;
  return Encoded <= 0.04045 ? Encoded / 12.92 : std::pow((Encoded + 0.055) / 1.055, 2.4);
}

/// In a GPU's table of sRGB values, each eight entries have 8 bits and share an exponent.
float linearOfGamma(unsigned Byte) {
  const double Step = std::exp2(std::max(std::logb(exactLinearOf(Byte | 7)) - 7, -14.0));
  return std::round(exactLinearOf(Byte) / Step) * Step;
}

tex::Mode modeFor(const Source &From, const cudaTextureDesc &Sampling, bool AsFloats) {
  tex::Mode Mode{};
  Mode.channels = From.Texel.Channels;
  Mode.channelLog2 = std::countr_zero(From.Texel.ChannelSize);
  Mode.texelLog2 = std::countr_zero(From.Texel.texelSize());
  Mode.encoding = encodingOf(From.Texel, AsFloats);
  Mode.gamma = Sampling.sRGB != 0 && Mode.encoding == tex::UnsignedUnit && Mode.channelLog2 == 0;
  const bool MayRepeat = Sampling.normalizedCoords != 0 || (From.Flags & cudaArrayCubemap) != 0;
  Mode.scaled = MayRepeat || From.Levels.size() > 1;
  const bool CanBlend = Mode.encoding > tex::Signed;
  Mode.filters = CanBlend && Sampling.filterMode == cudaFilterModeLinear;
  Mode.blendsLevels = CanBlend && Sampling.mipmapFilterMode == cudaFilterModeLinear;
  Mode.addressing = tex::addressingOf(Sampling.addressMode, MayRepeat);
  return Mode;
}

/// The axis after the last one counts the layers.
tex::Size sizeOf(const tex::Image &Level, const Source &From) {
  if (From.Extent.depth == 0)
    return {Level.width, Level.pitch != 0 ? Level.height : 0, 0};
  if (From.Extent.height == 0)
    return {Level.width, Level.depth, 0};
  constexpr int Faces = 6;
  const int Cubes = (From.Flags & cudaArrayLayered) != 0 ? Level.depth / Faces : 0;
  return {Level.width, Level.height, (From.Flags & cudaArrayCubemap) != 0 ? Cubes : Level.depth};
}

void addLevels(tex::Texture &To, const Source &From, const cudaTextureDesc &Sampling) {
  auto Fixed = [](float Level) { return tex::toFixed(Level, 64, tex::Whole); };
  const int Coarsest = (From.Levels.size() - 1) * tex::Whole;
  std::ranges::copy(From.Levels, To.levels);
  std::ranges::transform(From.Levels, To.sizes,
                         [&](const tex::Image &Level) { return sizeOf(Level, From); });
  To.levelBias = Fixed(Sampling.mipmapLevelBias);
  To.firstLevel = std::clamp(Fixed(Sampling.minMipmapLevelClamp), 0, Coarsest);
  To.lastLevel = std::clamp(Fixed(Sampling.maxMipmapLevelClamp), To.firstLevel, Coarsest);
  const int Base = std::clamp(To.levelBias, To.firstLevel, To.lastLevel);
  To.base = To.levels[(Base + tex::Whole / 2) / tex::Whole];
}

/// A fetch reads whole words, so the end of a row's last word must not count as uninitialized.
void excusePadding(const Source &From) {
  for (const tex::Image &Level : From.Levels) {
    const uint64_t RowSize = uint64_t{From.Texel.texelSize()} * Level.width;
    if (RowSize % 4 != 0 && RowSize < Level.pitch)
      for (int Row = 0; Row < Level.height * Level.depth; ++Row)
        check::noteWrite(addressOf(Level.texels) + uint64_t{Level.pitch} * Row + RowSize,
                         -RowSize % 4);
  }
}

class DescriptorRelease final : public stream::Operation {
public:
  explicit DescriptorRelease(uint64_t Handle) : Operation(Nature::Instant), Handle(Handle) {}

  Result run() override {
    memory::release(Handle, memory::Origin::Descriptor);
    return {};
  }

private:
  const uint64_t Handle;
};

template <class Descriptor>
cudaError_t publish(unsigned long long &Result, const Descriptor &Contents, const Object &Record) {
  Result = memory::allocate({.Range = {0, sizeof Contents, nullptr, true},
                             .From = memory::Origin::Descriptor,
                             .OwnedBy = &device::context()});
  if (Result == 0)
    return cudaErrorMemoryAllocation;
  std::memcpy(memory::findRegion(Result)->Memory, &Contents, sizeof Contents);
  check::noteWrite(Result, sizeof Contents);
  Objects::add(Result, Record);
  return cudaSuccess;
}

} // namespace

cudaError_t createTexture(cudaTextureObject_t &Result, Object Wanted) {
  cudaTextureDesc &Sampling = Wanted.Sampling;
  Source From;
  if (const cudaError_t Error = useResource(From, Wanted.Resource))
    return Error;
  if (const cudaError_t Error = checkSampling(Sampling, From.Texel))
    return Error;
  // Whether a fetch gives floats is settled before a view changes the format.
  const bool AsFloats =
      From.Texel.Kind == Number::Float || Sampling.readMode == cudaReadModeNormalizedFloat;
  const bool HasView = Wanted.View.format != cudaResViewFormatNone &&
                       Wanted.Resource.resType <= cudaResourceTypeMipmappedArray;
  if (HasView && !narrowTo(From, Wanted.View))
    return cudaErrorInvalidValue;

  excusePadding(From);
  tex::Texture Descriptor{};
  Descriptor.mode = modeFor(From, Sampling, AsFloats);
  addLevels(Descriptor, From, Sampling);
  for (unsigned Channel = 0; Channel < 4; ++Channel)
    Descriptor.border[Channel] = encodeBorder(Sampling.borderColor[Channel], Descriptor.mode);
  for (unsigned Byte = 0; Descriptor.mode.gamma && Byte < 256; ++Byte)
    Descriptor.linearOfGamma[Byte] = tex::bitsOf(linearOfGamma(Byte));
  return publish(Result, Descriptor, Wanted);
}

cudaError_t createSurface(cudaSurfaceObject_t &Result, const cudaResourceDesc &Resource) {
  Source From;
  if (const cudaError_t Error = useResource(From, Resource))
    return Error;
  if (Resource.resType != cudaResourceTypeArray)
    return cudaErrorInvalidValue;
  const tex::Image &Whole = From.Levels.front();
  tex::Surface Descriptor{Whole, modeFor(From, {}, From.Texel.IsAlwaysUnit), sizeOf(Whole, From)};
  // Unlike a texture, a line has no height, and the faces of a cube count as layers.
  if (From.Extent.height + From.Extent.depth == 0)
    Descriptor.size.height = 0;
  if ((From.Flags & cudaArrayCubemap) != 0)
    Descriptor.size.depth = Whole.depth;
  Descriptor.image.width *= From.Texel.texelSize();
  return publish(Result, Descriptor, {Resource});
}

std::optional<Object> findObject(uint64_t Handle) { return Objects::find(Handle); }

void destroyUnusedObject(uint64_t Handle) { Objects::remove(Handle); }

void destroyObject(uint64_t Handle) {
  const std::optional<memory::Allocation> Live = memory::findAllocation(Handle);
  if (Objects::forget(Handle) && Live)
    stream::Scheduler::get().afterQueuedWork(Live->Device,
                                             std::make_shared<DescriptorRelease>(Handle));
}

void forgetReleasedObjects() { Objects::forgetReleased(); }

} // namespace waste::texture
