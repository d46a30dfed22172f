// Lets a test runner, such as the pytest plug-in, give each finding to the test that drew it.
#include "devrt/api/common/Contexts.h"
#include "devrt/api/common/EntryPoint.h"
#include "devrt/base/report/Log.h"
#include "devrt/core/stream/Scheduler.h"

using namespace waste;

/// Finishes the queued work, and then tells Take what would have failed the run, if anything. That
/// is now the caller's to answer for.
WASTE_EXPORT void __wasteTakeFailures(void (*Take)(const char *Text)) {
  if (api::isInitialized() && !api::isForkOfUser())
    stream::Scheduler::get().settle();
  if (const std::string Text = report::takeFailures(); !Text.empty())
    Take(Text.c_str());
}
