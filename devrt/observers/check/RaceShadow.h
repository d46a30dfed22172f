// The accesses to each 128-byte line of memory that a later one might still race with.
//
// A record stands for a run of lanes, and has a bit for each byte, so a warp's access is usually
// one record and costs one test. It is dropped only where a later access does all its work: if A
// precedes a write B of the same byte, whatever races with A races with B too. So every access that
// races with an earlier one is found, however many threads have used its bytes.
#pragma once

#include "devrt/engine/exec/Observer.h"
#include "devrt/observers/check/Knowledge.h"

namespace waste::check {

constexpr uint32_t LineSize = 128;
/// A set of the bytes of a line.
using LineBytes = __uint128_t;

/// Those from Begin up to End, which must be within the line and in that order.
inline LineBytes bytesBetween(uint32_t Begin, uint32_t End) {
  if (End - Begin == LineSize)
    return ~LineBytes{};
  return ((LineBytes{1} << (End - Begin)) - 1) << Begin;
}

/// For a run with gaps, several of whose lanes are in one line.
class Comb {
public:
  explicit Comb(const exec::Run &Whole) : Stride(Whole.Stride), Teeth(bytesBetween(0, Whole.Size)) {
    for (uint32_t Period = Stride; Period < LineSize; Period *= 2)
      Teeth |= Teeth << Period;
  }

  /// The bytes of a line that starts this far beyond the start of some element.
  LineBytes at(uint32_t Distance) const {
    const uint32_t Phase = Distance % Stride;
    return Phase == 0 ? Teeth : Teeth >> Phase | Teeth << (Stride - Phase);
  }

private:
  uint32_t Stride;
  LineBytes Teeth;
};

/// Calls Visit with the address of each line that a range reaches, and its bytes there.
template <class Visitor>
[[gnu::always_inline]] inline void forEachLine(uint64_t Address, uint64_t Size, Visitor Visit) {
  for (const uint64_t End = Address + Size; Address < End;) {
    const uint64_t Line = Address / LineSize * LineSize;
    Visit(Line, bytesBetween(Address - Line, std::min<uint64_t>(End - Line, LineSize)));
    Address = Line + LineSize;
  }
}

template <class Visitor>
[[gnu::noinline]] void forEachLineWithGaps(const exec::Run &Whole, Visitor Visit) {
  if (Whole.Stride >= LineSize) {
    for (unsigned Index = 0; Index < Whole.LaneCount; ++Index) {
      const exec::Run One = Whole.ofLane(Index);
      forEachLine(One.address(), One.Size,
                  [&](uint64_t Line, LineBytes Bytes) { Visit(Line, Bytes, One); });
    }
    return;
  }
  const Comb Pattern(Whole);
  const uint64_t Origin = Whole.address() - uint64_t{Whole.Stride} * LineSize;
  forEachLine(Whole.address(), Whole.bytes(), [&](uint64_t Line, LineBytes Bytes) {
    Visit(Line, Bytes & Pattern.at(Line - Origin), Whole);
  });
}

/// The same for a run. Visit also gets lanes of it that include all who access those bytes.
template <class Visitor>
[[gnu::always_inline]] inline void forEachLine(const exec::Run &Whole, Visitor Visit) {
  if (Whole.Stride > Whole.Size)
    return forEachLineWithGaps(Whole, Visit);
  forEachLine(Whole.address(), Whole.bytes(),
              [&](uint64_t Line, LineBytes Bytes)
                  __attribute__((always_inline)) { Visit(Line, Bytes, Whole); });
}

/// Two accesses cannot race if both are reads, or both are atomic for all who take part.
enum Usage : uint8_t { Writes, Reads, Atomics, UsageCount };

/// IsOneBlock says whether the accesses that it will be compared with are all of its own block.
inline Usage usageOf(abi::Event Kind, abi::Strength Order, bool IsOneBlock) {
  if (Order == abi::Strength::Atomic || (Order == abi::Strength::BlockAtomic && IsOneBlock))
    return Atomics;
  return Kind == abi::Event::Read ? Reads : Writes;
}

/// What the records of one event have in common.
struct Occasion {
  const abi::EventSite *Site;
  uint32_t Block, Warp;
  Time When;
  uint32_t Tag;
  abi::Strength Order;
  Usage How;
};

struct Record {
  LineBytes Bytes;
  const abi::EventSite *Site;
  Stamp First;   ///< Of its first lane.
  int32_t Start; ///< That lane's address, from the start of the line.
  uint32_t Stride, Size;
  uint32_t Tag; ///< For the judge's own use.
  uint32_t Next;
  uint8_t LaneCount;
  abi::Strength Order;
  bool IsRedundant; ///< It writes a value that another thread writes too.

