// waste-opt: runs passes of rewriter/pipeline/Passes.cpp by name, and prints what they make.
//
// Besides those, `prepare` stands for all shared passes, and `code` for the whole lowering. The
// vectorizer's passes take each kernel if there has been a `prepare`, and otherwise each function
// just as it is written.
#include "devrt/ptx/Image.h"
#include "rewriter/pipeline/Engines.h"
#include "rewriter/pipeline/Passes.h"
#include "rewriter/ptx/ModuleTranslator.h"

#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace waste;

namespace {

cl::opt<std::string> Input(cl::Positional, cl::init("-"), cl::desc("FILE.ll or FILE.ptx"));
cl::list<std::string> Names("passes", cl::CommaSeparated, cl::desc("The passes to run"));
cl::opt<bool> Lists("list", cl::desc("Name all passes, in order"));
cl::opt<unsigned> Rows("rows", cl::init(abi::WarpSize), cl::desc("The width of a row"));
cl::opt<std::string> Cpu("cpu", cl::init("x86-64-v4"), cl::desc("A CPU level"));
cl::opt<std::string> For("triple", cl::init("x86_64-pc-linux-gnu"), cl::desc("Of that CPU"));
cl::opt<bool> RaisesEvents("events", cl::desc("Make code for the checks"));
cl::opt<bool> KeepsFibers("fibers", cl::desc("Do not turn barriers into loops"));
ExitOnError Check("waste-opt: error: ");

void verifyAfter(StringRef Name, bool IsBroken) {
  if (IsBroken)
    Check(createStringError("the IR is invalid after '" + Name + "'"));
}

/// Leaves only the engine's code, and what that uses.
void makeCode(Program &Whole) {
  Check(runSharedPasses(Whole));
  SmallVector<Constant *> Descriptions;
  for (Function *Entry : Whole.Kernels) {
    KernelCopy Kernel(Whole, *Entry);
    KernelCodes Codes = makeCodes(Kernel, Rows ? ArrayRef(Rows.getValue()) : ArrayRef<unsigned>());
    if (Codes.WhyScalar)
      Check(make_error<LoweringError>(*Codes.WhyScalar));
    Descriptions.append(Codes.Descriptions);
  }
  Whole.keepOnly(Whole.Records.array(Descriptions), "codes");
  runFinalPasses(Whole);
}

const NamedPass &passNamed(StringRef Name) {
  const NamedPass *Found =
      find_if(allPasses(), [&](const NamedPass &Each) { return Each.Name == Name; });
  if (Found == allPasses().end())
    Check(createStringError("there is no pass '" + Name + "'"));
  return *Found;
}

void printVersion(Program &Whole, Function &Source, ArrayRef<const NamedPass *> Passes) {
  KernelCopy Kernel(Whole, Source);
  runKernelPasses(Kernel);
  KernelVersion Version(Kernel, Whole.Kernels.empty() ? Source : Kernel.body(), Rows);
  for (const NamedPass *Each : Passes) {
    std::invoke(std::get<NamedPass::OnVersion>(Each->Action), Version);
    verifyAfter(Each->Name, verifyFunction(*Version.code().Entry, &errs()));
  }
  outs() << "; function " << Source.getName() << "\n";
  Version.printFindings(outs());
  outs() << *Version.code().Entry;
  if (Version.interiorTest())
    outs() << *Version.interiorTest()->Entry;
}

void runNamedPasses(Program &Whole) {
  SmallVector<const NamedPass *> OnVersions;
  const NamedPass *Last = nullptr;
  for (const std::string &Name : Names) {
    if (Name == "prepare") {
      Check(runSharedPasses(Whole));
    } else if (Name == "code") {
      makeCode(Whole);
    } else {
      const NamedPass &Next = passNamed(Name);
      if (Last && Last >= &Next)
        Check(createStringError("'" + Name + "' cannot run after '" + Last->Name + "'"));
      Last = &Next;
      if (std::holds_alternative<NamedPass::OnVersion>(Next.Action))
        OnVersions.push_back(&Next);
      else
        Check(Next.run(Whole));
    }
    verifyAfter(Name, verifyModule(Whole.M, &errs()));
  }
  if (OnVersions.empty()) {
    outs() << Whole.M;
    return;
  }
  for (Function *F : SmallVector<Function *>(make_pointer_range(Whole.M)))
    if (Whole.Kernels.empty() ? !F->isDeclaration() : is_contained(Whole.Kernels, F))
      printVersion(Whole, *F, OnVersions);
}

/// Of PTX, takes the first kernel.
std::unique_ptr<Module> readInput(Target &For, LLVMContext &Context) {
  std::unique_ptr<MemoryBuffer> File =
      Check(errorOrToExpected(MemoryBuffer::getFileOrSTDIN(Input)));
  if (StringRef(Input).ends_with(".ptx")) {
    auto Linked = ptx::Image::link({File->getBuffer().str()}, "");
    const auto *Image = std::get_if<0>(&Linked);
    if (!Image || (*Image)->KernelCount == 0)
      Check(createStringError(Input + ": not PTX with a kernel"));
    const abi::Kernel &First = (*Image)->Kernels[0];
    (*Image)->open(First);
    return translateKernel(*(*Image)->programOf(First), For.machine(), Context);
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
  if (Lists) {
    for (const NamedPass &Each : allPasses())
      outs() << Each.Name << "\n";
    return 0;
  }
  LLVMContext Context;
  std::unique_ptr<Target> Chosen = Check(Target::create(Cpu, For));
  std::unique_ptr<Module> M = readInput(*Chosen, Context);
  Program Whole(*M, *Chosen, {.RaisesEvents = RaisesEvents, .KeepsFibers = KeepsFibers});
  runNamedPasses(Whole);
}
