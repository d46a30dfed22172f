// What one running cluster has done to global memory: the lines of its own shadow, and the entries
// that it will add to the launch's RaceLog.
#pragma once

#include "devrt/observers/check/RaceLog.h"

namespace waste::check {

/// Where a worker puts the entries of the clusters that it has finished.
struct LogCursor {
  std::shared_ptr<RaceLog> Log;
  std::span<uint64_t> Room;
};

class ClusterLog {
public:
  struct Line {
    RaceShadow::Line Recent;
    LineBytes Read, Updated; ///< Ever. A write counts as both.
    Screen *Where;
    uint64_t *Cell;
    bool IsNews; ///< To the screen, once that has been marked.
  };

  void begin(const std::shared_ptr<RaceLog> &Whole, uint32_t Number);
  /// Marks the screens, and hands the entries over.
  void end(LogCursor &Cursor);
  bool isOverBudget() const { return Log->isOverBudget(); }

  Screen &screenOf(const memory::Region &Region) {
    Screen *&Cached = RecentScreens[hashOf(Region.Begin) % RecentScreens.size()];
    if (!Cached || Cached->Begin != Region.Begin) [[unlikely]]
      Cached = &findScreen(Region);
    return *Cached;
  }
  /// Valid until the next call.
  [[gnu::always_inline]] Line &lineOf(Screen &Where, uint64_t Address) {
    uint64_t *Cell = &Where.cellOf(Address);
    Slot *Own = &slotOf(Cell);
    if (Own->Generation == Generation)
      return Lines[Own->Index];
    if (4 * LineCount >= SlotMask) [[unlikely]] {
      grow();
      Own = &slotOf(Cell);
    }
    __builtin_prefetch(Cell, 1);
    *Own = {Cell, Generation, LineCount};
    Line &Added = Lines[LineCount++];
    Added.Recent.Generation = 0;
    Added.Read = Added.Updated = 0;
    Added.Where = &Where;
    Added.Cell = Cell;
    return Added;
  }

  /// Begins the entries of an event. Values are those of its lanes, if it has any.
  void beginEvent(const abi::EventSite &Site, const uint64_t *Values);
  /// Known may be null.
  void add(const exec::Run &Lanes, Screen &Where, const Occasion &Common, uint32_t Stage,
           const Knowledge *Known);

  /// Between events. It does the work only when the heap blocks that it knows have doubled.
  void forgetFreedMemory(RaceShadow &Shadow) {
    if (HeapScreens.size() > 2 * HeapScreensKept + FewHeapScreens) [[unlikely]]
      dropFreedScreens(&Shadow);
  }

private:
  static constexpr size_t FewHeapScreens = 1024;

  struct Slot {
    const uint64_t *Cell;
    uint32_t Generation, Index;
  };

  static uint64_t hashOf(uint64_t Key) { return Key * 0x9e37'79b9'7f4a'7c15 >> 32; }
  Slot &slotOf(const uint64_t *Cell) {
    for (uint64_t Place = hashOf(reinterpret_cast<uint64_t>(Cell));; ++Place)
      if (Slot &Each = Slots[Place & SlotMask]; Each.Generation != Generation || Each.Cell == Cell)
        return Each;
  }
  LogEntry &entryAt(size_t Word) { return *reinterpret_cast<LogEntry *>(&Words[Word]); }

  Screen &findScreen(const memory::Region &Region);
  void grow();
  void reindex();
  void dropFreedScreens(RaceShadow *Shadow);
  template <class Predicate> void keepEntries(Predicate Keep);
  bool tellsNews(const LogEntry &Entry);

  std::shared_ptr<RaceLog> Log;
  uint32_t Cluster = 0;
  bool UsesHeap = false;
  std::array<Screen *, 16> RecentScreens{};
  std::vector<Screen *> HeapScreens; ///< Those that it was the first to use.
  size_t HeapScreensKept = 0;

  std::vector<Line> Lines;
  std::vector<Slot> Slots{1}; ///< A hash table of them.
  uint32_t LineCount = 0, Generation = 1;
  uint64_t SlotMask = 0;

  std::vector<uint64_t> Words;
  size_t WordCount = 0, Charged = 0;
  std::vector<std::unique_ptr<Knowledge>> Knowledges;
  LogEntry *Open = nullptr; ///< The entry that more runs may join.
  std::array<uint16_t, size_t{2} * abi::WarpSize> Digests{};
};

} // namespace waste::check
