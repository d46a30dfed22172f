// How many threads the process can keep busy.
#include "devrt/base/options/Options.h"
#include "devrt/base/platform/Resources.h"

#include <algorithm>
#include <cstdlib>

namespace waste {

/// MPI ranks that were not bound to cores of their own share the machine.
static unsigned shareAmongRanks(unsigned Cpus) {
  if (Cpus < platform::onlineCpus())
    return Cpus;
  for (const char *Variable : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"})
    if (const char *Text = std::getenv(Variable))
      return Cpus / std::max(1, std::atoi(Text));
  return Cpus;
}

unsigned workerCount() {
  // A debugger then meets the blocks in order, and no other interrupts a step.
  if (runOptions().IsDebugged && runOptions().Workers == 0)
    return 1;
  static const unsigned Count =
      runOptions().Workers != 0
          ? runOptions().Workers
          : std::clamp(shareAmongRanks(platform::allowedCpus()), 1U, platform::cpuQuota());
  return Count;
}

} // namespace waste
