#include "devrt/memory/Interprocess.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/platform/Pages.h"
#include "devrt/base/platform/SharedMemory.h"
#include "devrt/memory/Memory.h"

#include <algorithm>
#include <atomic>
#include <mutex>

namespace waste::memory {
namespace {

using platform::SharedMemory;

constexpr uint64_t AddressSpaceSize = uint64_t{1} << 48;

struct Pages {
  Pages(uint64_t Address, uint64_t Bytes)
      : Begin(Address - Address % cpu::PageSize),
        Size(roundUp(Address + Bytes, cpu::PageSize) - Begin) {}

  uint64_t Begin, Size;
};

struct Import {
  ExportedMemory Source;
  uint64_t Address;
  unsigned Count;
};

struct State {
  std::mutex Lock;
  std::atomic<const SharedMemory *> File = nullptr;
  std::vector<Import> Imports;
};

State &state() {
  static State &TheState = *new State;
  return TheState;
}

const SharedMemory *ownFile(State &All) {
  if (!All.File)
    if (auto New = SharedMemory::create("wastecc-exported", AddressSpaceSize))
      All.File = new SharedMemory(std::move(*New));
  return All.File;
}

/// Pages that are in the file already are copied onto themselves.
bool moveInto(const SharedMemory &File, Pages Moved) {
  return File.write(Moved.Begin, pointerTo(Moved.Begin), Moved.Size) &&
         File.map(Moved.Begin, Moved.Size, pointerTo(Moved.Begin));
}

char *mapFrom(const ExportedMemory &Source) {
  const auto File = SharedMemory::open({Source.Process, Source.File, Source.Inode});
  if (!File || File->size() != AddressSpaceSize)
    return nullptr;
  const Pages Wanted(Source.Offset, Source.Size);
  char *Mapping = File->map(Wanted.Begin, Wanted.Size);
  return Mapping ? Mapping + (Source.Offset - Wanted.Begin) : nullptr;
}

void unmap(const char *Memory, uint64_t Size) {
  const Pages Mapped(addressOf(Memory), Size);
  platform::unmapPages(pointerTo(Mapped.Begin), Mapped.Size);
}

} // namespace

bool hasExportedMemory() { return state().File != nullptr; }

std::optional<ExportedMemory> exportMemory(const Region &Range) {
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  const SharedMemory *File = ownFile(All);
  if (!File || !moveInto(*File, {addressOf(Range.Memory), Range.Size}))
    return std::nullopt;
  const auto [Process, Descriptor, Identity] = File->address();
  return ExportedMemory{Process, Descriptor, addressOf(Range.Memory), Range.Size, Identity};
}

void discardExported(const Region &Range) {
  if (const SharedMemory *File = state().File)
    File->discard(addressOf(Range.Memory), Range.Size);
}

uint64_t importMemory(const ExportedMemory &Source, Owner &Own) {
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  // A reset of the device closes imports too.
  std::erase_if(All.Imports, [](const Import &Each) { return !findRegion(Each.Address); });
  for (Import &Each : All.Imports)
    if (Each.Source == Source) {
      ++Each.Count;
      return Each.Address;
    }
  char *Memory = mapFrom(Source);
  if (!Memory)
    return 0;
  const uint64_t Address =
      adopt({.Range = {0, Source.Size, Memory, false}, .From = Origin::Imported, .OwnedBy = &Own});
  if (Address != 0)
    All.Imports.push_back({Source, Address, 1});
  else
    unmap(Memory, Source.Size);
  return Address;
}

bool closeImport(uint64_t Address) {
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  const auto Entry = std::ranges::find(All.Imports, Address, &Import::Address);
  const std::optional<Region> Range = findRegion(Address);
  if (Entry == All.Imports.end() || !Range)
    return false;
  if (--Entry->Count == 0) {
    All.Imports.erase(Entry);
    release(Address, Origin::Imported);
    unmap(Range->Memory, Range->Size);
  }
  return true;
}

} // namespace waste::memory
