// Where compiled code turns when the quick check of an access fails. Most such accesses are
// valid: the window was cold, or only inactive lanes were out of bounds.
#include "devrt/base/options/Options.h"
#include "devrt/engine/exec/KernelMemory.h"
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/memory/Describe.h"
#include "devrt/memory/Memory.h"

#include <cstring>

namespace waste::exec {
namespace {

/// A GPU has more shared and local memory around a variable, but not without end.
constexpr int64_t NearbyBytes = int64_t{48} << 10;

bool writes(const abi::Site &Site) { return Site.Kind != abi::AccessKind::Read; }

const char *verbOf(const abi::Site &Site) {
  if (Site.Kind == abi::AccessKind::Atomic)
    return "atomic update";
  return writes(Site) ? "write" : "read";
}

/// Where a stray access goes: a read finds the padding byte, and a write harms nothing.
char *scratch(uint8_t Byte = runOptions().PaddingByte) {
  alignas(64) thread_local char Bytes[64];
  std::memset(Bytes, Byte, sizeof Bytes);
  return Bytes;
}

void selectLane(abi::Block &Block, const abi::Warp &Warp, unsigned Lane) {
  Block.ThreadIdx = {Warp.X[Lane], Warp.Y[Lane], Warp.Z[Lane]};
  Block.Lane = Lane;
}

class Resolver {
public:
  Resolver(const abi::Site &Site, char *Object)
      : Self(*BlockRunner::running()), Site(Site), Object(Object),
        ObjectSize(Site.Memory == abi::Space::DynamicShared
                       ? Self.block().Facts[abi::DynamicSharedSize]
                       : Site.ObjectSize) {}

  /// Null if the access is not valid.
  char *resolve(uint64_t Offset, unsigned Lane) {
    if (!isAligned(Offset))
      return nullptr;
    if (Site.Memory != abi::Space::Unknown)
      return Offset < ObjectSize && Site.Size <= ObjectSize - Offset
                 ? Object + Offset * Site.Scale + size_t{Lane} * Site.LaneStride
                 : nullptr;
    if (!Region.holds(Offset, Site.Size) && !lookUp(Offset))
      return nullptr;
    return Region.translate(Offset);
  }

  /// Reports the running thread's access. Ends the launch if a GPU would.
  char *fail(uint64_t Offset) {
    if (Site.IsShadow)
      return scratch(0);
    // With the check off, the damage to the padding is what gives an overrun away.
    if (!(runOptions().Checks & CheckMemory) && Site.Memory == abi::Space::Unknown &&
        isAligned(Offset))
      if (char *Padding = memory::findPadding(Offset, Site.Size))
        return Padding;
    if (Outcome Result = report(Offset); Result != Outcome::Success) {
      Self.grid().fail(Result);
      Self.abandon();
    }
    return scratch();
  }

private:
  uint64_t alignment() const { return uint64_t{1} << Site.AlignLog2; }
  bool isAligned(uint64_t Offset) const { return Offset % alignment() == 0; }

  bool lookUp(uint64_t Address) {
    // A kernel that chases pointers comes here at every step.
    if (memory::isDeviceAddress(Address)) {
      const std::optional<memory::Region> Found = memory::findRegion(Address);
      return Found && open(*Found, Address, true);
    }
    const std::optional<KernelRegion> Found = findKernelRegion(Self, Address);
    return Found && open(*Found, Address, Found->Space == AddressSpace::Global);
  }

  bool open(const memory::Region &Found, uint64_t Address, bool IsGlobal) {
    if (Site.Size > Found.Size - (Address - Found.Begin) || (Found.IsConstant && writes(Site)))
      return false;
    // Field by field, since a wider load would wait for the narrow stores that made it.
    Region.Begin = Found.Begin;
    Region.Size = Found.Size;
    Region.Memory = Found.Memory;
    if (Site.Kind != abi::AccessKind::Atomic || !IsGlobal)
      Self.Deferred.exclude({Region.Memory, Region.Size});
    uint64_t Begin = (Region.Begin + alignment() - 1) & -alignment();
    uint64_t Size = Region.Size - (Begin - Region.Begin);
    uint64_t Limit = Size < Site.Span ? 0 : (Size - Site.Span) / alignment() + 1;
    Self.window(Site.Window) = {Begin, Limit, Region.translate(Begin)};
    return true;
  }

  std::string describeObject() const {
    std::string Name = "'" + std::string(Site.ObjectName) + "'";
    switch (Site.Memory) {
    case abi::Space::Shared:
      return "shared " + Name;
    case abi::Space::DynamicShared:
      return "dynamic shared " + Name;
    case abi::Space::Local:
      return *Site.ObjectName ? "local " + Name : "a local variable";
    default:
      return "the kernel's parameters";
    }
  }

