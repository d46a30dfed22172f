#include "rewriter/target/Target.h"

#include "devrt/base/cpu/Cpu.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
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

void initializeCodeGenerators() {
#define INITIALIZE(Name)                                                                           \
  LLVMInitialize##Name##TargetInfo();                                                              \
  LLVMInitialize##Name##Target();                                                                  \
  LLVMInitialize##Name##TargetMC();                                                                \
  LLVMInitialize##Name##AsmPrinter();                                                              \
  LLVMInitialize##Name##AsmParser()
  INITIALIZE(X86);
  INITIALIZE(AArch64);
#undef INITIALIZE
  // The first of these defaults makes wrong code, and the others take seconds on a large kernel.
  constexpr std::pair<StringLiteral, StringLiteral> Settings[] = {
      // A prologue that is moved down probes a large frame with r11, even if that is in use.
      {"enable-shrink-wrap", "false"},
      // It tracks variables even where there are only lines.
      {"experimental-debug-variable-locations", "false"},
      // The schedulers compare this many accesses with each other.
      {"dag-maps-huge-region", "200"}};
  for (auto [Name, Value] : Settings)
    if (cl::Option *Option = cl::getRegisteredOptions().lookup(Name);
        Option && Option->getNumOccurrences() == 0)
      Option->addOccurrence(0, "", Value);
}

Expected<std::unique_ptr<Target>> Target::create(StringRef Name, StringRef ForTriple) {
  const Triple Own(sys::getProcessTriple()), Wanted = ForTriple.empty() ? Own : Triple(ForTriple);
  const abi::CpuLevel Oldest = Wanted.isAArch64() ? abi::NeonLevel : abi::Sse2Level;
  const bool IsHost = Name == "native" && Wanted.getArch() == Own.getArch();
  const abi::CpuLevel Level = IsHost             ? cpu::hostLevel()
                              : Name == "native" ? Oldest
                                                 : abi::parseCpuLevel(Name);
  if (Level == abi::NoLevel)
    return createStringError("unknown CPU '" + Name + "'; write native, " + abi::listCpuLevels());
  if (!abi::runsCodeOf(Level, Oldest))
    return createStringError("the CPU '" + Name + "' cannot run code for " + Wanted.getArchName());
  initializeCodeGenerators();
  StringRef Tuning = IsHost ? sys::getHostCPUName() : "generic";
  return Wanted.isAArch64() ? makeAArch64(Wanted, Tuning) : makeX86(Wanted, Level, Tuning);
}

Target::Target(const Triple &For, abi::CpuLevel Level, StringRef Tuning, const Traits &Has)
    : Has(Has), Level(Level), Tuning(Tuning) {
  std::string Problem;
  Machine.reset(TargetRegistry::lookupTarget(For.str(), Problem)
                    ->createTargetMachine(For.str(), Has.LlvmName, Has.Features, {}, Reloc::PIC_,
                                          CodeModel::Small));
  Passes = std::make_unique<PassState>(Machine.get());
}

Target::~Target() = default;

void Target::claim(Function &F) const {
  F.addFnAttr("target-cpu", Has.LlvmName);
  F.addFnAttr("tune-cpu", Tuning);
  F.addFnAttr("target-features", Has.Features);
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
