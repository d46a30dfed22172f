#include "devrt/engine/exec/PlugIn.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/cpu/GpuFloatState.h"
#include "devrt/base/options/Options.h"
#include "devrt/base/platform/Libraries.h"
#include "devrt/base/report/Finding.h"
#include "devrt/engine/exec/Stacks.h"

#include <atomic>
#include <filesystem>

namespace waste::exec {
namespace {

/// Found at once, since a launch may run while another thread has the dynamic loader's lock.
const char *const RuntimePath = platform::fileHolding(reinterpret_cast<void *>(&runtimePath));

std::filesystem::path plugInPath() {
  return std::filesystem::path(runtimePath()).replace_filename("libwastecc_jit.so");
}

std::atomic<bool> IsOpen = false;

/// Empty if there is none.
std::filesystem::path cacheFolder() {
  if (!runOptions().CacheDir.empty())
    return runOptions().CacheDir;
  if (const char *Caches = std::getenv("XDG_CACHE_HOME"); Caches && *Caches)
    return std::filesystem::path(Caches) / "wastecc";
  const char *Home = std::getenv("HOME");
  return Home && *Home ? std::filesystem::path(Home) / ".cache" / "wastecc" : "";
}

template <class Function, class Description, class... Arguments>
abi::JitResult<Description> callPlugIn(const char *Name, const Arguments &...Given) {
  abi::JitResult<Description> Result;
  // LLVM cannot be unwound, as when memory runs out in it: its locks would stay locked.
  runOnLargeStack([&]() noexcept {
    // LLVM folds some constants with the processor's own arithmetic.
    const cpu::GpuFloatState AsOnGpu;
    if (void *Entry = platform::loadFunction(plugInPath(), Name, Result.Problem)) {
      IsOpen = true;
      reinterpret_cast<Function *>(Entry)(Given..., Result);
    }
  });
  return Result;
}

} // namespace

const char *runtimePath() { return RuntimePath; }

unsigned usableCpuLevel() {
  static const unsigned Level = [] {
    const abi::CpuLevel Asked = abi::parseCpuLevel(runOptions().Cpu);
    return abi::runsCodeOf(cpu::hostLevel(), Asked) ? Asked : cpu::hostLevel();
  }();
  return Level;
}

std::string digestOf(std::string_view Bytes) {
  const std::hash<std::string_view> Hash;
  // Each half has a hash of its own too, since one has only 64 bits.
  const size_t Half = Bytes.size() / 2;
  return std::to_string(Hash(Bytes)) + "-" +
         std::to_string(Hash(Bytes.substr(0, Half)) * 31 + Hash(Bytes.substr(Half)));
}

abi::JitSettings jitSettings(const std::string &Source, abi::Variant Way) {
  static const auto &Build = *new std::string(platform::buildIdOf(plugInPath()));
  static const auto &Folder = *new std::filesystem::path(cacheFolder());
  std::string Key = Build + Source + " " + std::to_string(usableCpuLevel());
  Key.append(reinterpret_cast<const char *>(&Way), sizeof Way);
  // LLVM's pruning touches only files with this prefix.
  return {usableCpuLevel(), runtimePath(),
          Build.empty() || Folder.empty() ? "" : Folder / ("llvmcache-" + digestOf(Key)),
          runOptions().CacheSize, runOptions().IsDebugged};
}

abi::JitResult<abi::Code> compileKernel(const abi::JitRequest &Request) {
  return callPlugIn<decltype(__wasteJitCompile), abi::Code>("__wasteJitCompile", Request);
}

abi::JitResult<abi::Image> compileModule(std::string_view Text) {
  // The program cannot tell this from a damaged module, and may go on without its kernels.
  if (!hasPlugIn())
    report::failRun("a module that wastecc compiled needs the JIT plug-in, " +
                    plugInPath().native());
  return callPlugIn<decltype(__wasteJitLoadModule), abi::Image>("__wasteJitLoadModule", Text,
                                                                jitSettings(digestOf(Text)));
}

bool isPlugInOpen() { return IsOpen; }

bool hasPlugIn() {
  std::error_code Ignored;
  return std::filesystem::exists(plugInPath(), Ignored);
}

} // namespace waste::exec
