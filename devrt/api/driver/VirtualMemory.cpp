// Addresses and physical memory that the program puts together itself.
//
// Physical memory is an anonymous file, which is also what other processes are given. A device
// address has its real memory a fixed distance away, where the files are mapped. So neighbouring
// mappings are neighbours in real memory too, and each run of them that a device may access is one
// allocation, which kernels and copies can cross.
#include "devrt/api/driver/Implementations.h"

#include "devrt/api/common/Handles.h"
#include "devrt/base/options/Devices.h"
#include "devrt/base/platform/Pages.h"
#include "devrt/base/platform/SharedMemory.h"
#include "devrt/core/stream/Scheduler.h"
#include "devrt/memory/Memory.h"

#include <algorithm>
#include <bit>
#include <map>

extern "C" [[gnu::weak, gnu::visibility("default")]] void __tsan_init();

namespace waste::driver {
namespace {

using memory::MappedAddressCount;
using memory::MappedAddresses;
using platform::SharedMemory;

constexpr uint64_t Granularity = uint64_t{2} << 20;

char *realMemoryOf(uint64_t Address) {
  // ThreadSanitizer leaves a program little but the lowest 2 TiB.
  constexpr uint64_t OneTebibyte = uint64_t{1} << 40;
  const uint64_t Base = __tsan_init ? OneTebibyte : MappedAddresses + MappedAddressCount;
  return static_cast<char *>(memory::pointerTo(Base + Address - MappedAddresses));
}

struct Physical {
  Physical(SharedMemory File, const CUmemAllocationProp &Properties)
      : File(std::move(File)), Size(this->File.size()), Properties(Properties) {}

  const SharedMemory File;
  const uint64_t Size;
  const CUmemAllocationProp Properties;
  uint64_t Handle = 0;
  unsigned Users = 0; ///< Of the handle.
};

struct Mapping {
  uint64_t Begin, Size;
  std::shared_ptr<Physical> Memory;
  std::array<CUmemAccess_flags, MostDevices> Access{};

  CUmemAccess_flags widestAccess() const { return std::ranges::max(Access); }
};

struct State {
  std::mutex Lock;
  std::map<uint64_t, uint64_t> Reservations; ///< Their sizes.
  std::map<uint64_t, Mapping> Mappings;
  std::map<uint64_t, std::shared_ptr<Physical>> Handles;
  std::vector<memory::Region> Runs;
  uint64_t LastHandle = 0x5b00'0000'0000'0000;

  uint64_t retain(const std::shared_ptr<Physical> &Memory) {
    if (Memory->Handle == 0)
      Memory->Handle = ++LastHandle;
    ++Memory->Users;
    Handles[Memory->Handle] = Memory;
    return Memory->Handle;
  }

  /// Null if there is none.
  Mapping *mappingAt(uint64_t Address) {
    const auto Next = Mappings.upper_bound(Address);
    if (Next == Mappings.begin())
      return nullptr;
    auto &[Begin, Found] = *std::prev(Next);
    return Address - Begin < Found.Size ? &Found : nullptr;
  }

  bool hasMappingIn(uint64_t Address, uint64_t Size) {
    return mappingAt(Address) ||
           Mappings.lower_bound(Address) != Mappings.lower_bound(Address + Size);
  }

  /// Whether whole mappings make up the range.
  bool isTiled(uint64_t Address, uint64_t Size) const {
    const uint64_t End = Address + Size;
    while (Address < End && Mappings.contains(Address))
      Address += Mappings.at(Address).Size;
    return Size != 0 && Address == End;
  }

  bool isReserved(uint64_t Address, uint64_t Size) const {
    const uint64_t End = Address + Size;
    for (const auto &[Begin, Length] : Reservations)
      if (Address - Begin < Length)
        Address = Begin + Length;
    return Size != 0 && Size <= MappedAddressCount && Address >= End;
  }

