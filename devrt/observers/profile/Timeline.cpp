#include "devrt/observers/profile/Timeline.h"

#include "devrt/base/options/Options.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>

namespace waste::profile {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t MostSpans = 1'000'000;
constexpr double StillOpen = -1;

const Clock::time_point ProgramStart = Clock::now();

double now() {
  return std::chrono::duration<double, std::micro>(Clock::now() - ProgramStart).count();
}

struct Recorder {
  std::mutex Lock;
  Timeline Recorded;
  std::map<std::string, uint32_t> TrackIndices;
};

Recorder &recorder() {
  static Recorder &TheRecorder = *new Recorder;
  return TheRecorder;
}

} // namespace

bool keepsTimeline() {
  static const bool IsWanted =
      !runOptions().TimelineFile.empty() ||
      std::ranges::any_of(runOptions().ProfileFiles,
                          [](const std::string &File) { return File.ends_with(".html"); });
  return IsWanted;
}

SpanId beginSpan(const std::string &Track, std::string Name, Category Kind) {
  auto &[Lock, Recorded, TrackIndices] = recorder();
  const std::lock_guard Guard(Lock);
  if (Recorded.Spans.size() == MostSpans) {
    ++Recorded.Dropped;
    return 0;
  }
  const auto [Index, IsNew] = TrackIndices.try_emplace(Track, Recorded.Tracks.size());
  if (IsNew)
    Recorded.Tracks.push_back(Track);
  const double Start = now();
  Recorded.Spans.push_back(
      {std::move(Name), Index->second, Kind, Start, Kind == Category::Mark ? Start : StillOpen});
  return Recorded.Spans.size();
}

void endSpan(SpanId Id) {
  const std::lock_guard Guard(recorder().Lock);
  std::vector<Span> &Spans = recorder().Recorded.Spans;
  if (Id - 1 < Spans.size() && Spans[Id - 1].End == StillOpen)
    Spans[Id - 1].End = now();
}

Timeline timelineSoFar() {
  const std::lock_guard Guard(recorder().Lock);
  Timeline Copy = recorder().Recorded;
  for (const double End = now(); Span & Each : Copy.Spans)
    if (Each.End == StillOpen)
      Each.End = End;
  return Copy;
}

} // namespace waste::profile
