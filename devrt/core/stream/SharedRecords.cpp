// A process keeps the slots of all its events in one file, which others open through /proc.
#include "devrt/core/stream/SharedRecords.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/core/stream/Polling.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <map>
#include <mutex>
#include <string>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace waste::stream {

/// Records in different streams end in any order, so the latest few each have a place.
struct SharedRecords::Slot {
  struct Record {
    std::atomic<uint64_t> Ended;
    std::atomic<pid_t> Process;
  };

  Record &recordOf(uint64_t Ticket) { return Recent[Ticket % Recent.size()]; }

  alignas(256) std::atomic<uint64_t> Latest;
  std::array<Record, 15> Recent;
};

constexpr uint64_t SlotsPerChunk = 256;

static bool isGone(pid_t Process) { return kill(Process, 0) != 0 && errno == ESRCH; }

std::optional<SharedRecords> SharedRecords::map(int File, const Address &Where) {
  constexpr size_t ChunkSize = SlotsPerChunk * sizeof(Slot);
  static_assert(ChunkSize % cpu::PageSize == 0);
  // Linux limits a process's mappings, so neighbours share one.
  static std::mutex Lock;
  static auto &Chunks = *new std::map<std::pair<uint64_t, uint64_t>, std::weak_ptr<Slot>>;
  const std::lock_guard Guard(Lock);
  const uint64_t Number = Where.Index / SlotsPerChunk;
  std::shared_ptr<Slot> Chunk = Chunks[{Where.Inode, Number}].lock();
  if (!Chunk) {
    void *Pages = mmap(nullptr, ChunkSize, PROT_READ | PROT_WRITE, MAP_SHARED, File,
                       static_cast<off_t>(Number * ChunkSize));
    if (Pages == MAP_FAILED)
      return std::nullopt;
    Chunk.reset(static_cast<Slot *>(Pages), [](Slot *Old) { munmap(Old, ChunkSize); });
    Chunks[{Where.Inode, Number}] = Chunk;
  }
  return SharedRecords(Where, {Chunk, Chunk.get() + Where.Index % SlotsPerChunk});
}

std::optional<SharedRecords> SharedRecords::create() {
  static std::mutex Lock;
  static Address Next{};
  const std::lock_guard Guard(Lock);
  if (Next.Process != getpid()) {
    const int File = memfd_create("wastecc-events", MFD_CLOEXEC);
    struct stat Status{};
    if (File < 0 || fstat(File, &Status) != 0)
      return std::nullopt;
    Next = {getpid(), File, Status.st_ino, 0};
  }
  const Address Where = Next;
  if (ftruncate(Where.File, static_cast<off_t>(++Next.Index * sizeof(Slot))) != 0)
    return std::nullopt;
  return map(Where.File, Where);
}

std::optional<SharedRecords> SharedRecords::open(const Address &Where) {
  const std::string Path =
      "/proc/" + std::to_string(Where.Process) + "/fd/" + std::to_string(Where.File);
  struct stat Status{};
  // A process runs all its records before it ends.
  if (stat(Path.c_str(), &Status) != 0)
    return isGone(Where.Process) ? create() : std::nullopt;
  if (Status.st_ino != Where.Inode || Status.st_size / sizeof(Slot) <= Where.Index)
    return std::nullopt;
  const int File = ::open(Path.c_str(), O_RDWR | O_CLOEXEC);
  if (File < 0)
    return std::nullopt;
  std::optional<SharedRecords> Result = map(File, Where);
  close(File);
  return Result;
}

uint64_t SharedRecords::begin() const {
  for (uint64_t Last = Own->Latest;;) {
    Own->recordOf(Last + 1).Process = getpid();
    if (Own->Latest.compare_exchange_strong(Last, Last + 1))
      return Last + 1;
  }
}

void SharedRecords::end(uint64_t Ticket) const {
  std::atomic<uint64_t> &Ended = Own->recordOf(Ticket).Ended;
  for (uint64_t Old = Ended; Old < Ticket && !Ended.compare_exchange_weak(Old, Ticket);) {
  }
}

uint64_t SharedRecords::latest() const { return Own->Latest; }

bool SharedRecords::hasEnded(uint64_t Ticket) const {
  const Slot::Record &Wanted = Own->recordOf(Ticket);
  return Wanted.Ended >= Ticket || isGone(Wanted.Process);
}

void SharedRecords::waitFor(uint64_t Ticket) const {
  pollUntil([&] { return hasEnded(Ticket); }, exec::Pace::Waiting);
}

} // namespace waste::stream
