#include "devrt/engine/exec/PlugIn.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/cpu/GpuFloatState.h"
#include "devrt/base/options/Options.h"
#include "devrt/base/platform/Libraries.h"
#include "devrt/base/report/Finding.h"
#include "devrt/engine/exec/Stacks.h"

#include <filesystem>

namespace waste::exec {
namespace {

std::filesystem::path plugInPath() {
  return std::filesystem::path(runtimePath()).replace_filename("libwastecc_jit.so");
}

abi::JitSettings jitSettings() {
  return {usableCpuLevel(), runtimePath(), runOptions().CacheDir, runOptions().CacheSize,
          runOptions().IsDebugged};
}

template <class Function, class Description, class... Arguments>
abi::JitResult<Description> callPlugIn(const char *Name, const Arguments &...Given) {
  abi::JitResult<Description> Result;
  // LLVM cannot be unwound, as when memory runs out in it: its locks would stay locked.
  runOnLargeStack([&]() noexcept {
    // LLVM folds some constants with the processor's own arithmetic.
    const cpu::GpuFloatState AsOnGpu;
    if (void *Entry = platform::loadFunction(plugInPath(), Name, Result.Problem))
      reinterpret_cast<Function *>(Entry)(Given..., Result);
  });
  return Result;
}

} // namespace

const char *runtimePath() { return platform::fileHolding(reinterpret_cast<void *>(&runtimePath)); }

unsigned usableCpuLevel() {
  static const unsigned Level = [] {
    const abi::CpuLevel Asked = abi::parseCpuLevel(runOptions().Cpu);
    return abi::runsCodeOf(cpu::hostLevel(), Asked) ? Asked : cpu::hostLevel();
  }();
  return Level;
}

abi::JitResult<abi::Code> compileKernel(const abi::Image &Source, const abi::Kernel &Wanted,
                                        abi::Variant Way) {
  return callPlugIn<decltype(__wasteJitCompile), abi::Code>(
      "__wasteJitCompile", abi::JitRequest{&Source, &Wanted, Way, jitSettings()});
}

abi::JitResult<abi::Image> compileModule(std::string_view Text) {
  // The program cannot tell this from a damaged module, and may go on without its kernels.
  if (!hasPlugIn())
    report::failRun("a module that wastecc compiled needs the JIT plug-in, " +
                    plugInPath().native());
  return callPlugIn<decltype(__wasteJitLoadModule), abi::Image>("__wasteJitLoadModule", Text,
                                                                jitSettings());
}

bool hasPlugIn() {
  std::error_code Ignored;
  return std::filesystem::exists(plugInPath(), Ignored);
}

} // namespace waste::exec
