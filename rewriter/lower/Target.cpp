#include "rewriter/lower/Target.h"

#include "devrt/abi/CpuLevel.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace waste {
namespace {

bool isMaskOfComputedBits(const Instruction &I) {
  const auto *Lanes = dyn_cast<FixedVectorType>(I.getType());
  return isa<BitCastInst>(I) && Lanes && Lanes->getElementType()->isIntegerTy(1) &&
         is_contained({8U, 16U, 32U, 64U}, Lanes->getNumElements()) &&
         I.getOperand(0)->getType()->isIntegerTy() &&
         isa<BinaryOperator, CastInst, FreezeInst>(I.getOperand(0));
}

} // namespace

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

void Target::finish(Function &F) const {
  if (Level < abi::Avx512Level)
    return;
  // Where two integers and their `or` or `xor` all become masks, LLVM 19 moves the operation
  // between general and mask registers for ever. So it is not shown how a mask's integer was
  // computed.
  for (Instruction &Mask : instructions(F)) {
    if (!isMaskOfComputedBits(Mask))
      continue;
    Value *Bits = Mask.getOperand(0);
    auto *Unchanged = InlineAsm::get(FunctionType::get(Bits->getType(), Bits->getType(), false), "",
                                     "=r,0", false);
    Mask.setOperand(0, IRBuilder<>(&Mask).CreateCall(Unchanged, Bits));
  }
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
