#include "devrt/observers/check/RaceShadow.h"

#include <algorithm>
#include <tuple>

namespace waste::check {
namespace {

using abi::Strength;

unsigned firstOf(LineBytes Bytes) {
  const auto Low = static_cast<uint64_t>(Bytes);
  return Low ? std::countr_zero(Low) : 64 + std::countr_zero(static_cast<uint64_t>(Bytes >> 64));
}

/// The lanes of a record that access a byte, and the end of what they access in the line.
struct Users {
  unsigned First, End;
  uint32_t LastByte;
};

Users usersOf(const Record &Whole, unsigned Byte) {
  if (Whole.LaneCount == 1 || Whole.Stride == 0)
    return {0, Whole.LaneCount, LineSize};
  const uint32_t Index = (Byte - Whole.Start) / Whole.Stride;
  return {Index, Index + 1, std::min(Whole.Start + Index * Whole.Stride + Whole.Size, LineSize)};
}

/// Whether each byte that both have is plainly accessed by one and the same thread.
[[gnu::always_inline]] inline bool haveSameOwners(const Record &Old, const Record &New) {
  if (Old.First.Block != New.First.Block)
    return false;
  if (Old.LaneCount == 1 || New.LaneCount == 1)
    return Old.LaneCount == New.LaneCount && Old.First.Thread == New.First.Thread;
  // The same elements, or other fields of the same structs.
  const int64_t Threads = int64_t{New.First.Thread} - Old.First.Thread;
  const int64_t Distance = int64_t{New.Start} - Old.Start - Threads * Old.Stride;
  return Old.Stride == New.Stride && Old.Stride != 0 && Distance + New.Size <= Old.Stride &&
         Old.Size - Distance <= Old.Stride;
}

/// A volatile access is good enough to meet an atomic one, or a poll, but not another of its own.
bool maySynchronize(const Record &Old, const Record &New) {
  const auto [Weaker, Stronger] = std::minmax(Old.Order, New.Order);
  return Weaker != Strength::Plain && Stronger != Strength::Volatile &&
         ((Weaker != Strength::BlockAtomic && Stronger != Strength::BlockAtomic) ||
          Old.First.Block == New.First.Block);
}

/// Whether all that can race with Old could do so with New.
bool standsFor(const Record &New, const Record &Old) {
  return New.writes() && (New.Order == Strength::Plain ||
                          (New.Order == Strength::Volatile && Old.Order != Strength::Plain &&
                           Old.Order != Strength::BlockAtomic));
}

/// Compares one access with earlier ones.
class Trial {
public:
  Trial(Record &New, Judge &Court) : New(New), Court(Court) {}

  /// Returns the bytes at which Old precedes.
  [[gnu::always_inline]] LineBytes hear(Record &Old) {
    const LineBytes Common = Old.Bytes & New.Bytes;
    if (haveSameOwners(Old, New))
      return Common;
    if (maySynchronize(Old, New) || !(Old.writes() || New.writes()))
      return 0;
    return Court.allPrecede(Old, New) ? Common : hearLanes(Old, Common);
  }

  /// Each access to a word that all threads write would otherwise be compared with all the others.
  bool hasHeardEnough() const { return Rivals >= MostRivals; }

private:
  static constexpr unsigned MostRivals = 8;

  [[gnu::noinline]] LineBytes hearLanes(Record &Old, LineBytes Common) {
    LineBytes Preceding = 0;
    bool IsRival = false;
    for (LineBytes Left = Common; Left;) {
      const unsigned Byte = firstOf(Left);
      const Users Olds = usersOf(Old, Byte), News = usersOf(New, Byte);
      bool Precedes = true;
      for (unsigned NewIndex = News.First; NewIndex < News.End; ++NewIndex)
        for (unsigned OldIndex = Olds.First; OldIndex < Olds.End; ++OldIndex) {
          const Encounter Two{Old, New, OldIndex, NewIndex, Byte};
          const Judge::Verdict Found = Court.order(Two);
          Precedes &= Found == Judge::Precedes;
          if (Found == Judge::Unordered) {
            IsRival = true;
            report(Old, Two);
            break;
          }
        }
      const LineBytes Judged = Left & bytesBetween(Byte, std::min(Olds.LastByte, News.LastByte));
      Preceding |= Precedes ? Judged : 0;
      Left &= ~Judged;
    }
    Rivals += IsRival;
    return Preceding;
  }

  void report(Record &Old, const Encounter &Race) {
    bool IsHarmless = (New.writes() ? New : Old).IsRedundant;
    if (Old.writes() && New.writes()) {
      IsHarmless = Old.Site->Kind == abi::Event::Write && New.Site->Kind == abi::Event::Write &&
                   !(New.Site->Traits & abi::LacksValue) && Court.writeSameValue(Race);
      Old.IsRedundant |= IsHarmless;
      New.IsRedundant |= IsHarmless;
    }
    uint32_t &Told = Reported[IsHarmless];
    if (!(std::exchange(Told, Told | 1U << Race.NewIndex) >> Race.NewIndex & 1))
      Court.report(Race, IsHarmless);
  }