  /// Tells the rest of the runtime what devices may access now.
  void publishRuns() {
    std::vector<memory::Allocation> New;
    for (const auto &[Begin, Each] : Mappings) {
      if (Each.widestAccess() == CU_MEM_ACCESS_FLAGS_PROT_NONE)
        continue;
      const bool IsConstant = Each.widestAccess() == CU_MEM_ACCESS_FLAGS_PROT_READ;
      if (memory::Region *Last = New.empty() ? nullptr : &New.back().Range;
          Last && Last->Begin + Last->Size == Begin && Last->IsConstant == IsConstant)
        Last->Size += Each.Size;
      else
        New.push_back({.Range = {Begin, Each.Size, realMemoryOf(Begin), IsConstant},
                       .From = memory::Origin::Mapped,
                       .Device = Each.Memory->Properties.location.id});
    }
    const auto IsSame = [](const memory::Region &Left, const memory::Region &Right) {
      return Left.Begin == Right.Begin && Left.Size == Right.Size &&
             Left.IsConstant == Right.IsConstant;
    };
    for (const memory::Region &Old : Runs)
      if (std::ranges::none_of(New, [&](const auto &Each) { return IsSame(Each.Range, Old); }))
        memory::release(Old.Begin, memory::Origin::Mapped);
    Runs.clear();
    for (const memory::Allocation &Each : New) {
      memory::borrow(Each);
      Runs.push_back(Each.Range);
    }
  }
};

State &state() {
  static State &TheState = *new State;
  return TheState;
}

/// Runs Body(State &) under the lock.
template <class Function> cudaError_t locked(Function Body) {
  const std::lock_guard Guard(state().Lock);
  return Body(state());
}

template <class Function> cudaError_t withPhysical(uint64_t Handle, Function Body) {
  return locked([&](State &All) {
    const auto Entry = All.Handles.find(Handle);
    return Entry == All.Handles.end() ? cudaErrorInvalidValue
                                      : Body(All, std::shared_ptr(Entry->second));
  });
}

/// Real memory is never taken away, so that a kernel which races with an unmapping cannot crash.
bool mapNothing(uint64_t Address, uint64_t Size) {
  return platform::replacePages(realMemoryOf(Address), Size, platform::Sharing::Private);
}

bool isWhole(uint64_t Value) { return Value % Granularity == 0; }

cudaError_t checkProperties(const CUmemAllocationProp *Wanted) {
  if (!Wanted || Wanted->type != CU_MEM_ALLOCATION_TYPE_PINNED ||
      Wanted->location.type == CU_MEM_LOCATION_TYPE_INVALID)
    return cudaErrorInvalidValue;
  if (Wanted->location.type != CU_MEM_LOCATION_TYPE_DEVICE)
    return api::unsupported("virtual memory on the host");
  return device::exists(Wanted->location.id) ? cudaSuccess : cudaErrorInvalidDevice;
}

} // namespace

cudaError_t getGranularity(size_t *Size, const CUmemAllocationProp *Wanted,
                           CUmemAllocationGranularity_flags Which) {
  if (!api::isAtMost(Which, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED))
    return cudaErrorInvalidValue;
  const cudaError_t Error = checkProperties(Wanted);
  return Error != cudaSuccess ? Error : give(Size, Granularity);
}

// Addresses.

cudaError_t reserveAddresses(uint64_t *Result, size_t Size, size_t Alignment, uint64_t Hint,
                             uint64_t Flags) {
  if (!Result || Size == 0 || !isWhole(Size) || std::popcount(Alignment) > 1 || Flags != 0)
    return cudaErrorInvalidValue;
  if (Size > MappedAddressCount || Alignment > MappedAddressCount)
    return cudaErrorMemoryAllocation;
  Alignment = std::max(Alignment, Granularity);
  return locked([&](State &All) {
    const auto IsFree = [&](uint64_t Begin) {
      return Begin - MappedAddresses <= MappedAddressCount - Size && Begin % Alignment == 0 &&
             std::ranges::none_of(All.Reservations, [&](const auto &Other) {
               return Other.first < Begin + Size && Begin < Other.first + Other.second;
             });
    };
    uint64_t Begin = IsFree(Hint) ? Hint : MappedAddresses;
    // The gap catches overruns, and leaves room for the program to extend its range.
    for (auto Next = All.Reservations.begin(); !IsFree(Begin); ++Next) {
      if (Next == All.Reservations.end())
        return cudaErrorMemoryAllocation;
      Begin = memory::roundUp(Next->first + Next->second + (uint64_t{1} << 30), Alignment);
    }
    All.Reservations[Begin] = Size;
    return give(Result, Begin);
  });
}

cudaError_t freeAddresses(uint64_t Address, size_t Size) {
  return locked([&](State &All) {
    const auto Entry = All.Reservations.find(Address);
    if (Entry == All.Reservations.end() || Entry->second != Size || All.hasMappingIn(Address, Size))
      return cudaErrorInvalidValue;
    All.Reservations.erase(Entry);
    return cudaSuccess;
  });
}

// Physical memory.

cudaError_t createPhysical(uint64_t *Handle, size_t Size, const CUmemAllocationProp *Wanted,
                           uint64_t Flags) {
  if (const cudaError_t Error = checkProperties(Wanted))
    return Error;
  if (!Handle || Size == 0 || !isWhole(Size) || Flags != 0)
    return cudaErrorInvalidValue;
  if (!api::hasOnly(Wanted->requestedHandleTypes, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR))
    return api::unsupported("sharing memory by anything but a file descriptor");
  if (Size > memory::freeDeviceMemory(Wanted->location.id))
    return cudaErrorMemoryAllocation;
  CUmemAllocationProp Granted = *Wanted;
  Granted.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE;
  std::optional<SharedMemory> File = SharedMemory::create("wastecc memory", Size);
  if (!File)
    return cudaErrorMemoryAllocation;
  const auto New = std::make_shared<Physical>(std::move(*File), Granted);
  return locked([&](State &All) { return give(Handle, All.retain(New)); });
}

// Its mappings keep the memory.
cudaError_t releasePhysical(uint64_t Handle) {
  return withPhysical(Handle, [&](State &All, const auto &Own) {
    if (--Own->Users == 0)
      All.Handles.erase(Handle);
    return cudaSuccess;
  });
}

cudaError_t retainPhysical(uint64_t *Handle, void *Pointer) {
  return locked([&](State &All) {
    const Mapping *Found = All.mappingAt(memory::addressOf(Pointer));
    return Found && Handle ? give(Handle, All.retain(Found->Memory)) : cudaErrorInvalidValue;
  });
}

cudaError_t describePhysical(CUmemAllocationProp *Result, uint64_t Handle) {
  return withPhysical(Handle,
                      [&](State &, const auto &Own) { return give(Result, Own->Properties); });
}

cudaError_t exportPhysical(void *Shared, uint64_t Handle, CUmemAllocationHandleType Type,
                           uint64_t Flags) {
  return withPhysical(Handle, [&](State &, const auto &Own) {
    if (!Shared || Flags != 0 || Type == CU_MEM_HANDLE_TYPE_NONE ||
        Type != Own->Properties.requestedHandleTypes)
      return cudaErrorInvalidValue;
    const int File = Own->File.giveToProgram();
    return File < 0 ? cudaErrorOperatingSystem : give(static_cast<int *>(Shared), File);
  });
}

cudaError_t importPhysical(uint64_t *Handle, void *Shared, CUmemAllocationHandleType Type) {
  auto File = SharedMemory::fromProgram(static_cast<int>(memory::addressOf(Shared)));
  if (!Handle || Type != CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR || !File || File->size() == 0 ||
      !isWhole(File->size()))
    return cudaErrorInvalidValue;
  const CUmemAllocationProp Properties{CU_MEM_ALLOCATION_TYPE_PINNED,
                                       Type,
                                       {CU_MEM_LOCATION_TYPE_DEVICE, device::current()},
                                       nullptr,
                                       {}};
  const auto New = std::make_shared<Physical>(std::move(*File), Properties);
  return locked([&](State &All) { return give(Handle, All.retain(New)); });
}

// Mappings.

std::optional<memory::Region> findMapping(uint64_t Address) {
  const std::lock_guard Guard(state().Lock);
  const Mapping *Found = state().mappingAt(Address);
  if (!Found)
    return std::nullopt;
  return memory::Region{Found->Begin, Found->Size, realMemoryOf(Found->Begin), false};
}

cudaError_t mapPhysical(uint64_t Address, size_t Size, size_t Offset, uint64_t Handle,
                        uint64_t Flags) {
  return withPhysical(Handle, [&](State &All, const auto &Own) {
    if (Flags != 0 || !isWhole(Address) || !isWhole(Size) || !All.isReserved(Address, Size) ||
        All.hasMappingIn(Address, Size))
      return cudaErrorInvalidValue;
    if (Offset != 0 || Size != Own->Size)
      return cudaErrorNotSupported;
    if (!Own->File.map(0, Size, realMemoryOf(Address)))
      return cudaErrorMemoryAllocation;
    All.Mappings[Address] = {Address, Size, Own};
    return cudaSuccess;
  });
}

// These two replace allocations that queued work may use, so they wait for it.

cudaError_t unmapPhysical(uint64_t Address, size_t Size) {
  stream::Scheduler::get().waitForEveryDevice();
  return locked([&](State &All) {
    if (!All.isTiled(Address, Size))
      return cudaErrorInvalidValue;
    All.Mappings.erase(All.Mappings.lower_bound(Address), All.Mappings.lower_bound(Address + Size));
    All.publishRuns();
    return mapNothing(Address, Size) ? cudaSuccess : cudaErrorOperatingSystem;
  });
}

cudaError_t setAccess(uint64_t Address, size_t Size, const CUmemAccessDesc *Access, size_t Count) {
  const auto IsValid = [](const CUmemAccessDesc &Each) {
    return Each.location.type == CU_MEM_LOCATION_TYPE_DEVICE && device::exists(Each.location.id) &&
           (api::isAtMost(Each.flags, CU_MEM_ACCESS_FLAGS_PROT_READ) ||
            Each.flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  };
  if (!Access || Count == 0 || !std::all_of(Access, Access + Count, IsValid))
    return cudaErrorInvalidValue;
  stream::Scheduler::get().waitForEveryDevice();
  return locked([&](State &All) {
    if (!All.isTiled(Address, Size))
      return cudaErrorInvalidValue;
    for (uint64_t At = Address; At < Address + Size; At += All.Mappings.at(At).Size)
      for (const CUmemAccessDesc &Each : std::span(Access, Count))
        All.Mappings.at(At).Access[Each.location.id] = Each.flags;
    All.publishRuns();
    return cudaSuccess;
  });
}

cudaError_t getAccess(uint64_t *Flags, const CUmemLocation *Where, uint64_t Address) {
  return locked([&](State &All) {
    const Mapping *Found = All.mappingAt(Address);
    if (!Found || !Where || Where->type != CU_MEM_LOCATION_TYPE_DEVICE ||
        !device::exists(Where->id))
      return cudaErrorInvalidValue;
    return give(Flags, Found->Access[Where->id]);
  });
}

} // namespace waste::driver
