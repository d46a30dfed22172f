#include "devrt/observers/check/RaceLog.h"

#include "devrt/base/options/Devices.h"
#include "devrt/memory/Capacity.h"
#include "devrt/memory/Memory.h"
#include "devrt/observers/check/RaceReport.h"

#include <algorithm>

namespace waste::check {
namespace {

// A cell has four bits for word N and word N + 16 of its line: whether each has been read, and
// whether each has been updated.
constexpr uint64_t EachFourth = 0x1111'1111'1111'1111, ReadBits = 3 * EachFourth;

uint64_t wordsOf(LineBytes Bytes) {
  auto Fold = [](uint64_t Half) {
    Half |= Half >> 2;
    return (Half | Half >> 1) & EachFourth;
  };
  return Fold(Bytes) | Fold(Bytes >> 64) << 1;
}

constexpr size_t ChunkWords = 8192, ChunkSize = ChunkWords * sizeof(uint64_t);

/// Fresh pages would cost a launch more than its checking does.
class ChunkPool {
public:
  static ChunkPool &get() {
    static ChunkPool &ThePool = *new ChunkPool;
    return ThePool;
  }

  std::unique_ptr<uint64_t[]> take() {
    const std::scoped_lock Guard(Lock);
    if (Spare.empty())
      return std::make_unique_for_overwrite<uint64_t[]>(ChunkWords);
    std::unique_ptr<uint64_t[]> Taken = std::move(Spare.back());
    Spare.pop_back();
    return Taken;
  }

  /// It keeps no more than is in proportion to the memory that is allocated.
  void giveBack(std::vector<std::unique_ptr<uint64_t[]>> &Used) {
    constexpr size_t Few = 256;
    const std::scoped_lock Guard(Lock);
    std::ranges::move(Used, std::back_inserter(Spare));
    if (Spare.size() <= Few)
      return;
    uint64_t Live = 0;
    for (int Device = 0; Device < MostDevices; ++Device)
      Live += memory::deviceMemory() - memory::freeDeviceMemory(Device);
    Spare.resize(std::min(Spare.size(), Few + 2 * Live / ChunkSize));
  }

private:
  std::mutex Lock;
  std::vector<std::unique_ptr<uint64_t[]>> Spare;
};

/// A record's tag is the number of its entry.
class BetweenClusters final : public Judge {
public:
  BetweenClusters(const exec::Grid &Launch, std::span<const LogEntry *const> Entries)
      : Launch(Launch), Entries(Entries) {}

  void run() {
    RaceShadow Shadow;
    std::unordered_map<const uint64_t *, RaceShadow::Line> Lines;
    for (uint32_t Tag = 0; Tag < Entries.size(); ++Tag) {
      const LogEntry &Entry = *Entries[Tag];
      const Occasion Common{Entry.Site,
                            Entry.Block,
                            Entry.Warp,
                            Entry.When,
                            Tag,
                            Entry.Order,
                            usageOf(Entry.Site->Kind, Entry.Order, false)};
      Entry.forEachRun([&](const exec::Run &Whole, const char *) {
        forEachLine(Whole, [&](uint64_t Address, LineBytes Bytes, const exec::Run &Part) {
          if (const LineBytes Suspect = Bytes & Entry.Where->suspectsIn(Address))
            Shadow.add(Lines[&Entry.Where->cellOf(Address)], Line = Address, Suspect, Part, Common,
                       *this);
        });
      });
    }
  }

private:
  const LogEntry &entryOf(const Record &Access) const { return *Entries[Access.Tag]; }

  bool allPrecede(const Record &Old, const Record &New) override {
    const Knowledge *Known = entryOf(New).Known;
    return Known && Known->coversWarp(Old.First);
  }

  Verdict order(const Encounter &Two) override {
    const LogEntry &Old = entryOf(Two.Old), &New = entryOf(Two.New);
    if (New.Known && Two.Old.isAmong(*New.Known, Two.OldIndex, Two.New))
      return Precedes;
    // An update has the stage that it learnt, so it may come later than one who saw it.
    if (Old.Cluster == New.Cluster ||
        (Old.Known && Two.New.isAmong(*Old.Known, Two.NewIndex, Two.Old)))
      return Elsewhere;
    return Unordered;
  }

  /// The address that one lane writes, and the digest of its value.
  std::pair<uint64_t, uint16_t> writeOf(const Record &Write, unsigned Index, unsigned Byte) const {
    std::pair<uint64_t, uint16_t> Found;
    const unsigned Lane = Write.stampOf(Index).Thread % abi::WarpSize;
    entryOf(Write).forEachRun([&](const exec::Run &Each, const char *Digests) {
      const unsigned InRun = Lane - Each.FirstLane;
      if (InRun < Each.LaneCount && Line + Byte - Each.ofLane(InRun).address() < Each.Size) {
        Found.first = Each.ofLane(InRun).address();
        std::memcpy(&Found.second, Digests + InRun * sizeof(uint16_t), sizeof(uint16_t));
      }
    });
    return Found;
  }

