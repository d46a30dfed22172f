#include "devrt/memory/Extents.h"

#include "devrt/memory/Allocation.h"

namespace waste::memory {

std::span<char> Extents::add(std::span<char> Range) {
  Bytes += Range.size();
  char *End = Range.data() + Range.size();
  size_t Size = Range.size();
  auto Absorb = [&](auto Neighbour) {
    Size += Neighbour->second;
    BySize.erase({Neighbour->second, Neighbour->first});
    return ByEnd.erase(Neighbour);
  };
  auto Next = ByEnd.lower_bound(Range.data());
  if (Next != ByEnd.end() && Next->first == Range.data())
    Next = Absorb(Next);
  if (Next != ByEnd.end() && Next->first - Next->second == End) {
    End = Next->first;
    Next = Absorb(Next);
  }
  ByEnd.emplace_hint(Next, End, Size);
  BySize.emplace(Size, End);
  return {End - Size, Size};
}

char *Extents::take(size_t Size, size_t Alignment) {
  auto GapOf = [&](auto Extent) { return -addressOf(Extent->second - Extent->first) % Alignment; };
  auto Best = BySize.lower_bound({Size, nullptr});
  if (Best != BySize.end() && GapOf(Best) + Size > Best->first)
    Best = BySize.lower_bound({Size + Alignment, nullptr});
  if (Best == BySize.end())
    return nullptr;

  const size_t Gap = GapOf(Best);
  auto Node = BySize.extract(Best);
  auto &[Left, End] = Node.value();
  char *Begin = End - Left;
  Left -= Gap + Size;
  Bytes -= Gap + Size;
  if (Left == 0) {
    ByEnd.erase(End);
  } else {
    ByEnd[End] = Left;
    BySize.insert(std::move(Node));
  }
  if (Gap != 0)
    add({Begin, Gap});
  return Begin + Gap;
}

std::vector<std::span<char>> Extents::takeAll() {
  std::vector<std::span<char>> All;
  All.reserve(ByEnd.size());
  for (const auto &[End, Size] : ByEnd)
    All.emplace_back(End - Size, Size);
  *this = {};
  return All;
}

} // namespace waste::memory