  bool writes() const { return Site->Kind != abi::Event::Read; }
  Stamp stampOf(unsigned Index) const { return {First.Block, First.Thread + Index, First.When}; }
  /// Whether Known includes the access of one of its lanes, as far as Later is concerned. The
  /// thread that draws the last ticket may reset the counter, but not read what was not fenced.
  bool isAmong(const Knowledge &Known, unsigned Index, const Record &Later) const {
    return Known.covers(stampOf(Index)) ||
           (Order != abi::Strength::Plain && writes() && Later.writes() &&
            Known.covers(stampOf(Index), Knowledge::Flags));
  }
};

/// One lane of each of two records, counted from their first, and a byte that both access.
struct Encounter {
  const Record &Old, &New;
  unsigned OldIndex, NewIndex, Byte;
};

/// Knows the order of the accesses that a shadow holds.
class Judge {
public:
  enum Verdict : uint8_t {
    Precedes,
    Elsewhere, ///< It need not precede, but is no race for this judge to report.
    Unordered,
  };

  /// Whether every lane of Old plainly precedes every lane of New.
  virtual bool allPrecede(const Record &Old, const Record &New) = 0;
  virtual Verdict order(const Encounter &Two) = 0;
  /// For two plain or volatile writes.
  virtual bool writeSameValue(const Encounter &Two) = 0;
  virtual void report(const Encounter &Race, bool IsHarmless) = 0;

protected:
  ~Judge() = default;
};

class RaceShadow {
public:
  /// Its owner keeps it. A zeroed one is empty.
  struct Line {
    std::array<LineBytes, UsageCount> Bytes; ///< At least those of its records.
    std::array<uint32_t, UsageCount> Newest;
    uint32_t Generation;
    uint32_t Added, Kept; ///< Records since it was last thinned out, and those that stayed then.
  };

  /// Reports the races of an access to the line at Address. It must not precede any that has been
  /// added. Returns false if it only repeats one.
  [[gnu::always_inline]] bool add(Line &Here, uint64_t Address, LineBytes Bytes,
                                  const exec::Run &Lanes, const Occasion &Common, Judge &Court) {
    // A copy of a record that has just been filled in would stall the processor.
    const uint32_t Index = allocate();
    Record &New = Records[Index];
    New.Bytes = Bytes;
    New.Site = Common.Site;
    New.First = {Common.Block, Common.Warp * abi::WarpSize + Lanes.FirstLane, Common.When};
    New.Start = static_cast<int32_t>(Lanes.address() - Address);
    New.Stride = Lanes.Stride;
    New.Size = Lanes.Size;
    New.Tag = Common.Tag;
    New.LaneCount = Lanes.LaneCount;
    New.Order = Common.Order;
    New.IsRedundant = false;

    const Usage How = Common.How;
    if (Here.Generation != Generation) {
      Here = {};
      Here.Generation = Generation;
    } else {
      const LineBytes Rivals = Here.Bytes[Writes] | (How == Reads ? 0 : Here.Bytes[Reads]) |
                               (How == Atomics ? 0 : Here.Bytes[Atomics]);
      if (Rivals & Bytes)
        compare(Here, New, How, Court);
      if (const Record &Last = Records[Here.Newest[How]];
          Here.Newest[How] && Last.First.Thread == New.First.Thread && fitsInto(New, Last))
        return extend(Here, Index, How);
    }
    New.Next = std::exchange(Here.Newest[How], Index);
    Here.Bytes[How] |= Bytes;
    if (++Here.Added > Here.Kept + FewRecords) [[unlikely]]
      thinOut(Here);
    return true;
  }

  /// Empties every line, for when all that has been added precedes all that is to come.
  void forget() {
    ++Generation;
    Used = 1;
    Free = 0;
  }
  void forget(Line &Here);

  /// For tests: the most records that it has held since it last forgot them.
  size_t size() const { return Used - 1; }

private:
  static constexpr uint32_t FewRecords = 96;

  uint32_t allocate() {
    if (Free)
      return std::exchange(Free, Records[Free].Next);
    if (Used >= Room) [[unlikely]]
      Records.resize(Room = std::max(32U, 2 * Room));
    return Used++;
  }
  void unlink(uint32_t &Link);
  void compare(Line &Here, Record &New, Usage How, Judge &Court);
  static bool fitsInto(const Record &New, const Record &Old);
  bool extend(Line &Here, uint32_t Index, Usage How);
  void thinOut(Line &Here);

  std::vector<Record> Records; ///< The first is not used.
  uint32_t Room = 0, Used = 1, Free = 0, Generation = 1;
};

} // namespace waste::check
