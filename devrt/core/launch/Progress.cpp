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
constexpr unsigned TicksInSecond = 4;

struct Display {
  std::mutex Lock;
  std::vector<Progress *> Watched;
  const Progress *Shown = nullptr;
  bool HasThread = false;
};

Display &display() {
  static Display &TheDisplay = *new Display;
  return TheDisplay;
}

} // namespace

std::string Progress::describe() const {
  if (!Launch)
    return "wastecc: compiling for " + std::to_string(Ticks / TicksInSecond) + " s: " +
           (CompiledKernel.empty() ? "a module" : "kernel '" + std::string(CompiledKernel) + "'");
  const uint64_t Size = volumeOf(Launch->ClusterDim), Done = Launch->ClustersDone;
  return "wastecc: " + std::to_string(Done * Size) + " of " +
         std::to_string(Launch->ClusterCount * Size) + " blocks (" +
         std::to_string(100 * Done / Launch->ClusterCount) + "%) of kernel '" +
         Launch->Work.Kernel->DisplayName + "'";
}

void Progress::watch() {
  auto IsLongCompile = [](const Progress *Of) {
    return !Of->Launch && Of->Ticks > 2 * TicksInSecond;
  };
  auto IsLong = [](const Progress *Of) { return Of->Ticks > 3 * TicksInSecond; };
  for (Display &All = display();;) {
    std::this_thread::sleep_for(Tick);
    const std::lock_guard Guard(All.Lock);
    for (Progress *Each : All.Watched)
      ++Each->Ticks;
    auto Chosen = std::ranges::find_if(All.Watched, IsLongCompile);
    if (Chosen == All.Watched.end())
      Chosen = std::ranges::find_if(All.Watched, IsLong);
    if (Chosen != All.Watched.end())
      report::showStatus((All.Shown = *Chosen)->describe());
  }
}

bool showsProgress() {
  static const bool IsWelcome = platform::hasTerminal() && !runOptions().IsDebugged;
  return IsWelcome;
}

void Progress::enlist() {
  if (!showsProgress())
    return;
  Display &All = display();
  const std::lock_guard Guard(All.Lock);
  All.Watched.push_back(this);
  if (!std::exchange(All.HasThread, true))
    platform::startDeafThread(watch);
}

Progress::~Progress() {
  if (!showsProgress())
    return;
  Display &All = display();
  const std::lock_guard Guard(All.Lock);
  if (All.Shown == this) {
    report::eraseStatus();
    All.Shown = nullptr;
  }
  std::erase(All.Watched, this);
}

} // namespace waste::launch
