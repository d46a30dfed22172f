// A thread looks at the oldest running launch a few times a second, so a launch reads no clock.
#include "devrt/core/launch/Progress.h"

#include "devrt/base/options/Options.h"
#include "devrt/base/platform/Terminal.h"
#include "devrt/base/platform/Threads.h"
#include "devrt/base/report/StatusLine.h"
#include "devrt/engine/exec/WarpLayout.h"

#include <algorithm>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

using namespace waste::exec;

namespace waste::launch {
namespace {

constexpr auto Tick = std::chrono::milliseconds(250);
constexpr unsigned TicksBeforeShowing = 12;

struct Watched {
  const Grid *Launch;
  unsigned Ticks = 0;
};

struct Display {
  std::mutex Lock;
  std::vector<Watched> Launches;
  bool HasThread = false;
};

Display &display() {
  static Display &TheDisplay = *new Display;
  return TheDisplay;
}

std::string describe(const Grid &Launch) {
  const uint64_t Size = volumeOf(Launch.ClusterDim), Done = Launch.ClustersDone;
  return "wastecc: " + std::to_string(Done * Size) + " of " +
         std::to_string(Launch.ClusterCount * Size) + " blocks (" +
         std::to_string(100 * Done / Launch.ClusterCount) + "%) of kernel '" +
         Launch.Work.Kernel->DisplayName + "'";
}

void watch() {
  for (Display &Shown = display();;) {
    std::this_thread::sleep_for(Tick);
    const std::lock_guard Guard(Shown.Lock);
    for (Watched &Each : Shown.Launches)
      ++Each.Ticks;
    if (!Shown.Launches.empty() && Shown.Launches.front().Ticks > TicksBeforeShowing)
      report::showStatus(describe(*Shown.Launches.front().Launch));
  }
}

} // namespace

bool showsProgress() {
  static const bool IsWelcome = platform::hasTerminal() && !runOptions().IsDebugged;
  return IsWelcome;
}

Progress::Progress(const Grid &Launch) : Launch(Launch) {
  if (!showsProgress())
    return;
  Display &Shown = display();
  const std::lock_guard Guard(Shown.Lock);
  Shown.Launches.push_back({&Launch});
  if (!std::exchange(Shown.HasThread, true))
    platform::startDeafThread(watch);
}

Progress::~Progress() {
  if (!showsProgress())
    return;
  Display &Shown = display();
  const std::lock_guard Guard(Shown.Lock);
  if (Shown.Launches.front().Launch == &Launch)
    report::eraseStatus();
  std::erase_if(Shown.Launches, [&](const Watched &Each) { return Each.Launch == &Launch; });
}

} // namespace waste::launch
