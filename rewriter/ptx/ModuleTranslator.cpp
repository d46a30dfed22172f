#include "rewriter/ptx/ModuleTranslator.h"

#include "rewriter/ir/DeviceModule.h"
#include "rewriter/ptx/StepTranslator.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace waste {
namespace {

FunctionType *typeOf(const ptx::Function &Source, LLVMContext &Context) {
  SmallVector<Type *> Parameters, Results;
  if (Source.IsKernel)
    Parameters.push_back(PointerType::getUnqual(Context));
  for (ptx::Register Each : Source.Parameters)
    Parameters.push_back(Type::getIntNTy(Context, Source.Registers[Each].Bits));
  for (unsigned Bits : Source.ResultBits)
    Results.push_back(Type::getIntNTy(Context, Bits));
  Type *Result = Results.empty()       ? Type::getVoidTy(Context)
                 : Results.size() == 1 ? Results[0]
                                       : StructType::get(Context, Results);
  return FunctionType::get(Result, Parameters, false);
}

class ModuleTranslator {
public:
  ModuleTranslator(Module &M, const ptx::Program &Whole)
      : M(M), Whole(Whole), Binding(M, Whole), Lines(M) {
    for (const std::string &Path : Whole.Files)
      Files.push_back(Lines.createFile(Path, ""));
    Lines.createCompileUnit(dwarf::DW_LANG_C_plus_plus, Files[0], "wastecc", true, "", 0, "",
                            DICompileUnit::LineTablesOnly);
    M.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  }

  void run(uint32_t Kernel) {
    std::vector<uint32_t> Reached = Whole.reachableFrom(Kernel);
    for (uint32_t Index : Reached)
      Binding.Functions[Index] = declare(Whole.Functions[Index]);
    for (uint32_t Index = 0; Index < Whole.Variables.size(); ++Index)
      if (Whole.Variables[Index].Where != ptx::Space::Shared)
        Binding.variable(Index);
    for (uint32_t Index : Reached)
      define(*Binding.Functions[Index], Whole.Functions[Index]);
    Lines.finalize();
    Binding.Operations.link();
  }

private:
  Function *declare(const ptx::Function &Source) {
    Function *F = Function::Create(typeOf(Source, M.getContext()), GlobalValue::ExternalLinkage,
                                   (Source.IsKernel ? "" : PtxSymbolPrefix) + Source.Name, M);
    if (Source.IsKernel)
      markKernel(*F,
                 {Source.DisplayName, Source.KernelParameters, Source.MaxThreads, Source.Cluster});
    DIFile *File = Files[Source.At.File];
    F->setSubprogram(
        Lines.createFunction(File, Source.DisplayName, "", File, Source.At.Line,
                             Lines.createSubroutineType(Lines.getOrCreateTypeArray({})),
                             Source.At.Line, DINode::FlagZero, DISubprogram::SPFlagDefinition));
    return F;
  }

  void define(Function &F, const ptx::Function &Source) {
    IRBuilder<> B(BasicBlock::Create(M.getContext(), "", &F));
    StepTranslator Translator(B, Binding, Source);
    for (auto [Parameter, Argument] : zip(Source.Parameters, F.args()))
      Translator.write(Parameter, &Argument);
    for (const ptx::Step &Each : Source.Steps) {
      DIScope *Scope = F.getSubprogram();
      if (Each.At.File != Source.At.File)
        Scope = Lines.createLexicalBlockFile(Scope, Files[Each.At.File]);
      B.SetCurrentDebugLocation(
          DILocation::get(M.getContext(), Each.At.Line, Each.At.Column, Scope));
      Translator.translate(Each);
    }
    B.CreateUnreachable();
    DominatorTree Dominators(F);
    PromoteMemToReg(Translator.Slots, Dominators);
  }

  Module &M;
  const ptx::Program &Whole;
  ProgramBinding Binding;
  DIBuilder Lines;
  std::vector<DIFile *> Files;
};

} // namespace

std::unique_ptr<Module> translateKernel(const ptx::Program &Whole, uint32_t Kernel,
                                        const TargetMachine &Machine, LLVMContext &Context) {
  auto M = std::make_unique<Module>("ptx", Context);
  M->setTargetTriple(Machine.getTargetTriple().str());
  M->setDataLayout(Machine.createDataLayout());
  ModuleTranslator(*M, Whole).run(Kernel);
  return M;
}

} // namespace waste
