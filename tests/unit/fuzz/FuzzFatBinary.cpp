// Any bytes must give a fat binary's contents or its damage.
#include "devrt/precompiled/FatBinary.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  waste::precompiled::readFatBinary({Data, Size});
  return 0;
}
