#include "devrt/core/texture/Fetch.h"

#include "devrt/memory/Allocation.h"

#include <cstring>

namespace waste::texture {
namespace {

struct CheckedMemory {
  static inline thread_local bool HasStrayed = false;

  template <class Word> static Word load(const char *Pointer) {
    const uint64_t Address = memory::addressOf(Pointer);
    const std::optional<memory::Region> Range = memory::findRegion(Address);
    Word Value = 0;
    if (Range && memory::contains(*Range, Address, sizeof Value))
      std::memcpy(&Value, Range->Memory + (Address - Range->Begin), sizeof Value);
    else
      HasStrayed = true;
    return Value;
  }
};

using Sampler = tex::Sampler<CheckedMemory, 4>;

template <tex::Geometry Shape> tex::Texel sample(const Sampler &From, const Fetch &Request) {
  if (Request.How == Fetch::Form::Plain)
    return From.sample<Shape>(Request.At, Request.Index);
  const int Level = Request.How == Fetch::Form::AtLevel
                        ? tex::toFixed(Request.Level, 64, tex::Whole)
                        : From.levelFor<Shape>(Request.At, Request.Across, Request.Down);
  return From.sampleLevel<Shape>(Request.At, Request.Index, Level);
}

tex::Texel dispatch(const Sampler &From, const Fetch &Request) {
  if (Request.How == Fetch::Form::Element)
    return From.element(Request.Index);
  if (Request.How == Fetch::Form::Gather)
    return From.gather(Request.At, Request.Index & 3);
  switch (Request.Shape) {
  case tex::Plane:
    return sample<tex::Plane>(From, Request);
  case tex::Lines:
    return sample<tex::Lines>(From, Request);
  case tex::Planes:
    return sample<tex::Planes>(From, Request);
  case tex::Volume:
    return sample<tex::Volume>(From, Request);
  case tex::Cube:
    return sample<tex::Cube>(From, Request);
  }
  __builtin_unreachable();
}

template <class Descriptor> const Descriptor *findDescriptor(uint64_t Object) {
  const std::optional<memory::Region> Range = memory::findRegion(Object);
  const bool IsOne =
      Range && Range->IsConstant && Range->Begin == Object && Range->Size == sizeof(Descriptor);
  return IsOne ? reinterpret_cast<const Descriptor *>(Range->Memory) : nullptr;
}

} // namespace

std::optional<tex::Texel> fetch(uint64_t Object, const Fetch &Request) {
  const tex::Texture *Descriptor = findTexture(Object);
  if (!Descriptor)
    return std::nullopt;
  CheckedMemory::HasStrayed = false;
  const tex::Texel Result = dispatch({*Descriptor, Descriptor->mode}, Request);
  return CheckedMemory::HasStrayed ? std::nullopt : std::optional(Result);
}

const tex::Texture *findTexture(uint64_t Object) { return findDescriptor<tex::Texture>(Object); }
const tex::Surface *findSurface(uint64_t Object) { return findDescriptor<tex::Surface>(Object); }

} // namespace waste::texture
