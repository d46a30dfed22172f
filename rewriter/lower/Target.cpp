#include "rewriter/lower/Target.h"

#include "devrt/abi/CpuLevel.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace waste {

struct Target::PassState {
  explicit PassState(TargetMachine *Machine) : Builder(Machine) {
    Builder.registerModuleAnalyses(Modules);
    Builder.registerCGSCCAnalyses(CallGraphs);
    Builder.registerFunctionAnalyses(Functions);
    Builder.registerLoopAnalyses(Loops);
    Builder.crossRegisterProxies(Loops, Functions, CallGraphs, Modules);
  }

  PassBuilder Builder;
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager CallGraphs;
  ModuleAnalysisManager Modules;
  StringMap<FunctionPassManager> Pipelines;
};

Expected<std::unique_ptr<Target>> Target::create(StringRef Name) {
  bool IsNative = Name == "native";
  unsigned Level = IsNative ? abi::hostCpuLevel() : abi::parseCpuLevel(Name);
  if (!Level)
    return createStringError("unknown CPU '" + Name +
                             "'; write native, x86-64, x86-64-v2, x86-64-v3 or x86-64-v4");
  return std::unique_ptr<Target>(new Target(Level, IsNative ? sys::getHostCPUName() : "generic"));
}

Target::Target(unsigned Level, StringRef Tuning) : Level(Level), Tuning(Tuning) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  std::string Triple = sys::getProcessTriple(), Problem;
  Machine.reset(TargetRegistry::lookupTarget(Triple, Problem)
                    ->createTargetMachine(Triple, abi::CpuLevelNames[Level - 1], "", {},
                                          Reloc::PIC_, CodeModel::Small));
  Passes = std::make_unique<PassState>(Machine.get());
}

Target::~Target() = default;

void Target::claim(Function &F) const {
  F.addFnAttr("target-cpu", abi::CpuLevelNames[Level - 1]);
  F.addFnAttr("tune-cpu", Tuning);
  // Without real gathers, each masked one becomes 32 branches.
  F.addFnAttr("target-features", Level >= abi::Avx2Level ? "+fast-gather" : "");
  F.addFnAttr("prefer-vector-width", "512");
  F.addFnAttr("min-legal-vector-width", "512");
  // A large frame must not step over its fiber's guard page.
  F.addFnAttr("probe-stack", "inline-asm");
}

void Target::runPasses(Function &F, StringRef Pipeline) {
  auto [Entry, IsNew] = Passes->Pipelines.try_emplace(Pipeline);
  if (IsNew)
    cantFail(Passes->Builder.parsePassPipeline(Entry->second, Pipeline));
  Entry->second.run(F, Passes->Functions);
  // Our own steps change functions behind the analysis manager's back.
  Passes->Functions.clear();
}

} // namespace waste
