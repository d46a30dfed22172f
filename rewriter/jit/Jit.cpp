// The JIT plug-in: makes a kernel's other ways to run from the bitcode in its object file or from
// PTX, through the same lowering as the compiler, and lowers module files. The runtime opens it
// only when it needs one.
#include "devrt/base/abi/CpuLevel.h"
#include "devrt/base/abi/JitABI.h"
#include "devrt/ptx/Image.h"
#include "rewriter/ir/ModuleFile.h"
#include "rewriter/jit/DiskCache.h"
#include "rewriter/jit/Loader.h"
#include "rewriter/lower/Parts.h"
#include "rewriter/pipeline/Lower.h"
#include "rewriter/ptx/ModuleTranslator.h"
#include "rewriter/target/Target.h"

#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/Support/FileSystem.h"

#include <mutex>

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral RootSymbol = "waste_root";

/// Differs between builds of the plug-in, whose code for one kernel may differ too.
std::string ownIdentity() {
  sys::fs::file_status Status;
  if (sys::fs::status(plugInPath(), Status))
    return "";
  return std::to_string(Status.getSize()) + " " +
         std::to_string(Status.getLastModificationTime().time_since_epoch().count());
}

/// Makes a module that defines RootSymbol.
using Lowering = function_ref<Expected<std::unique_ptr<Module>>(LLVMContext &, Target &)>;

StringRef cpuName(const abi::JitSettings &Settings) {
  return abi::nameOfCpuLevel(Settings.CpuLevel);
}

Expected<std::unique_ptr<MemoryBuffer>> compile(Lowering Lower, const abi::JitSettings &Settings) {
  LLVMContext Context;
  std::unique_ptr<Target> Cpu = cantFail(Target::create(cpuName(Settings)));
  Expected<std::unique_ptr<Module>> Lowered = Lower(Context, *Cpu);
  if (!Lowered)
    return Lowered.takeError();
  return orc::SimpleCompiler(Cpu->machine())(**Lowered);
}

/// Ingredients is all that decides what Lower makes.
Expected<std::shared_ptr<const void>>
compileAndLoad(ArrayRef<StringRef> Ingredients, Lowering Lower, const abi::JitSettings &Settings) {
  static std::mutex Lock;
  std::scoped_lock Guard(Lock);
  DiskCache Cache(Settings.CacheDir, Settings.CacheSize);
  std::string Key =
      DiskCache::keyOf({ownIdentity(), cpuName(Settings), DiskCache::keyOf(Ingredients)});
  if (std::unique_ptr<MemoryBuffer> Object = Cache.load(Key))
    return loadObject(std::move(Object), RootSymbol, Settings);
  Expected<std::unique_ptr<MemoryBuffer>> Object = compile(Lower, Settings);
  if (!Object)
    return Object.takeError();
  Cache.store(Key, (*Object)->getBuffer());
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
  StringRef Bitcode = partOf(*Request.Source, *Request.Wanted);
  StringRef Name = Request.Wanted->Name;
  const ptx::Image *Ptx = ptx::Image::of(*Request.Source);
  auto Lower = [&](LLVMContext &Context, Target &Cpu) -> Expected<std::unique_ptr<Module>> {
    Expected<std::unique_ptr<Module>> Device =
        Ptx ? translateKernel(*Ptx->programOf(*Request.Wanted), Cpu.machine(), Context)
            : loadKernels(Bitcode, Name, Context);
    if (!Device)
      return Device;
    if (Error Failure = lowerKernel(**Device, Name, Request.Way, RootSymbol, Cpu))
      return Failure;
    return Device;
  };
  SmallVector<StringRef> Ingredients{
      Bitcode, Name, StringRef(reinterpret_cast<const char *>(&Request.Way), sizeof Request.Way)};
  const std::string Steps = Ptx ? Ptx->programOf(*Request.Wanted)->fingerprint() : "";
  Ingredients.push_back(Steps);
  deliver(compileAndLoad(Ingredients, Lower, Request.Settings), Result);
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
  deliver(compileAndLoad({Text}, Lower, Settings), Result);
}

} // namespace waste
