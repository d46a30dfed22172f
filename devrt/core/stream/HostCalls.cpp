#include "devrt/core/stream/HostCalls.h"

#include "devrt/base/options/Options.h"
#include "devrt/base/platform/LibraryCalls.h"
#include "devrt/core/stream/GuardedPages.h"

namespace waste::stream {

void interceptHostCalls() {
  if ((runOptions().Checks & CheckSync) != 0 && !runOptions().IsDebugged)
    platform::interceptLibraryCalls(unguardedView);
}

} // namespace waste::stream
