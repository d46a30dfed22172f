// waste-opt: runs steps of the lowering alone, by name, and prints the IR or what they found.
#include "devrt/ptx/Image.h"
#include "rewriter/lower/KernelCopy.h"
#include "rewriter/lower/ScalarCode.h"
#include "rewriter/lower/Steps.h"
#include "rewriter/ptx/ModuleTranslator.h"
#include "rewriter/vectorize/Shapes.h"
#include "rewriter/vectorize/Vectorize.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace waste;

namespace {

cl::opt<std::string> Input(cl::Positional, cl::Required, cl::desc("FILE.ll or FILE.ptx"));
cl::list<std::string> StepNames("steps", cl::CommaSeparated, cl::desc("The steps to run"));
cl::opt<unsigned> Rows("rows", cl::init(abi::WarpSize), cl::desc("The width of a row"));
cl::opt<std::string> Cpu("cpu", cl::init("x86-64-v4"), cl::desc("A CPU level"));
cl::opt<std::string> For("triple", cl::init("x86_64-pc-linux-gnu"), cl::desc("Of that CPU"));
cl::opt<bool> RaisesEvents("events", cl::desc("Make code for the checks"));
cl::opt<bool> KeepsFibers("fibers", cl::desc("Do not turn barriers into loops"));
ExitOnError Check("waste-opt: error: ");

void forEachFunction(Program &Whole, function_ref<void(Function &)> Visit) {
  for (Function &F : Whole.M)
    if (!F.isDeclaration())
      Visit(F);
}

template <void (*Step)(Module &)> void onModule(Program &Whole) { Step(Whole.M); }
template <void (*Step)(Function &)> void onFunctions(Program &Whole) {
  forEachFunction(Whole, Step);
}

void printShapes(Program &Whole) {
  forEachFunction(Whole, [&](Function &F) {
    canonicalizeControlFlow(F, Whole.Cpu);
    Linearization Flow(F, LoopInfo(DominatorTree(F)));
    Shapes Values(F, Flow, Rows);
    outs() << "; function " << F.getName() << "\n";
    for (BasicBlock *Block : Flow.order()) {
      outs() << "; block " << Block->getName();
      if (BasicBlock *Source = Flow.sourceOfLanes(Block))
        outs() << ", lanes of " << Source->getName();
      else if (Flow.mayBeEmpty(Block))
        outs() << ", may be empty";
      for (unsigned Position : Flow.waitingDuring(Block).set_bits())
        outs() << ", " << Flow.order()[Position]->getName() << " waits";
      outs() << "\n";
      for (Instruction &I : *Block)
        if (I.hasName())
          outs() << ";   " << I.getName() << ": " << Values.of(&I) << "\n";
    }
  });
}

/// Leaves only the engine's code, and what that uses.
void makeCode(Program &Whole) {
  Check(Whole.prepare());
  SmallVector<Constant *> Codes;
  for (Function *Entry : Whole.Kernels) {
    KernelCopy Kernel(Whole, *Entry);
    Vectorized Attempt = Rows ? vectorize(Kernel, Rows) : makeScalarCode(Kernel);
    if (auto *Obstacle = std::get_if<SourceMessage>(&Attempt))
      Check(make_error<LoweringError>(*Obstacle));
    if (Rows)
      makeScalarCallees(Kernel);
    Codes.push_back(Kernel.describe(std::get<EngineCode>(Attempt)));
  }
  Whole.finish(*cast<GlobalVariable>(Whole.Records.array(Codes)));
}

constexpr std::pair<StringLiteral, void (*)(Program &)> Steps[] = {
    {"normalize", onModule<normalize>},
    {"library-calls", onModule<lowerLibraryCalls>},
    {"function-pointers", onModule<lowerFunctionPointers>},
    {"arithmetic",
     [](Program &Whole) {
       forEachFunction(Whole, [&](Function &F) { defineArithmetic(F, Whole.Cpu); });
     }},
    {"inline", [](Program &Whole) { inlineCalls(Whole.M, Whole.Cpu, "simplifycfg"); }},
    {"builtin-variables", onFunctions<lowerBuiltinVariables>},
    {"block-moves", onFunctions<expandBlockMoves>},
    {"split-accesses", onFunctions<splitAccesses>},
    {"fuse", onFunctions<fuseMultiplyAdds>},
    {"flush-denormals", onFunctions<flushDenormals>},
    {"offsets", onFunctions<exposeOffsets>},
    {"check-supported",
     [](Program &Whole) { forEachFunction(Whole, [](Function &F) { Check(checkSupported(F)); }); }},
    {"prepare", [](Program &Whole) { Check(Whole.prepare()); }},
    {"shapes", printShapes},
    {"code", makeCode},
    {"finish",
     [](Program &Whole) { forEachFunction(Whole, [&](Function &F) { Whole.Cpu.finish(F); }); }},
};

/// Of PTX, takes the first kernel.
std::unique_ptr<Module> readInput(Target &For, LLVMContext &Context) {
  std::unique_ptr<MemoryBuffer> File =
      Check(errorOrToExpected(MemoryBuffer::getFileOrSTDIN(Input)));
  if (StringRef(Input).ends_with(".ptx")) {
    auto Linked = ptx::Image::link({File->getBuffer().str()}, "");
    const auto *Image = std::get_if<0>(&Linked);
    if (!Image || (*Image)->KernelCount == 0)
      Check(createStringError(Input + ": not PTX with a kernel"));
    return translateKernel((*Image)->program(), (*Image)->functionOf((*Image)->Kernels[0]),
                           For.machine(), Context);
  }
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIR(*File, Problem, Context);
  if (!M)
    Check(createStringError(Input + ": " + Problem.getMessage()));
  return M;
}

} // namespace

int main(int Argc, char **Argv) {
  cl::ParseCommandLineOptions(Argc, Argv);
  LLVMContext Context;
  std::unique_ptr<Target> Chosen = Check(Target::create(Cpu, For));
  std::unique_ptr<Module> M = readInput(*Chosen, Context);
  Program Whole(*M, *Chosen, {.RaisesEvents = RaisesEvents, .KeepsFibers = KeepsFibers});
  for (const std::string &Name : StepNames) {
    const auto *Step = find_if(Steps, [&](const auto &Row) { return Row.first == Name; });
    if (Step == std::end(Steps))
      Check(createStringError("there is no step '" + Name + "'"));
    Step->second(Whole);
  }
  outs() << *M;
  return verifyModule(*M, &errs()) ? 1 : 0;
}
