#include "devrt/base/report/StatusLine.h"

#include "devrt/base/platform/Terminal.h"

#include <mutex>

namespace waste::report {
namespace {

std::mutex Lock;
bool IsShown = false;

/// The cursor stays at the line's start, so whatever the program prints covers it.
void put(const std::string &Text) {
  const std::string Line = "\r" + Text + "\x1b[K\r";
  IsShown = platform::writeToTerminal(Line) && !Text.empty();
}

} // namespace

void showStatus(const std::string &Text) {
  const std::lock_guard Guard(Lock);
  if (!platform::isInBackground())
    put(Text.substr(0, platform::terminalWidth() - 1));
}

void eraseStatus() {
  const std::lock_guard Guard(Lock);
  if (IsShown)
    put("");
}

} // namespace waste::report
