#include "devrt/memory/Describe.h"

#include "devrt/base/report/TextPrinter.h"
#include "devrt/base/report/Wording.h"
#include "devrt/memory/Memory.h"
#include "headers/waste/texture/descriptor.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

namespace waste::memory {
namespace {

/// An offset from a null pointer lands below this.
constexpr uint64_t NullReach = uint64_t{1} << 20;

/// A GPU packs allocations up to this size into shared pages, which stay mapped after a free. An
/// access within this distance of an allocation is likewise taken to land on a mapped page.
constexpr uint64_t GpuSlack = uint64_t{1} << 20;

std::string nounFor(const Allocation &Known) {
  switch (Known.From) {
  case Origin::Device:
    return "allocation";
  case Origin::Pool:
    return "pool allocation";
  case Origin::Array:
    return "array";
  case Origin::Descriptor:
    return "texture or surface object";
  case Origin::Imported:
    return "imported allocation";
  case Origin::Mapped:
    return "mapped range";
  case Origin::Variable:
    return Known.Range.IsConstant ? "constant" : "device variable";
  case Origin::Heap:
    return "block of the device heap";
  case Origin::Pinned:
    return "pinned allocation";
  case Origin::Registered:
    return "registered range";
  case Origin::Managed:
    return "managed allocation";
  case Origin::ManagedVariable:
    return "managed variable";
  case Origin::Shadow:
    return "host placeholder of device variable";
  }
  __builtin_unreachable();
}

/// Whether the number is spoken with a vowel first, as 8, 11, 80 and 18000 are.
bool takesAn(const std::string &Digits) {
  const bool LeadsWithTeen =
      Digits.size() % 3 == 2 && (Digits.starts_with("11") || Digits.starts_with("18"));
  return Digits.starts_with('8') || LeadsWithTeen;
}

std::string describeUnknown(uint64_t Address) {
  if (Address - __waste::tex::OutsideSurface < __waste::tex::FaultReach)
    return "outside a surface, whose x is in bytes, with cudaBoundaryModeTrap";
  if (Address - __waste::tex::Unbound < __waste::tex::FaultReach)
    return "through a texture or surface reference that is not bound";
  if (Address - __waste::tex::NotMulticast < __waste::tex::FaultReach)
    return "by 'multimem.ld_reduce' of memory that is not multicast";
  const std::string At = "at " + report::hex(Address);
  if (Address < NullReach)
    return At + ", through a null pointer";
  return At + (isHostMemory(Address) ? ", which is host memory" : ", which is in no allocation");
}

std::string nameOf(const Allocation &Known) {
  if (!Known.AllocatedAt)
    return Known.Name;
  // A kernel may stray a million times.
  static std::mutex Lock;
  static auto &Names = *new std::map<report::CallSite, std::string>;
  const report::Location Place = Known.AllocatedAt.locate();
  const std::lock_guard Guard(Lock);
  const auto [Entry, IsNew] = Names.try_emplace(Known.AllocatedAt);
  if (IsNew)
    Entry->second = pointerNameIn(report::readLine(Place).value_or(""));
  return Entry->second;
}

} // namespace

std::string pointerNameIn(std::string_view Line) {
  constexpr std::string_view Call = "alloc";
  auto FindCall = [&](size_t From) {
    auto Lower = [](unsigned char Letter) { return std::tolower(Letter); };
    return std::ranges::search(Line.substr(From), Call, {}, Lower).begin() - Line.begin();
  };
  const size_t Start = FindCall(0);
  const size_t Ampersand = Line.find('&', Start);
  const size_t Comma = Line.find(',', Start);
  if (Comma == Line.npos || Ampersand > Comma || std::cmp_not_equal(FindCall(Comma), Line.size()))
    return {};
  std::string Name(Line.substr(Ampersand + 1, Comma - Ampersand - 1));
  std::erase_if(Name, [](char Letter) { return Letter == ' ' || Letter == '(' || Letter == ')'; });
  return Name;
}

std::vector<report::Note> noteOrigin(uint64_t Address) {
  std::vector<report::Note> Notes;
  const std::optional<Allocation> Near = findNearest(Address);
  if (!Near)
    return Notes;
  if (auto Freed = report::noteAt(Near->FreedAt, "the memory is freed here"))
    Notes.push_back(std::move(*Freed));
  if (auto Made = report::noteAt(Near->AllocatedAt, Near->From == Origin::Registered
                                                        ? "the memory is registered here"
                                                        : "the memory is allocated here"))
    Notes.push_back(std::move(*Made));
  return Notes;
}

std::string describe(const Allocation &Known) {
  const std::string Size = std::to_string(Known.Range.Size);
  const std::string Phrase = Size + "-byte " + nounFor(Known);
  if (const std::string Name = nameOf(Known); !Name.empty())
    return (Known.IsFreed ? "the freed " : "the ") + Phrase + " '" + Name + "'";
  if (Known.IsFreed)
    return "a freed " + Phrase;
  return (takesAn(Size) ? "an " : "a ") + Phrase;
}

std::string describePlace(uint64_t Address) {
  const std::optional<Allocation> Near = findNearest(Address);
  return Near ? describePlace(Address, *Near) : describeUnknown(Address);
}

std::string describePlace(uint64_t Address, const Allocation &Near) {
  const Region &Range = Near.Range;
  if (Address < Range.Begin)
    return report::counted(Range.Begin - Address, "byte") + " before the start of " +
           describe(Near);
  const uint64_t Offset = Address - Range.Begin;
  if (Offset >= Range.Size)
    return report::counted(Offset - Range.Size, "byte") + " past the end of " + describe(Near);
  return "at offset " + std::to_string(Offset) + " of " + describe(Near);
}

std::string howToRelease(const memory::Allocation &Known) {
  switch (Known.From) {
  case Origin::Device:
  case Origin::Managed:
    return "cudaFree releases it";
  case Origin::Pool:
    return "cudaFreeAsync or cudaFree releases it";
  case Origin::Array:
    return "cudaFreeArray releases it";
  case Origin::Descriptor:
    return "cudaDestroyTextureObject or cudaDestroySurfaceObject releases it";
  case Origin::Imported:
    return "cudaIpcCloseMemHandle releases it";
  case Origin::Mapped:
    return "cuMemUnmap releases it";
  case Origin::Heap:
    return "free in a kernel releases it";
  case Origin::Pinned:
    return "cudaFreeHost releases it";
  case Origin::Registered:
    return "cudaHostUnregister releases it";
  default:
    return "a variable is never released";
  }
}

std::vector<report::Note> adviseOnHostAddress(uint64_t Address) {
  const std::optional<Allocation> Near = findNearest(Address);
  if (Near && Near->From == Origin::Shadow)
    return {
        {{},
         "host code gets the device address of '" + Near->Name + "' from cudaGetSymbolAddress"}};
  if (!Near && isHostMemory(Address))
    return {
        {{}, "the device can use memory from cudaMalloc, cudaMallocManaged and cudaMallocHost"}};
  return {};
}

Stray judgeStray(uint64_t Address, const Allocation &Near) {
  const Region &Range = Near.Range;
  const bool IsStale = Near.IsFreed && contains(Range, Address);
  const bool GpuFaults =
      distance(Range, Address) > GpuSlack || (Near.IsFreed && Range.Size > GpuSlack);
  return {IsStale ? report::Kind::UseAfterFree : report::Kind::OutOfBounds, {}, {}, GpuFaults};
}

Stray explainStray(uint64_t Address, uint64_t Size) {
  const std::optional<Allocation> Near = findNearest(Address);
  if (!Near || Near->From == Origin::Shadow)
    return {isHostMemory(Address) ? report::Kind::HostPointerOnDevice : report::Kind::OutOfBounds,
            describePlace(Address), adviseOnHostAddress(Address), /*GpuFaults=*/true};
  Stray Result = judgeStray(Address, *Near);
  Result.Where = describePlace(Address, *Near);
  Result.Notes = noteOrigin(Address);
  const Region &Range = Near->Range;
  if (!Near->IsFreed && contains(Range, Address) && !contains(Range, Address, Size))
    Result.Where += ", running " +
                    report::counted(Address + Size - Range.Begin - Range.Size, "byte") +
                    " past its end";
  return Result;
}

} // namespace waste::memory
