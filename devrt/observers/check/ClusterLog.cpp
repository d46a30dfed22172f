#include "devrt/observers/check/ClusterLog.h"

#include "devrt/base/cpu/Cpu.h"

#include <algorithm>

namespace waste::check {
namespace {

constexpr size_t EntryWords = sizeof(LogEntry) / sizeof(uint64_t);
static_assert(sizeof(LogEntry) % sizeof(uint64_t) == 0 && sizeof(LogEntry::Lanes) == 8);

/// They only tell unordered writes of one value from those of two, which are races either way.
WASTE_VECTORIZED void digest(uint16_t *__restrict Digests, const uint64_t *Values) {
  for (uint32_t Lane = 0; Lane < abi::WarpSize; ++Lane)
    Digests[Lane] = (static_cast<uint32_t>(Values[Lane]) * 0x9e37'79b1U +
                     static_cast<uint32_t>(Values[Lane] >> 32) * 0x85eb'ca6bU) >>
                    16;
}

} // namespace

void ClusterLog::begin(const std::shared_ptr<RaceLog> &Whole, uint32_t Number) {
  // The log is told of each cluster that uses a block of the heap.
  if (std::exchange(UsesHeap, false) || Whole != Log) {
    RecentScreens = {};
    Log = Whole;
  }
  Cluster = Number;
}

Screen &ClusterLog::findScreen(const memory::Region &Region) {
  const auto [Found, IsNew] = Log->screenOf(Region, Cluster);
  if (memory::isHeapAddress(Region.Begin)) {
    UsesHeap = true;
    if (IsNew)
      HeapScreens.push_back(Found);
  }
  return *Found;
}

void ClusterLog::grow() {
  Lines.resize(std::max<size_t>(16, 2 * Lines.size()));
  Slots.assign(4 * Lines.size(), {});
  SlotMask = Slots.size() - 1;
  reindex();
}

void ClusterLog::reindex() {
  ++Generation;
  for (uint32_t Index = 0; Index < LineCount; ++Index)
    slotOf(Lines[Index].Cell) = {Lines[Index].Cell, Generation, Index};
}

void ClusterLog::beginEvent(const abi::EventSite &Site, const uint64_t *Values) {
  constexpr size_t MostWords = abi::WarpSize * (EntryWords + 1) + abi::WarpSize;
  if (WordCount + MostWords > Words.size()) [[unlikely]]
    Words.resize(2 * (WordCount + MostWords));
  constexpr size_t WordsPerCharge = 8192;
  if (WordCount > Charged + WordsPerCharge) [[unlikely]] {
    Log->charge(WordsPerCharge * sizeof(uint64_t));
    Charged += WordsPerCharge;
  }
  Open = nullptr;
  if (LogEntry::hasValues(Site))
    digest(Digests.data(), Values);
}

void ClusterLog::add(const exec::Run &Lanes, Screen &Where, const Occasion &Common, uint32_t Stage,
                     const Knowledge *Known) {
  if (Known) {
    if (Knowledges.empty() || *Knowledges.back() != *Known)
      Knowledges.push_back(std::make_unique<Knowledge>(*Known));
    Known = Knowledges.back().get();
  }
  auto Fits = [&](const LogEntry &Entry) {
    const auto Distance = static_cast<int64_t>(Lanes.address() - Entry.Address);
    return Entry.Where == &Where && Entry.Known == Known && Entry.Size == Lanes.Size &&
           Distance == static_cast<int32_t>(Distance);
  };
  if (!Open || !Fits(*Open)) {
    Open = new (&Words[WordCount])
        LogEntry{Common.Site, &Where,     Known,        Lanes.address(),
                 Cluster,     Stage,      Common.Block, Common.When,
                 0,           Lanes.Size, EntryWords,   static_cast<uint8_t>(Common.Warp),
                 Common.Order};
    WordCount += EntryWords;
  }
  if (Lanes.LaneCount > 1)
    Open->Stride = Lanes.Stride;
  auto *Added = new (&Words[WordCount])
      LogEntry::Lanes{static_cast<int32_t>(Lanes.address() - Open->Address), Lanes.FirstLane,
                      Lanes.LaneCount, Digests[Lanes.FirstLane]};
  const size_t Length = Open->wordsFor(Lanes.LaneCount);
  // A copy of one size is quicker, and what it takes too many is never read.
  if (Length > 1)
    std::memcpy(reinterpret_cast<char *>(Added) + offsetof(LogEntry::Lanes, Digest),
                &Digests[Lanes.FirstLane], abi::WarpSize * sizeof(uint16_t));
  WordCount += Length;
  Open->Words += Length;
}

template <class Predicate> void ClusterLog::keepEntries(Predicate Keep) {
  size_t Kept = 0;
  for (size_t At = 0, Length = 0; At < WordCount; At += Length) {
    Length = entryAt(At).Words;
    if (Keep(entryAt(At))) {
      std::memmove(&Words[Kept], &Words[At], Length * sizeof(uint64_t));
      Kept += Length;
    }
  }
  WordCount = Kept;
}

void ClusterLog::dropFreedScreens(RaceShadow *Shadow) {
  std::vector<std::unique_ptr<Screen>> Dropped;
  std::erase_if(HeapScreens, [&](Screen *Each) {
    if (std::unique_ptr<Screen> Own = Log->dropIfFreed(*Each))
      Dropped.push_back(std::move(Own));
    return Each->IsDropped;
  });
  HeapScreensKept = HeapScreens.size();
  if (Dropped.empty())
    return;
  RecentScreens = {};
  keepEntries([](const LogEntry &Each) { return !Each.Where->IsDropped; });
  Log->charge(-static_cast<int64_t>(std::exchange(Charged, 0) * sizeof(uint64_t)));
  uint32_t Kept = 0;
  for (Line &Each : std::span(Lines).first(LineCount)) {
    if (!Each.Where->IsDropped)
      Lines[Kept++] = Each;
    else if (Shadow)
      Shadow->forget(Each.Recent);
  }
  LineCount = Kept;
  reindex();
}

bool ClusterLog::tellsNews(const LogEntry &Entry) {
  bool IsNews = false;
  Entry.forEachRun([&](const exec::Run &Each, const char *) {
    forEachLine(Each, [&](uint64_t Address, LineBytes, const exec::Run &) {
      IsNews |= lineOf(*Entry.Where, Address).IsNews;
    });
  });
  return IsNews;
}

void ClusterLog::end(LogCursor &Cursor) {
  if (!HeapScreens.empty())
    dropFreedScreens(nullptr);
  if (WordCount)
    for (Line &Each : std::span(Lines).first(LineCount))
      Each.IsNews = Each.Where->mark(*Each.Cell, Each.Read, Each.Updated);
  if (Log->isOverBudget())
    keepEntries([&](const LogEntry &Each) { return tellsNews(Each); });

  if (Cursor.Log != Log)
    Cursor = {Log, {}};
  for (size_t Begin = 0, End = 0; Begin < WordCount; Begin = End) {
    if (Cursor.Room.size() < entryAt(Begin).Words)
      Cursor.Room = Log->addChunk();
    if (WordCount - Begin <= Cursor.Room.size())
      End = WordCount;
    while (End < WordCount && End + entryAt(End).Words - Begin <= Cursor.Room.size())
      End += entryAt(End).Words;
    *std::copy(&Words[Begin], &Words[End], Cursor.Room.data()) = 0;
    Cursor.Room = Cursor.Room.subspan(End - Begin);
  }
  // The next cluster will need about as much.
  constexpr size_t WordsInCacheLine = 8, MostAhead = 512;
  for (size_t Ahead = 0; Ahead < std::min({WordCount, Cursor.Room.size(), MostAhead});
       Ahead += WordsInCacheLine)
    __builtin_prefetch(&Cursor.Room[Ahead], 1);
  if (WordCount && !Knowledges.empty())
    Log->keepAlive(Knowledges);
  if (Charged)
    Log->charge(-static_cast<int64_t>(Charged * sizeof(uint64_t)));

  Knowledges.clear();
  HeapScreens.clear();
  WordCount = Charged = HeapScreensKept = LineCount = 0;
  ++Generation;
}

} // namespace waste::check
