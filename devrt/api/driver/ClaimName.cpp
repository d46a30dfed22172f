// libcu++ and others reach the driver API through dlopen("libcuda.so.1"), which prefers a loaded
// library of that name to any search. Loading ours keeps them in this runtime, and out of NVIDIA's.
#include "devrt/base/platform/Frames.h"
#include "devrt/base/platform/Libraries.h"
#include "devrt/engine/exec/PlugIn.h"

#include <filesystem>

namespace {

[[gnu::constructor]] void claimDriverName() {
  waste::platform::showOwnFramesToUnwinder();
  std::filesystem::path Path = waste::exec::runtimePath();
  // The last two answer to libcuda.so and libcudart.so.
  for (const char *File : {"libcuda.so.1", "libwastecc_as_cuda.so", "libwastecc_as_cudart.so"})
    waste::platform::loadLibrary(Path.replace_filename(File));
}

} // namespace
