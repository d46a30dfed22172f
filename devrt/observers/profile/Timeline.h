// What ran when: the work of streams, and the ranges that a program marks with NVTX.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace waste::profile {

enum class Category : uint8_t { Stream, Range, Mark };

struct Span {
  std::string Name;
  uint32_t Track;
  Category Kind;
  double Start, End; ///< In microseconds since the program started.
};

struct Timeline {
  std::vector<std::string> Tracks;
  std::vector<Span> Spans; ///< By their starts.
  uint64_t Dropped = 0;    ///< Those for which there was no room.
};

/// Whether an option asks for one. The other functions are safe from many threads.
bool keepsTimeline();

/// 0 stands for none.
using SpanId = uint64_t;
SpanId beginSpan(const std::string &Track, std::string Name, Category Kind);
void endSpan(SpanId Id);

/// Spans that are still open end now.
Timeline timelineSoFar();

} // namespace waste::profile
