// Any text must give a program or a problem.
#include "devrt/ptx/Image.h"

#include <span>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  const auto Linked = waste::ptx::Image::link({std::string(Data, Size)}, "");
  if (const auto *Image = std::get_if<0>(&Linked))
    for (const waste::abi::Kernel &Each : std::span((*Image)->Kernels, (*Image)->KernelCount))
      (*Image)->open(Each);
  return 0;
}
