#include "devrt/core/stream/Polling.h"

#include "devrt/core/stream/Operation.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace waste::stream {

void pollUntil(const std::function<bool()> &HasHappened, exec::Pace Meanwhile) {
  using namespace std::chrono_literals;
  std::atomic<exec::Pace> *Shown = paceOfRunning();
  const std::atomic<bool> *IsCalledOff = callOffOfRunning();
  // Many streams may wait at once, so a long wait looks less often.
  for (std::chrono::microseconds Nap = 20us; !HasHappened() && !(IsCalledOff && *IsCalledOff);
       Nap = std::min(Nap + Nap / 16, 2000us)) {
    if (Shown)
      *Shown = Meanwhile;
    std::this_thread::sleep_for(Nap);
  }
}

} // namespace waste::stream
