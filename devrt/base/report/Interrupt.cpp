#include "devrt/base/report/Interrupt.h"

#include "devrt/base/platform/Interrupt.h"
#include "devrt/base/report/Log.h"

#include <cstdlib>

namespace waste::report {

void flushOnInterrupt() {
  platform::onInterrupt([] { flushRun(EXIT_FAILURE); });
}

} // namespace waste::report
