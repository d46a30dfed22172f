#include "devrt/memory/Interprocess.h"

#include "devrt/memory/Memory.h"

#include <algorithm>
#include <atomic>
#include <fcntl.h>
#include <mutex>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace waste::memory {
namespace {

constexpr int ReadWrite = PROT_READ | PROT_WRITE;
constexpr off_t AddressSpaceSize = off_t{1} << 48;

struct Pages {
  Pages(uint64_t Address, uint64_t Bytes)
      : Begin(Address - Address % getpagesize()),
        Size(roundUp(Address + Bytes, getpagesize()) - Begin) {}

  uint64_t Begin, Size;
};

struct Import {
  ExportedMemory Source;
  uint64_t Address;
  unsigned Count;
};

struct State {
  std::mutex Lock;
  std::atomic<int> File = -1;
  std::vector<Import> Imports;
};

State &state() {
  static State &TheState = *new State;
  return TheState;
}

bool openOwnFile(State &All) {
  if (All.File < 0)
    All.File = memfd_create("wastecc-exported", MFD_CLOEXEC);
  return ftruncate(All.File, AddressSpaceSize) == 0;
}

/// Pages that are in the file already are copied onto themselves.
bool moveInto(int File, Pages Moved) {
  for (uint64_t Next = Moved.Begin, End = Next + Moved.Size; Next < End;) {
    const ssize_t Written = pwrite(File, pointerTo(Next), End - Next, static_cast<off_t>(Next));
    if (Written <= 0)
      return false;
    Next += Written;
  }
  return mmap(pointerTo(Moved.Begin), Moved.Size, ReadWrite, MAP_SHARED | MAP_FIXED, File,
              static_cast<off_t>(Moved.Begin)) != MAP_FAILED;
}

char *mapFrom(const ExportedMemory &Source) {
  const std::string Path =
      "/proc/" + std::to_string(Source.Process) + "/fd/" + std::to_string(Source.File);
  struct stat Status{};
  if (stat(Path.c_str(), &Status) != 0 || Status.st_ino != Source.Inode ||
      Status.st_size != AddressSpaceSize)
    return nullptr;
  const int File = open(Path.c_str(), O_RDWR | O_CLOEXEC);
  if (File < 0)
    return nullptr;
  const Pages Wanted(Source.Offset, Source.Size);
  void *Mapping =
      mmap(nullptr, Wanted.Size, ReadWrite, MAP_SHARED, File, static_cast<off_t>(Wanted.Begin));
  close(File);
  return Mapping == MAP_FAILED ? nullptr
                               : static_cast<char *>(Mapping) + (Source.Offset - Wanted.Begin);
}

void unmap(const char *Memory, uint64_t Size) {
  const Pages Mapped(addressOf(Memory), Size);
  munmap(pointerTo(Mapped.Begin), Mapped.Size);
}

} // namespace

std::optional<ExportedMemory> exportMemory(const Region &Range) {
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  struct stat Status{};
  if (!openOwnFile(All) || fstat(All.File, &Status) != 0 ||
      !moveInto(All.File, {addressOf(Range.Memory), Range.Size}))
    return std::nullopt;
  return ExportedMemory{getpid(), All.File, addressOf(Range.Memory), Range.Size, Status.st_ino};
}

void discardExported(const Region &Range) {
  if (const int File = state().File; File >= 0)
    fallocate(File, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(addressOf(Range.Memory)), static_cast<off_t>(Range.Size));
}

uint64_t importMemory(const ExportedMemory &Source) {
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
      adopt({.Range = {0, Source.Size, Memory, false}, .From = Origin::Imported});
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
