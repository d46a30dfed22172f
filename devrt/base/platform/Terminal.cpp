#include "devrt/base/platform/Terminal.h"

#include <cstdlib>
#include <sys/ioctl.h>
#include <unistd.h>

namespace waste::platform {

bool hasTerminal() {
  const char *Kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (!Kind || std::string_view(Kind) != "dumb");
}

bool isInteractive() { return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0; }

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

bool writeToTerminal(std::string_view Text) {
  return write(STDERR_FILENO, Text.data(), Text.size()) > 0;
}

} // namespace waste::platform
