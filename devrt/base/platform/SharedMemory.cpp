// It is a file in memory, which other processes open through /proc.
#include "devrt/base/platform/SharedMemory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace waste::platform {

std::optional<SharedMemory> SharedMemory::adopt(int Descriptor) {
  SharedMemory Owner(Descriptor);
  struct stat Status{};
  if (Descriptor < 0 || fstat(Descriptor, &Status) != 0)
    return std::nullopt;
  Owner.Identity = Status.st_ino;
  return Owner;
}

std::optional<SharedMemory> SharedMemory::create(const char *Name, uint64_t Size) {
  std::optional<SharedMemory> New = adopt(memfd_create(Name, MFD_CLOEXEC));
  if (!New || !New->resize(Size))
    return std::nullopt;
  return New;
}

std::optional<SharedMemory> SharedMemory::open(const Address &Where) {
  const std::string Path =
      "/proc/" + std::to_string(Where.Process) + "/fd/" + std::to_string(Where.Descriptor);
  // Merely opening a pipe or a device can have an effect.
  struct stat Status{};
  if (stat(Path.c_str(), &Status) != 0 || !S_ISREG(Status.st_mode) ||
      Status.st_ino != Where.Identity)
    return std::nullopt;
  return adopt(::open(Path.c_str(), O_RDWR | O_CLOEXEC));
}

std::optional<SharedMemory> SharedMemory::fromProgram(int Descriptor) {
  return adopt(fcntl(Descriptor, F_DUPFD_CLOEXEC, 0));
}

SharedMemory::~SharedMemory() {
  if (Descriptor >= 0)
    close(Descriptor);
}

int SharedMemory::giveToProgram() const { return dup(Descriptor); }

uint64_t SharedMemory::size() const {
  struct stat Status{};
  return fstat(Descriptor, &Status) == 0 ? Status.st_size : 0;
}

bool SharedMemory::resize(uint64_t Size) const {
  return ftruncate(Descriptor, static_cast<off_t>(Size)) == 0;
}

char *SharedMemory::map(uint64_t Offset, size_t Size, void *At) const {
  void *Pages = mmap(At, Size, PROT_READ | PROT_WRITE, MAP_SHARED | (At ? MAP_FIXED : 0),
                     Descriptor, static_cast<off_t>(Offset));
  return Pages == MAP_FAILED ? nullptr : static_cast<char *>(Pages);
}

/// One call moves 2 GiB at most.
template <auto Move, class Byte>
static bool moveAll(int Descriptor, uint64_t Offset, Byte *Bytes, size_t Size) {
  for (size_t Done = 0; Done < Size;) {
    const ssize_t Moved =
        Move(Descriptor, Bytes + Done, Size - Done, static_cast<off_t>(Offset + Done));
    if (Moved <= 0)
      return false;
    Done += Moved;
  }
  return true;
}

bool SharedMemory::read(uint64_t Offset, void *Into, size_t Size) const {
  return moveAll<pread>(Descriptor, Offset, static_cast<char *>(Into), Size);
}

bool SharedMemory::write(uint64_t Offset, const void *From, size_t Size) const {
  return moveAll<pwrite>(Descriptor, Offset, static_cast<const char *>(From), Size);
}

void SharedMemory::discard(uint64_t Offset, uint64_t Size) const {
  fallocate(Descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(Offset),
            static_cast<off_t>(Size));
}

} // namespace waste::platform
