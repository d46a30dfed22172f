// Any text must give a program or a problem.
#include "devrt/ptx/Image.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  waste::ptx::Image::link({std::string(Data, Size)}, "");
  return 0;
}
