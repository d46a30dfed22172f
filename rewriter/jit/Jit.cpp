// The JIT plug-in: makes a kernel's other ways to run from the bitcode in its object file, through
// the same lowering as the compiler. The runtime opens it only when it needs one.
#include "devrt/abi/CpuLevel.h"
#include "devrt/abi/JitABI.h"
#include "rewriter/jit/DiskCache.h"
#include "rewriter/lower/Lower.h"
#include "rewriter/lower/Target.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/ExecutionEngine/Orc/CompileUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/TargetSelect.h"

#include <dlfcn.h>
#include <mutex>

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral CodeSymbol = "waste_code";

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

StringRef bitcodeOf(const abi::JitRequest &Request) {
  return {Request.Source->Bitcode, Request.Source->BitcodeSize};
}

Expected<std::unique_ptr<MemoryBuffer>> compile(const abi::JitRequest &Request) {
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> Device = parseBitcodeFile({bitcodeOf(Request), ""}, Context);
  if (!Device)
    return Device.takeError();
  std::unique_ptr<Target> Cpu = cantFail(Target::create(abi::CpuLevelNames[Request.CpuLevel - 1]));
  if (Error Problem =
          lowerKernel(**Device, Request.Wanted->Name, Request.RowWidth, CodeSymbol, *Cpu))
    return Problem;
  return orc::SimpleCompiler(Cpu->machine())(**Device);
}

Expected<const abi::Code *> link(std::unique_ptr<MemoryBuffer> Object, const char *RuntimePath) {
  // Never destroyed, since kernels can run during exit.
  static orc::LLJIT *Jit = nullptr;
  static unsigned LibraryCount = 0;
  if (!Jit) {
    InitializeNativeTarget();
    Expected<std::unique_ptr<orc::LLJIT>> Made = orc::LLJITBuilder().create();
    if (!Made)
      return Made.takeError();
    Jit = Made->release();
  }

  Expected<orc::JITDylib &> Library = Jit->createJITDylib(std::to_string(LibraryCount++));
  if (!Library)
    return Library.takeError();
  // By path, because a program that opened them privately hides their symbols.
  for (const char *Path : {RuntimePath, ownPath()}) {
    auto Symbols = orc::DynamicLibrarySearchGenerator::Load(Path, '\0');
    if (!Symbols)
      return Symbols.takeError();
    Library->addGenerator(std::move(*Symbols));
  }
  if (Error Problem = Jit->addObjectFile(*Library, std::move(Object)))
    return Problem;
  Expected<orc::ExecutorAddr> Address = Jit->lookup(*Library, CodeSymbol);
  if (!Address)
    return Address.takeError();
  return Address->toPtr<const abi::Code *>();
}

Expected<const abi::Code *> codeFor(const abi::JitRequest &Request) {
  DiskCache Cache(Request.CacheDir, Request.CacheSize);
  std::string Key =
      DiskCache::keyOf({ownIdentity(), bitcodeOf(Request), Request.Wanted->Name,
                        std::to_string(Request.RowWidth), std::to_string(Request.CpuLevel)});
  if (std::unique_ptr<MemoryBuffer> Object = Cache.load(Key))
    return link(std::move(Object), Request.RuntimePath);
  Expected<std::unique_ptr<MemoryBuffer>> Object = compile(Request);
  if (!Object)
    return Object.takeError();
  Cache.store(Key, (*Object)->getBuffer());
  return link(std::move(*Object), Request.RuntimePath);
}

} // namespace

extern "C" const abi::Code *__wasteJitCompile(const abi::JitRequest &Request,
                                              std::string &Problem) {
  static std::mutex Lock;
  std::scoped_lock Guard(Lock);
  Expected<const abi::Code *> Code = codeFor(Request);
  if (Code)
    return *Code;
  Problem = toString(Code.takeError());
  return nullptr;
}

} // namespace waste
