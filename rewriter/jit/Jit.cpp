// The JIT plug-in: makes a kernel's other ways to run from the bitcode in its object file or from
// PTX, through the same lowering as the compiler, and lowers module files. The runtime opens it
// only when it needs one.
#include "devrt/base/abi/CpuLevel.h"
#include "devrt/base/abi/JitABI.h"
#include "rewriter/ir/LlvmRelease.h"
#include "rewriter/ir/ModuleFile.h"
#include "rewriter/jit/DiskCache.h"
#include "rewriter/jit/Loader.h"
#include "rewriter/lower/Parts.h"
#include "rewriter/pipeline/Lower.h"
#include "rewriter/ptx/ModuleTranslator.h"
#include "rewriter/target/Target.h"

#include "llvm/ExecutionEngine/Orc/CompileUtils.h"

#include <mutex>

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral RootSymbol = "waste_root";

/// Lets the runtime hold a compile between the passes of the code generator.
class YieldingGate final : public PassGate {
public:
  explicit YieldingGate(LLVMContext &Context) : Context(Context) {}

  bool isEnabled() const override { return true; }
  bool beforePass() const override {
    Context.yield();
    return true;
  }

private:
  LLVMContext &Context;
};

/// Makes a module that defines RootSymbol.
using Lowering = function_ref<Expected<std::unique_ptr<Module>>(LLVMContext &, Target &)>;

StringRef cpuName(const abi::JitSettings &Settings) {
  return abi::nameOfCpuLevel(Settings.CpuLevel);
}

Expected<std::unique_ptr<MemoryBuffer>> compile(Lowering Lower, const abi::JitSettings &Settings) {
  LLVMContext Context;
  YieldingGate Gate(Context);
  std::function<void()> Hold = Settings.BetweenPasses;
  if (Hold) {
    Context.setOptPassGate(Gate);
    Context.setYieldCallback(
        [](LLVMContext *, void *Held) { (*static_cast<std::function<void()> *>(Held))(); }, &Hold);
  }
  std::unique_ptr<Target> Cpu = cantFail(Target::create(cpuName(Settings)));
  Expected<std::unique_ptr<Module>> Lowered = Lower(Context, *Cpu);
  if (!Lowered)
    return Lowered.takeError();
  return orc::SimpleCompiler(Cpu->machine())(**Lowered);
}

Expected<std::shared_ptr<const void>> compileAndLoad(Lowering Lower,
                                                     const abi::JitSettings &Settings) {
  if (Settings.BetweenPasses)
    Settings.BetweenPasses();
  static std::once_flag Initialized;
  std::call_once(Initialized, initializeCodeGenerators);
  DiskCache Cache(Settings.CacheEntry, Settings.CacheSize);
  if (std::unique_ptr<MemoryBuffer> Object = Cache.load())
    return loadObject(std::move(Object), RootSymbol, Settings);
  Expected<std::unique_ptr<MemoryBuffer>> Object = compile(Lower, Settings);
  if (!Object)
    return Object.takeError();
  Cache.store((*Object)->getBuffer());
  return loadObject(std::move(*Object), RootSymbol, Settings);
}

template <class Description>
void deliver(Expected<std::shared_ptr<const void>> Made, abi::JitResult<Description> &Result) {
  if (Made)
    Result.Root = std::static_pointer_cast<const Description>(*Made);
  else
    Result.Problem = toString(Made.takeError());
}

} // namespace

extern "C" void __wasteJitCompile(const abi::JitRequest &Request,
                                  abi::JitResult<abi::Code> &Result) {
  StringRef Name = Request.Ptx ? StringRef(Request.Ptx->Functions[0].Name) : Request.Wanted->Name;
  auto Lower = [&](LLVMContext &Context, Target &Cpu) -> Expected<std::unique_ptr<Module>> {
    Expected<std::unique_ptr<Module>> Device =
        Request.Ptx ? translateKernel(*Request.Ptx, Cpu.machine(), Context)
                    : loadKernels(partOf(*Request.Source, *Request.Wanted), Name, Context);
    if (!Device)
      return Device;
    if (Error Failure = lowerKernel(**Device, Name, Request.Way, RootSymbol, Cpu))
      return Failure;
    return Device;
  };
  deliver(compileAndLoad(Lower, Request.Settings), Result);
}

extern "C" void __wasteJitLoadModule(std::string_view Text, const abi::JitSettings &Settings,
                                     abi::JitResult<abi::Image> &Result) {
  auto Lower = [&](LLVMContext &Context, Target &) -> Expected<std::unique_ptr<Module>> {
    Expected<std::unique_ptr<Module>> Device = parseModuleFile(Text, Context);
    if (!Device)
      return Device;
    Expected<LoweredImage> Image = lowerImage(std::move(*Device), RootSymbol, cpuName(Settings));
    if (!Image)
      return Image.takeError();
    return std::move(Image->Code);
  };
  deliver(compileAndLoad(Lower, Settings), Result);
}

} // namespace waste
