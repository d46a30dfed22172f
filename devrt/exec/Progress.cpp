// A thread looks at the oldest running launch a few times a second, so a launch reads no clock.
#include "devrt/exec/Progress.h"

#include "devrt/exec/Grid.h"
#include "devrt/exec/KernelCode.h"
#include "devrt/exec/WarpLayout.h"
#include "devrt/options/Options.h"
#include "devrt/report/Interrupt.h"

#include <algorithm>
#include <cstdlib>
#include <sys/ioctl.h>
#include <thread>
#include <unistd.h>
#include <utility>
#include <vector>

namespace waste::exec {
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
  bool HasThread = false, IsShown = false;

  /// The cursor stays at the line's start, so whatever the program prints covers it.
  void put(const std::string &Text) {
    const std::string Line = "\r" + Text + "\x1b[K\r";
    IsShown = write(STDERR_FILENO, Line.data(), Line.size()) > 0 && !Text.empty();
  }
  void erase() {
    if (IsShown)
      put("");
  }
};

Display &display() {
  static Display &TheDisplay = *new Display;
  return TheDisplay;
}

std::string describe(const Grid &Launch) {
  constexpr size_t UsualWidth = 80;
  const uint64_t Size = volumeOf(Launch.ClusterDim), Done = Launch.ClustersDone;
  std::string Text = "wastecc: " + std::to_string(Done * Size) + " of " +
                     std::to_string(Launch.ClusterCount * Size) + " blocks (" +
                     std::to_string(100 * Done / Launch.ClusterCount) + "%) of kernel '" +
                     Launch.Work.Kernel->Kernel.DisplayName + "'";
  winsize Window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &Window);
  return Text.substr(0, (Window.ws_col ? Window.ws_col : UsualWidth) - 1);
}

bool isInBackground() {
  const pid_t Foreground = tcgetpgrp(STDERR_FILENO);
  return Foreground != -1 && Foreground != getpgrp();
}

void watch() {
  for (Display &Shown = display();;) {
    std::this_thread::sleep_for(Tick);
    const std::lock_guard Guard(Shown.Lock);
    for (Watched &Each : Shown.Launches)
      ++Each.Ticks;
    if (!Shown.Launches.empty() && Shown.Launches.front().Ticks > TicksBeforeShowing &&
        !isInBackground())
      Shown.put(describe(*Shown.Launches.front().Launch));
  }
}

} // namespace

bool showsProgress() {
  static const bool IsWelcome = [] {
    const char *Terminal = std::getenv("TERM");
    return isatty(STDERR_FILENO) != 0 && !runOptions().IsDebugged &&
           (!Terminal || std::string_view(Terminal) != "dumb");
  }();
  return IsWelcome;
}

Progress::Progress(const Grid &Launch) : Launch(Launch) {
  if (!showsProgress())
    return;
  Display &Shown = display();
  const std::lock_guard Guard(Shown.Lock);
  Shown.Launches.push_back({&Launch});
  if (!std::exchange(Shown.HasThread, true))
    report::startDeafThread(watch);
}

Progress::~Progress() {
  if (!showsProgress())
    return;
  Display &Shown = display();
  const std::lock_guard Guard(Shown.Lock);
  if (Shown.Launches.front().Launch == &Launch)
    Shown.erase();
  std::erase_if(Shown.Launches, [&](const Watched &Each) { return Each.Launch == &Launch; });
}

void eraseProgress() {
  const std::lock_guard Guard(display().Lock);
  display().erase();
}

} // namespace waste::exec
