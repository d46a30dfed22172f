// Stopwatches.
#include "devrt/libraries/cutil/Twins.h"

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

namespace {

using Clock = std::chrono::steady_clock;

struct Timer {
  std::optional<Clock::time_point> RunningSince;
  Clock::duration Total{};
  unsigned Laps = 0;

  Clock::duration elapsed() const {
    return RunningSince ? Total + (Clock::now() - *RunningSince) : Total;
  }
};

struct State {
  std::mutex Lock;
  std::map<unsigned, Timer> Timers;
  unsigned Created = 0;
  std::map<int, Clock::time_point> Counters;
};

State &state() {
  static State &TheState = *new State;
  return TheState;
}

template <class Function> CUTBoolean withTimer(unsigned Handle, Function Action) {
  const std::lock_guard Guard(state().Lock);
  const auto Entry = state().Timers.find(Handle);
  if (Entry == state().Timers.end()) {
    waste::cutil::complain("there is no timer " + std::to_string(Handle));
    return CUTFalse;
  }
  Action(Entry->second);
  return CUTTrue;
}

float millisecondsOf(Clock::duration Time) {
  return std::chrono::duration<float, std::milli>(Time).count();
}

} // namespace

CUTBoolean cutCreateTimer(unsigned *Handle) {
  if (!Handle)
    return CUTFalse;
  const std::lock_guard Guard(state().Lock);
  *Handle = ++state().Created;
  state().Timers[*Handle] = {};
  return CUTTrue;
}

CUTBoolean cutDeleteTimer(unsigned Handle) {
  return withTimer(Handle, [&](Timer &) { state().Timers.erase(Handle); });
}

CUTBoolean cutStartTimer(unsigned Handle) {
  return withTimer(Handle, [](Timer &Watch) { Watch.RunningSince = Clock::now(); });
}

CUTBoolean cutStopTimer(unsigned Handle) {
  return withTimer(Handle, [](Timer &Watch) {
    Watch = {std::nullopt, Watch.elapsed(), Watch.Laps + Watch.RunningSince.has_value()};
  });
}

CUTBoolean cutResetTimer(unsigned Handle) {
  return withTimer(Handle, [](Timer &Watch) {
    Watch = {Watch.RunningSince ? std::optional(Clock::now()) : std::nullopt};
  });
}

float cutGetTimerValue(unsigned Handle) {
  float Result = 0;
  withTimer(Handle, [&](Timer &Watch) { Result = millisecondsOf(Watch.elapsed()); });
  return Result;
}

float cutGetAverageTimerValue(unsigned Handle) {
  float Result = 0;
  withTimer(Handle,
            [&](Timer &Watch) { Result = millisecondsOf(Watch.Total) / std::max(Watch.Laps, 1U); });
  return Result;
}

double shrDeltaT(int Counter) {
  const std::lock_guard Guard(state().Lock);
  const Clock::time_point Now = Clock::now();
  Clock::time_point &Last = state().Counters.try_emplace(Counter, Now).first->second;
  return std::chrono::duration<double>(Now - std::exchange(Last, Now)).count();
}