  bool writeSameValue(const Encounter &Two) override {
    return LogEntry::hasValues(*Two.Old.Site) && Two.Old.Size == Two.New.Size &&
           writeOf(Two.Old, Two.OldIndex, Two.Byte) == writeOf(Two.New, Two.NewIndex, Two.Byte);
  }

  void report(const Encounter &Race, bool IsHarmless) override {
    reportRace(Launch, Race, IsHarmless, [&] { return exec::locateGlobal(Line + Race.Byte); });
  }

  const exec::Grid &Launch;
  const std::span<const LogEntry *const> Entries;
  uint64_t Line = 0;
};

bool reachesSuspects(const LogEntry &Entry) {
  LineBytes Found = 0;
  if (Entry.Where->HasSuspects)
    Entry.forEachRun([&](const exec::Run &Each, const char *) {
      forEachLine(Each, [&](uint64_t Line, LineBytes Bytes, const exec::Run &) {
        Found |= Bytes & Entry.Where->suspectsIn(Line);
      });
    });
  return Found != 0;
}

} // namespace

Screen::Screen(const memory::Region &Covered, uint32_t FirstUser)
    : Begin(Covered.Begin), Size(Covered.Size), FirstUser(FirstUser),
      LineCount((Begin + Size - 1) / LineSize - Begin / LineSize + 1),
      Cells(static_cast<uint64_t *>(std::calloc(2 * LineCount, sizeof(uint64_t)))) {
  if (!Cells) {
    report::printError("no memory left for --check=race");
    std::_Exit(EXIT_FAILURE);
  }
}

bool Screen::mark(uint64_t &Cell, LineBytes Read, LineBytes Updated) {
  const uint64_t Reads = wordsOf(Read), Updates = wordsOf(Updated), Own = Reads | Updates << 2;
  const uint64_t Old = std::atomic_ref(Cell).fetch_or(Own, std::memory_order_relaxed);
  const uint64_t Conflicts = (Reads & Old >> 2) | (Updates & Old & ReadBits);
  bool IsNews = Own & ~Old;
  if (Conflicts) [[unlikely]] {
    HasSuspects.store(true, std::memory_order_relaxed);
    IsNews |= (Conflicts & ~std::atomic_ref((&Cell)[LineCount]).fetch_or(Conflicts)) != 0;
  }
  return IsNews;
}

LineBytes Screen::suspectsIn(uint64_t Line) const {
  const uint64_t Words = (&cellOf(Line))[LineCount];
  return (Words & EachFourth) * 0xf | LineBytes{(Words >> 1 & EachFourth) * 0xf} << 64;
}

RaceLog::~RaceLog() {
  if (std::ranges::any_of(Screens,
                          [](const auto &Each) { return Each.second->HasSuspects.load(); }))
    judge();
  ChunkPool::get().giveBack(Chunks);
}

void RaceLog::judge() const {
  // This order puts each access after all that precede it.
  std::vector<std::tuple<uint32_t, uint32_t, size_t, const LogEntry *>> Found;
  for (const std::unique_ptr<uint64_t[]> &Chunk : Chunks)
    for (const uint64_t *At = Chunk.get(); *At;) {
      const auto *Entry = reinterpret_cast<const LogEntry *>(At);
      if (reachesSuspects(*Entry))
        Found.emplace_back(Entry->Stage, Entry->Cluster, Found.size(), Entry);
      At += Entry->Words;
    }
  std::ranges::sort(Found);
  std::vector<const LogEntry *> Entries(Found.size());
  std::ranges::transform(Found, Entries.begin(), [](auto &Each) { return std::get<3>(Each); });
  BetweenClusters(Launch, Entries).run();
}

std::pair<Screen *, bool> RaceLog::screenOf(const memory::Region &Region, uint32_t Cluster) {
  const std::scoped_lock Guard(Lock);
  std::unique_ptr<Screen> &Found = Screens[Region.Begin];
  const bool IsNew = !Found;
  if (IsNew) {
    Found = std::make_unique<Screen>(Region, Cluster);
    charge(-2 * static_cast<int64_t>(Region.Size));
  }
  Found->HasOtherUsers |= Found->FirstUser != Cluster;
  return {Found.get(), IsNew};
}

std::unique_ptr<Screen> RaceLog::dropIfFreed(Screen &OfHeap) {
  if (memory::findRegion(OfHeap.Begin))
    return nullptr;
  const std::scoped_lock Guard(Lock);
  if (OfHeap.HasOtherUsers)
    return nullptr;
  OfHeap.IsDropped = true;
  charge(2 * static_cast<int64_t>(OfHeap.Size));
  return std::move(Screens.extract(OfHeap.Begin).mapped());
}

std::span<uint64_t> RaceLog::addChunk() {
  std::unique_ptr<uint64_t[]> Chunk = ChunkPool::get().take();
  charge(ChunkSize);
  Chunk[0] = 0;
  const std::scoped_lock Guard(Lock);
  return {Chunks.emplace_back(std::move(Chunk)).get(), ChunkWords - 1};
}

void RaceLog::keepAlive(std::vector<std::unique_ptr<Knowledge>> &Known) {
  const std::scoped_lock Guard(Lock);
  std::ranges::move(Known, std::back_inserter(Knowledges));
  Known.clear();
}

} // namespace waste::check