  Record &New;
  Judge &Court;
  unsigned Rivals = 0;
  std::array<uint32_t, 2> Reported{}; ///< The lanes with an error, and with a warning.
};

/// Records with the same key come from the same instruction in the same threads, at the same bytes
/// unless it is one thread.
auto keyOf(const Record &Each) {
  const bool IsOne = Each.LaneCount == 1;
  return std::tuple(Each.First.Block, Each.First.Thread, Each.Site->Index, Each.LaneCount,
                    IsOne ? 0 : Each.Start, IsOne ? 0 : Each.Stride, Each.Order);
}

/// Whether one record can hold both.
bool areSimultaneous(const Record &One, const Record &Other) {
  return One.First.When == Other.First.When && One.Tag == Other.Tag &&
         One.IsRedundant == Other.IsRedundant;
}

} // namespace

void RaceShadow::unlink(uint32_t &Link) {
  const uint32_t Index = std::exchange(Link, Records[Link].Next);
  Records[Index].Next = std::exchange(Free, Index);
}

void RaceShadow::compare(Line &Here, Record &New, Usage How, Judge &Court) {
  Trial Case(New, Court);
#pragma clang loop unroll(full)
  for (const Usage Other : {Writes, Reads, Atomics}) {
    if ((Other == How && How != Writes) || !(Here.Bytes[Other] & New.Bytes))
      continue;
    LineBytes Remaining = 0;
    uint32_t *Link = &Here.Newest[Other];
    while (*Link && !Case.hasHeardEnough()) {
      Record &Old = Records[*Link];
      if (Old.Bytes & New.Bytes)
        if (const LineBytes Preceding = Case.hear(Old); standsFor(New, Old))
          Old.Bytes &= ~Preceding;
      Remaining |= Old.Bytes;
      if (Old.Bytes) {
        Link = &Old.Next;
      } else {
        unlink(*Link);
        Here.Added -= Here.Added != 0;
      }
    }
    if (!*Link)
      Here.Bytes[Other] = Remaining;
  }
}

/// For records with the same first thread. Each thread of a loop may go through its own elements.
bool RaceShadow::fitsInto(const Record &New, const Record &Old) {
  if (Old.Site != New.Site || Old.LaneCount != New.LaneCount ||
      Old.First.Block != New.First.Block || Old.Order != New.Order || !areSimultaneous(Old, New))
    return false;
  const int64_t Distance = int64_t{New.Start} - Old.Start;
  return New.LaneCount == 1 ||
         (Old.Stride == New.Stride &&
          (Distance == 0 || (Distance > 0 && Distance + New.Size <= New.Stride)));
}

/// Moves the record at Index into the newest one, and says whether that has changed.
bool RaceShadow::extend(Line &Here, uint32_t Index, Usage How) {
  Record &Old = Records[Here.Newest[How]], &New = Records[Index];
  New.Next = std::exchange(Free, Index);
  if (New.LaneCount > 1)
    Old.Size = std::max(Old.Size, New.Start - Old.Start + New.Size);
  Here.Bytes[How] |= New.Bytes;
  const bool IsNews = New.Bytes & ~Old.Bytes;
  Old.Bytes |= New.Bytes;
  return IsNews;
}

/// A loop that only reads would add records without end, but its last turn stands for the others.
void RaceShadow::thinOut(Line &Here) {
  Here.Added = Here.Kept = 0;
  std::vector<std::pair<size_t, Record *>> Order; // Each with its age.
  for (uint32_t &Newest : Here.Newest) {
    Order.clear();
    for (uint32_t Index = Newest; Index; Index = Records[Index].Next)
      Order.emplace_back(Order.size(), &Records[Index]);
    std::ranges::sort(Order, {},
                      [](auto &Each) { return std::pair(keyOf(*Each.second), Each.first); });
    Record *Later = nullptr;
    LineBytes Covered = 0;
    for (const auto &[Age, Own] : Order) {
      Record &Each = *Own;
      const bool IsAlike = Later && Later->Site == Each.Site && keyOf(*Later) == keyOf(Each);
      Each.Bytes &= IsAlike ? ~Covered : ~LineBytes{};
      Covered = (IsAlike ? Covered : 0) | Each.Bytes;
      if (IsAlike && areSimultaneous(*Later, Each)) {
        Later->Bytes |= std::exchange(Each.Bytes, 0);
        Later->Size = std::max(Later->Size, Each.Size);
      } else if (Each.Bytes) {
        Later = &Each;
      }
    }
    for (uint32_t *Link = &Newest; *Link;) {
      if (Records[*Link].Bytes) {
        ++Here.Kept;
        Link = &Records[*Link].Next;
      } else {
        unlink(*Link);
      }
    }
  }
}

void RaceShadow::forget(Line &Here) {
  if (Here.Generation == Generation)
    for (uint32_t &Newest : Here.Newest)
      while (Newest)
        unlink(Newest);
  Here = {};
}

} // namespace waste::check
