#include "devrt/base/report/StatusLine.h"

#include <mutex>
#include <sys/ioctl.h>
#include <unistd.h>

namespace waste::report {
namespace {

std::mutex Lock;
bool IsShown = false;

/// The cursor stays at the line's start, so whatever the program prints covers it.
void put(const std::string &Text) {
  const std::string Line = "\r" + Text + "\x1b[K\r";
  IsShown = write(STDERR_FILENO, Line.data(), Line.size()) > 0 && !Text.empty();
}

bool isInBackground() {
  const pid_t Foreground = tcgetpgrp(STDERR_FILENO);
  return Foreground != -1 && Foreground != getpgrp();
}

size_t terminalWidth() {
  constexpr size_t UsualWidth = 80;
  winsize Window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &Window);
  return Window.ws_col ? Window.ws_col : UsualWidth;
}

} // namespace

void showStatus(const std::string &Text) {
  const std::lock_guard Guard(Lock);
  if (!isInBackground())
    put(Text.substr(0, terminalWidth() - 1));
}

void eraseStatus() {
  const std::lock_guard Guard(Lock);
  if (IsShown)
    put("");
}

} // namespace waste::report
