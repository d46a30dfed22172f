#include "devrt/options/Options.h"

#include "devrt/options/OptionTable.h"

#include <cstdio>
#include <cstdlib>
#include <sched.h>
#include <thread>

namespace waste {

/// A program must not go on as if an option had been obeyed, so a bad one ends it.
static RunOptions readEnvironment() {
  RunOptions Options;
  const char *Text = std::getenv(OptionsVariable);
  if (const OptionError Error = applyOptionText(Text ? Text : "", Options)) {
    std::fprintf(stderr, "wastecc: error: in %s: %s\n", OptionsVariable, Error->c_str());
    std::_Exit(EXIT_FAILURE);
  }
  return Options;
}

const RunOptions &runOptions() {
  // Never destroyed, since static destructors may still launch kernels.
  static const RunOptions &Options = *new RunOptions(readEnvironment());
  return Options;
}

static unsigned countUsableCpus() {
  cpu_set_t Usable;
  if (sched_getaffinity(0, sizeof Usable, &Usable) != 0)
    return std::thread::hardware_concurrency();
  return CPU_COUNT(&Usable);
}

unsigned workerCount() {
  static const unsigned Count =
      runOptions().Workers != 0 ? runOptions().Workers : countUsableCpus();
  return Count;
}

} // namespace waste
