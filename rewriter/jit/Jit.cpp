// The JIT plug-in: makes a kernel's other ways to run from the bitcode in its object file or from
// PTX, through the same lowering as the compiler, and lowers module files. The runtime opens it
// only when it needs one.
#include "devrt/abi/CpuLevel.h"
#include "devrt/abi/JitABI.h"
#include "devrt/ptx/Image.h"
#include "rewriter/ir/ModuleFile.h"
#include "rewriter/jit/DiskCache.h"
#include "rewriter/pipeline/Lower.h"
#include "rewriter/ptx/ModuleTranslator.h"
#include "rewriter/target/Target.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/DebugObjectManagerPlugin.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/ExecutionEngine/Orc/TargetProcess/JITLoaderGDB.h"
#include "llvm/Support/FileSystem.h"

#include <dlfcn.h>
#include <mutex>

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral RootSymbol = "waste_root";

const char *ownPath() {
  Dl_info Info{};
  dladdr(reinterpret_cast<void *>(&ownPath), &Info);
  return Info.dli_fname;
}

/// Differs between builds of the plug-in, whose code for one kernel may differ too.
std::string ownIdentity() {
  sys::fs::file_status Status;
  if (sys::fs::status(ownPath(), Status))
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

void announceCodeToDebugger(orc::LLJIT &Jit) {
  orc::ExecutionSession &Session = Jit.getExecutionSession();
  if (auto *Linker = dyn_cast<orc::ObjectLinkingLayer>(&Jit.getObjLinkingLayer()))
    Linker->addPlugin(std::make_unique<orc::DebugObjectManagerPlugin>(
        Session, std::make_unique<orc::EPCDebugObjectRegistrar>(
                     Session, orc::ExecutorAddr::fromPtr(&llvm_orc_registerJITLoaderGDBWrapper))));
}

Expected<orc::ExecutorAddr> link(std::unique_ptr<MemoryBuffer> Object,
                                 const abi::JitSettings &Settings) {
  // Never destroyed, since kernels can run during exit.
  static orc::LLJIT *Jit = nullptr;
  static unsigned LibraryCount = 0;
  if (!Jit) {
    initializeCodeGenerators();
    Expected<std::unique_ptr<orc::LLJIT>> Made = orc::LLJITBuilder().create();
    if (!Made)
      return Made.takeError();
    Jit = Made->release();
    if (Settings.IsDebugged)
      announceCodeToDebugger(*Jit);
  }

  Expected<orc::JITDylib &> Library = Jit->createJITDylib(std::to_string(LibraryCount++));
  if (!Library)
    return Library.takeError();
  // By path, because a program that opened them privately hides their symbols.
  for (const char *Path : {Settings.RuntimePath, ownPath()}) {
    auto Symbols = orc::DynamicLibrarySearchGenerator::Load(Path, '\0');
    if (!Symbols)
      return Symbols.takeError();
    Library->addGenerator(std::move(*Symbols));
  }
  if (Error Problem = Jit->addObjectFile(*Library, std::move(Object)))
    return Problem;
  return Jit->lookup(*Library, RootSymbol);
}

/// Ingredients is all that decides what Lower makes.
Expected<orc::ExecutorAddr> compileAndLink(ArrayRef<StringRef> Ingredients, Lowering Lower,
                                           const abi::JitSettings &Settings) {
  static std::mutex Lock;
  std::scoped_lock Guard(Lock);
  DiskCache Cache(Settings.CacheDir, Settings.CacheSize);
  std::string Key =
      DiskCache::keyOf({ownIdentity(), cpuName(Settings), DiskCache::keyOf(Ingredients)});
  if (std::unique_ptr<MemoryBuffer> Object = Cache.load(Key))
    return link(std::move(Object), Settings);
  Expected<std::unique_ptr<MemoryBuffer>> Object = compile(Lower, Settings);
  if (!Object)
    return Object.takeError();
  Cache.store(Key, (*Object)->getBuffer());
  return link(std::move(*Object), Settings);
}

template <class Root>
const Root *rootOrProblem(Expected<orc::ExecutorAddr> Made, std::string &Problem) {
  if (Made)
    return Made->toPtr<const Root *>();
  Problem = toString(Made.takeError());
  return nullptr;
}

} // namespace

extern "C" const abi::Code *__wasteJitCompile(const abi::JitRequest &Request,
                                              std::string &Problem) {
  StringRef Bitcode(Request.Source->Bitcode, Request.Source->BitcodeSize);
  StringRef Name = Request.Wanted->Name;
  const ptx::Image *Ptx = ptx::Image::of(*Request.Source);
  auto Lower = [&](LLVMContext &Context, Target &Cpu) -> Expected<std::unique_ptr<Module>> {
    Expected<std::unique_ptr<Module>> Device =
        Ptx ? translateKernel(Ptx->program(), Ptx->functionOf(*Request.Wanted), Cpu.machine(),
                              Context)
            : parseBitcodeFile({Bitcode, ""}, Context);
    if (!Device)
      return Device;
    if (Error Failure = lowerKernel(**Device, Name, Request.Way, RootSymbol, Cpu))
      return Failure;
    return Device;
  };
  SmallVector<StringRef> Ingredients{
      Bitcode, Name, StringRef(reinterpret_cast<const char *>(&Request.Way), sizeof Request.Way)};
  if (Ptx)
    append_range(Ingredients, Ptx->texts());
  return rootOrProblem<abi::Code>(compileAndLink(Ingredients, Lower, Request.Settings), Problem);
}

extern "C" const abi::Image *__wasteJitLoadModule(std::string_view Text,
                                                  const abi::JitSettings &Settings,
                                                  std::string &Problem) {
  auto Lower = [&](LLVMContext &Context, Target &) -> Expected<std::unique_ptr<Module>> {
    Expected<std::unique_ptr<Module>> Device = parseModuleFile(Text, Context);
    if (!Device)
      return Device;
    Expected<LoweredImage> Image = lowerImage(std::move(*Device), RootSymbol, cpuName(Settings));
    if (!Image)
      return Image.takeError();
    return std::move(Image->Code);
  };
  return rootOrProblem<abi::Image>(compileAndLink({Text}, Lower, Settings), Problem);
}

} // namespace waste
