// Any bytes must give the contents of a fat binary, an object or an archive, or be refused.
#include "devrt/core/binary/FatBinary.h"
#include "devrt/core/binary/Objects.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  waste::binary::readFatBinary({Data, Size}, /*Capability=*/90);
  waste::binary::fatBinariesOfObjects({Data, Size});
  return 0;
}
