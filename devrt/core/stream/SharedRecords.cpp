// A process keeps the slots of all its events in one file in memory.
#include "devrt/core/stream/SharedRecords.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/platform/Pages.h"
#include "devrt/core/stream/Polling.h"

#include <array>
#include <atomic>
#include <list>
#include <map>
#include <mutex>

namespace waste::stream {

using platform::SharedMemory;

/// Records in different streams end in any order, so the latest few each have a place.
struct SharedRecords::Slot {
  struct Record {
    std::atomic<uint64_t> Ended;
    std::atomic<platform::ProcessId> Process;
  };

  Record &recordOf(uint64_t Ticket) { return Recent[Ticket % Recent.size()]; }

  alignas(256) std::atomic<uint64_t> Latest;
  std::array<Record, 15> Recent;
};

constexpr uint64_t SlotsPerChunk = 256;

std::optional<SharedRecords> SharedRecords::map(const SharedMemory &File, const Address &Where) {
  constexpr size_t ChunkSize = SlotsPerChunk * sizeof(Slot);
  static_assert(ChunkSize % cpu::PageSize == 0);
  // Linux limits a process's mappings, so neighbours share one.
  static std::mutex Lock;
  static auto &Chunks = *new std::map<std::pair<uint64_t, uint64_t>, std::weak_ptr<Slot>>;
  const std::lock_guard Guard(Lock);
  const uint64_t Number = Where.Index / SlotsPerChunk;
  std::shared_ptr<Slot> Chunk = Chunks[{Where.File.Identity, Number}].lock();
  if (!Chunk) {
    void *Pages = File.map(Number * ChunkSize, ChunkSize);
    if (!Pages)
      return std::nullopt;
    Chunk.reset(static_cast<Slot *>(Pages),
                [](Slot *Old) { platform::unmapPages(Old, ChunkSize); });
    Chunks[{Where.File.Identity, Number}] = Chunk;
  }
  return SharedRecords(Where, {Chunk, Chunk.get() + Where.Index % SlotsPerChunk});
}

std::optional<SharedRecords> SharedRecords::create() {
  static std::mutex Lock;
  // A forked child makes its own, and leaves its parent's open.
  static auto &Files = *new std::list<SharedMemory>;
  static Address Next{};
  const std::lock_guard Guard(Lock);
  if (Next.File.Process != platform::processId()) {
    std::optional<SharedMemory> New = SharedMemory::create("wastecc-events", 0);
    if (!New)
      return std::nullopt;
    Next = {Files.emplace_back(std::move(*New)).address(), 0};
  }
  const Address Where = Next;
  if (!Files.back().resize(++Next.Index * sizeof(Slot)))
    return std::nullopt;
  return map(Files.back(), Where);
}

std::optional<SharedRecords> SharedRecords::open(const Address &Where) {
  const std::optional<SharedMemory> File = SharedMemory::open(Where.File);
  // A process runs all its records before it ends.
  if (!File)
    return platform::isGone(Where.File.Process) ? create() : std::nullopt;
  return Where.Index < File->size() / sizeof(Slot) ? map(*File, Where) : std::nullopt;
}

uint64_t SharedRecords::begin() const {
  for (uint64_t Last = Own->Latest;;) {
    Own->recordOf(Last + 1).Process = platform::processId();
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
  return Wanted.Ended >= Ticket || platform::isGone(Wanted.Process);
}

void SharedRecords::waitFor(uint64_t Ticket) const {
  pollUntil([&] { return hasEnded(Ticket); }, exec::Pace::Waiting);
}

} // namespace waste::stream
