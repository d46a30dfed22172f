// Any bytes must give the contents of a fat binary, an object or an archive, or be refused.
#include "devrt/precompiled/FatBinary.h"
#include "devrt/precompiled/Objects.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  waste::precompiled::readFatBinary({Data, Size});
  waste::precompiled::fatBinariesOfObjects({Data, Size});
  return 0;
}
