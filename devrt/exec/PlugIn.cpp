#include "devrt/exec/PlugIn.h"

#include "devrt/cpu/Cpu.h"
#include "devrt/options/Options.h"

#include <dlfcn.h>
#include <filesystem>

namespace waste::exec {

const char *runtimePath() {
  Dl_info Info{};
  dladdr(reinterpret_cast<void *>(&runtimePath), &Info);
  return Info.dli_fname;
}

unsigned usableCpuLevel() {
  static const unsigned Level = [] {
    const abi::CpuLevel Asked = abi::parseCpuLevel(runOptions().Cpu);
    return abi::runsCodeOf(cpu::hostLevel(), Asked) ? Asked : cpu::hostLevel();
  }();
  return Level;
}

abi::JitSettings jitSettings() {
  return {usableCpuLevel(), runtimePath(), runOptions().CacheDir, runOptions().CacheSize,
          runOptions().IsDebugged};
}

void *findInPlugIn(const char *Name, std::string &Problem) {
  auto Path = std::filesystem::path(runtimePath()).replace_filename("libwastecc_jit.so");
  void *PlugIn = dlopen(Path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void *Entry = PlugIn ? dlsym(PlugIn, Name) : nullptr;
  if (!Entry)
    Problem = dlerror();
  return Entry;
}

} // namespace waste::exec
