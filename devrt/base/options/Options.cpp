#include "devrt/base/options/Options.h"

#include "devrt/base/options/OptionTable.h"

#include <cstdio>
#include <cstdlib>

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

} // namespace waste
