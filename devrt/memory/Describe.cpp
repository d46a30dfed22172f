#include "devrt/memory/Describe.h"

#include "devrt/memory/Memory.h"
#include "devrt/report/Wording.h"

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
  const std::string At = "at " + report::hex(Address);
  if (Address < NullReach)
    return At + ", through a null pointer";
  return At + (isHostMemory(Address) ? ", which is host memory" : ", which is in no allocation");
}

} // namespace

std::string describe(const Allocation &Known) {
  const std::string Size = std::to_string(Known.Range.Size);
  const std::string Phrase = Size + "-byte " + nounFor(Known);
  if (!Known.Name.empty())
    return "the " + Phrase + " '" + Known.Name + "'";
  if (Known.IsFreed)
    return "a freed " + Phrase;
  return (takesAn(Size) ? "an " : "a ") + Phrase;
}

std::string describePlace(uint64_t Address) {
  const std::optional<Allocation> Near = findNearest(Address);
  if (!Near)
    return describeUnknown(Address);
  const Region &Range = Near->Range;
  if (Address < Range.Begin)
    return report::counted(Range.Begin - Address, "byte") + " before the start of " +
           describe(*Near);
  const uint64_t Offset = Address - Range.Begin;
  if (Offset >= Range.Size)
    return report::counted(Offset - Range.Size, "byte") + " past the end of " + describe(*Near);
  return "at offset " + std::to_string(Offset) + " of " + describe(*Near);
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

Stray explainStray(uint64_t Address, uint64_t Size) {
  Stray Result{report::Kind::OutOfBounds, describePlace(Address), adviseOnHostAddress(Address),
               /*GpuFaults=*/true};
  const std::optional<Allocation> Near = findNearest(Address);
  if (!Near || Near->From == Origin::Shadow) {
    if (isHostMemory(Address))
      Result.Kind = report::Kind::HostPointerOnDevice;
    return Result;
  }
  const Region &Range = Near->Range;
  const bool StartsInside = contains(Range, Address);
  if (Near->IsFreed && StartsInside)
    Result.Kind = report::Kind::UseAfterFree;
  else if (StartsInside && !contains(Range, Address, Size))
    Result.Where += ", running " +
                    report::counted(Address + Size - Range.Begin - Range.Size, "byte") +
                    " past its end";
  Result.GpuFaults =
      distance(Range, Address) > GpuSlack || (Near->IsFreed && Range.Size > GpuSlack);
  return Result;
}

} // namespace waste::memory