  memory::Stray explain(uint64_t Offset) const {
    if (Site.Memory != abi::Space::Unknown) {
      auto Signed = static_cast<int64_t>(Offset);
      memory::Stray Why{report::Kind::OutOfBounds,
                        describeOverrun(Signed, ObjectSize, describeObject()),
                        {},
                        Signed < -NearbyBytes || Signed > ObjectSize + NearbyBytes};
      if (Site.Memory == abi::Space::DynamicShared)
        Why.Notes.push_back({{}, "its size is the launch's third argument, in bytes"});
      return Why;
    }
    std::optional<KernelRegion> Found = findKernelRegion(Self, Offset);
    if (Found && Found->holds(Offset, Site.Size))
      return {report::Kind::ReadOnly, "to constant memory", {}, true};
    return explainKernelStray(Self, Offset, Site.Size);
  }

  bool countIfRepeat(report::Kind What) const {
    return exec::countIfRepeat(Self.grid(), Self.blockNumber(), What, Site.File, Site.Line);
  }

  /// A kernel goes on after such a stray, perhaps to millions more, and to put one in words takes
  /// locks.
  bool countIfRepeatNearAllocation(uint64_t Address) const {
    if (Site.Memory != abi::Space::Unknown)
      return false;
    const std::optional<memory::Allocation> Near = memory::findNearest(Address);
    if (!Near || Near->From == memory::Origin::Shadow || (Near->Range.IsConstant && writes(Site)))
      return false;
    const memory::Stray Why = memory::judgeStray(Address, *Near);
    return !Why.GpuFaults && countIfRepeat(Why.Kind);
  }

  Outcome report(uint64_t Offset) const {
    bool Misaligned = !isAligned(Offset);
    if (!Misaligned && countIfRepeatNearAllocation(Offset))
      return Outcome::Success;
    memory::Stray Why = Misaligned ? memory::Stray{report::Kind::Misaligned,
                                                   "at an address that is not a multiple of " +
                                                       std::to_string(alignment()),
                                                   {},
                                                   true}
                                   : explain(Offset);
    if (!countIfRepeat(Why.Kind))
      reportFromKernel(Self, Site,
                       {Why.Kind,
                        std::to_string(Site.Size) + "-byte " + verbOf(Site) + " " + Why.Where,
                        verbOf(Site), Why.Notes, Why.GpuFaults});
    if (!Why.GpuFaults)
      return Outcome::Success;
    return Misaligned ? Outcome::MisalignedAddress : Outcome::IllegalAddress;
  }

  BlockRunner &Self;
  const abi::Site &Site;
  char *Object;
  uint32_t ObjectSize;
  KernelRegion Region{};
};

/// A move of a size that the compiler can see is one instruction.
void moveBytes(char *To, const char *From, uint32_t Size) {
  if (Size == sizeof(uint32_t))
    std::memcpy(To, From, sizeof(uint32_t));
  else
    std::memcpy(To, From, Size);
}

} // namespace

void reportStray(const abi::Site &Access, uint64_t Address) {
  Resolver(Access, nullptr).fail(Address);
}

extern "C" void *__wasteResolve(const abi::Site *Site, char *Object, uint64_t Offset) {
  Resolver Access(*Site, Object);
  char *Real = Access.resolve(Offset, BlockRunner::running()->block().Lane);
  return Real ? Real : Access.fail(Offset);
}

extern "C" void *__wasteResolveForLanes(const abi::Site *Site, const abi::Warp *Warp,
                                        uint32_t Lanes, char *Object, uint64_t Offset) {
  if (!Lanes)
    return scratch();
  selectLane(BlockRunner::running()->block(), *Warp, std::countr_zero(Lanes));
  return __wasteResolve(Site, Object, Offset);
}

extern "C" void __wasteAccessLanes(const abi::Site *Site, const abi::Warp *Warp, uint32_t Lanes,
                                   char *Object, const uint64_t *Offsets, char *Data) {
  Resolver Access(*Site, Object);
  forEachLane(Lanes, [&](unsigned Lane) {
    char *Real = Access.resolve(Offsets[Lane], Lane);
    if (!Real) {
      selectLane(BlockRunner::running()->block(), *Warp, Lane);
      Real = Access.fail(Offsets[Lane]);
    }
    char *Element = Data + size_t{Lane} * Site->Size;
    if (writes(*Site))
      moveBytes(Real, Element, Site->Size);
    else
      moveBytes(Element, Real, Site->Size);
  });
}

extern "C" void __wasteOpenWindow(const abi::Site *Site, uint64_t Address) {
  Resolver(*Site, nullptr).resolve(Address, 0);
}

extern "C" void *__wasteHostPointer(uint64_t Address) {
  std::optional<memory::Region> Region = memory::findRegion(Address);
  return Region ? Region->Memory + (Address - Region->Begin) : std::bit_cast<void *>(Address);
}

extern "C" uint32_t __wasteAddressSpace(uint64_t Address) {
  std::optional<KernelRegion> Region = findKernelRegion(*BlockRunner::running(), Address);
  return static_cast<uint32_t>(Region ? Region->Space : AddressSpace::Global);
}

} // namespace waste::exec
