// libcu++ and others reach the driver API through dlopen("libcuda.so.1"), which prefers a loaded
// library of that name to any search. Loading ours keeps them in this runtime, and out of NVIDIA's.
#include "devrt/base/platform/Libraries.h"
#include "devrt/engine/exec/PlugIn.h"

#include <filesystem>

namespace {

[[gnu::constructor]] void claimDriverName() {
  auto Path = std::filesystem::path(waste::exec::runtimePath()).replace_filename("libcuda.so.1");
  waste::platform::loadLibrary(Path);
}

} // namespace
