#include "devrt/memory/Copy.h"

#include "devrt/base/options/Options.h"
#include "devrt/memory/Allocation.h"

#include <algorithm>
#include <cstring>

// GCC's omp.h lacks it.
extern "C" void kmp_set_blocktime(int Milliseconds);

namespace waste::memory {
namespace {

/// Less than this is done sooner than a worker wakes.
constexpr size_t LeastBytesPerWorker = size_t{1} << 20;

size_t workersFor(Extent Size) {
  return std::clamp<size_t>(Size.bytes() / LeastBytesPerWorker, 1, workerCount());
}

struct Position {
  size_t Column, Row, Slice;
};

char *at(Box Within, Position Where) {
  return Within.Memory + Where.Slice * Within.Pitch.Slice + Where.Row * Within.Pitch.Row +
         Where.Column;
}

/// Calls Action(Position, Length) on runs within rows, which together cover the box's bytes from
/// Begin up to End.
template <class Function> void forEachRun(Extent Size, size_t Begin, size_t End, Function Action) {
  const size_t FirstRow = Begin / Size.Width;
  Position Where{Begin % Size.Width, FirstRow % Size.Height, FirstRow / Size.Height};
  while (Begin < End) {
    const size_t Length = std::min(Size.Width - Where.Column, End - Begin);
    Action(Where, Length);
    Begin += Length;
    const bool EndsSlice = Where.Row + 1 == Size.Height;
    Where = EndsSlice ? Position{0, 0, Where.Slice + 1} : Position{0, Where.Row + 1, Where.Slice};
  }
}

template <class Function> void shareRuns(Extent Size, size_t Workers, Function Action) {
  const size_t Total = Size.bytes();
  if (Workers == 1)
    return forEachRun(Size, 0, Total, Action);
  const size_t Share = roundUp(Total / Workers + 1, 64);
  // By default, idle workers spin for 200 ms.
  kmp_set_blocktime(1);
#pragma omp parallel for num_threads(workerCount())
  for (size_t I = 0; I < Workers; ++I)
    forEachRun(Size, I * Share, std::min(Total, (I + 1) * Share), Action);
}

bool overlap(Box To, Box From, Extent Size) {
  return addressOf(To.Memory) < addressOf(From.Memory) + spanOf(From.Pitch, Size) &&
         addressOf(From.Memory) < addressOf(To.Memory) + spanOf(To.Pitch, Size);
}

} // namespace

uint64_t spanOf(Pitches Pitch, Extent Size) {
  uint64_t Rows = 0;
  uint64_t Slices = 0;
  uint64_t Span = 0;
  const bool Overflows = __builtin_mul_overflow(Size.Height - 1, Pitch.Row, &Rows) ||
                         __builtin_mul_overflow(Size.Depth - 1, Pitch.Slice, &Slices) ||
                         __builtin_add_overflow(Rows, Slices, &Span) ||
                         __builtin_add_overflow(Span, Size.Width, &Span);
  return Overflows ? UINT64_MAX : Span;
}

void copy(Box To, Box From, Extent Size) {
  shareRuns(
      Size, overlap(To, From, Size) ? 1 : workersFor(Size),
      [&](Position Where, size_t Length) { std::memmove(at(To, Where), at(From, Where), Length); });
}

void fill(Box To, uint8_t Value, Extent Size) {
  shareRuns(Size, workersFor(Size),
            [&](Position Where, size_t Length) { std::memset(at(To, Where), Value, Length); });
}

} // namespace waste::memory
