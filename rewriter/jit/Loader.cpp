#include "rewriter/jit/Loader.h"

#include "rewriter/target/Target.h"

#include "llvm/ExecutionEngine/Orc/DebugObjectManagerPlugin.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/ExecutionEngine/Orc/TargetProcess/JITLoaderGDB.h"

#include <atomic>
#include <dlfcn.h>
#include <mutex>

using namespace llvm;

namespace waste {
namespace {

/// LLVM's static objects are destroyed next, and then it is too late to unload anything.
std::atomic<bool> IsExiting = false;
const struct ExitWatch {
  ~ExitWatch() { IsExiting = true; }
} Watch;

void announceCodeToDebugger(orc::LLJIT &Jit) {
  orc::ExecutionSession &Session = Jit.getExecutionSession();
  if (auto *Linker = dyn_cast<orc::ObjectLinkingLayer>(&Jit.getObjLinkingLayer()))
    Linker->addPlugin(std::make_unique<orc::DebugObjectManagerPlugin>(
        Session, std::make_unique<orc::EPCDebugObjectRegistrar>(
                     Session, orc::ExecutorAddr::fromPtr(&llvm_orc_registerJITLoaderGDBWrapper))));
}

/// Its main library has the symbols that kernels call.
Expected<std::unique_ptr<orc::LLJIT>> makeJit(const abi::JitSettings &Settings) {
  initializeCodeGenerators();
  Expected<std::unique_ptr<orc::LLJIT>> Jit = orc::LLJITBuilder().create();
  if (!Jit)
    return Jit;
  // By path, because a program that opened them privately hides their symbols.
  for (const char *Path : {Settings.RuntimePath, plugInPath()}) {
    auto Symbols = orc::DynamicLibrarySearchGenerator::Load(Path, '\0');
    if (!Symbols)
      return Symbols.takeError();
    (*Jit)->getMainJITDylib().addGenerator(std::move(*Symbols));
  }
  if (Settings.IsDebugged)
    announceCodeToDebugger(**Jit);
  return Jit;
}

std::mutex Lock;
/// Never destroyed, since kernels can run during exit.
orc::LLJIT *Jit = nullptr;
uint64_t LibraryCount = 0;

Expected<orc::ExecutorAddr> link(orc::JITDylib &Library, std::unique_ptr<MemoryBuffer> Object,
                                 StringRef Symbol) {
  Library.addToLinkOrder(Jit->getMainJITDylib());
  Library.addToLinkOrder(Jit->defaultLinkOrder());
  if (Error Problem = Jit->addObjectFile(Library, std::move(Object)))
    return Problem;
  return Jit->lookup(Library, Symbol);
}

void unload(orc::JITDylib &Library) {
  orc::ExecutionSession &Session = Jit->getExecutionSession();
  consumeError(Session.removeJITDylib(Library));
  // Sweeping the names takes time in proportion to all that are loaded.
  constexpr unsigned UnloadsPerSweep = 1024;
  if (static unsigned Unloads = 0; ++Unloads % UnloadsPerSweep == 0)
    Session.getSymbolStringPool()->clearDeadEntries();
}

} // namespace

const char *plugInPath() {
  Dl_info Info{};
  dladdr(reinterpret_cast<void *>(&plugInPath), &Info);
  return Info.dli_fname;
}

Expected<std::shared_ptr<const void>> loadObject(std::unique_ptr<MemoryBuffer> Object,
                                                 StringRef Symbol,
                                                 const abi::JitSettings &Settings) {
  const std::scoped_lock Guard(Lock);
  if (!Jit) {
    Expected<std::unique_ptr<orc::LLJIT>> Made = makeJit(Settings);
    if (!Made)
      return Made.takeError();
    Jit = Made->release();
  }
  orc::JITDylib &Library =
      Jit->getExecutionSession().createBareJITDylib(std::to_string(LibraryCount++));
  Expected<orc::ExecutorAddr> Address = link(Library, std::move(Object), Symbol);
  if (!Address) {
    unload(Library);
    return Address.takeError();
  }
  // LLVM cannot take back what it has told gdb.
  auto Release = [&Library, IsKept = Settings.IsDebugged](const void *) {
    if (IsKept || IsExiting)
      return;
    const std::scoped_lock Guard(Lock);
    unload(Library);
  };
  return std::shared_ptr<const void>(Address->toPtr<const void *>(), Release);
}

} // namespace waste
