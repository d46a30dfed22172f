#include "rewriter/ptx/ModuleTranslator.h"

#include "rewriter/ir/DeviceModule.h"
#include "rewriter/ir/LlvmRelease.h"
#include "rewriter/ir/Unset.h"
#include "rewriter/ptx/StepTranslator.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/Target/TargetMachine.h"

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

  void run() {
    for (auto [Index, Each] : enumerate(Whole.Functions))
      Binding.Functions[Index] = declare(Each);
    placeVariables();
    for (auto [Index, Each] : enumerate(Whole.Functions))
      define(*Binding.Functions[Index], Each);
    Lines.finalize();
    Binding.Operations.link();
  }

private:
  /// Lowering numbers variables in their order, so the slots of other kernels' are filled too.
  void placeVariables() {
    Type *Byte = Type::getInt8Ty(M.getContext());
    for (auto [Index, Each] : enumerate(Whole.Variables)) {
      if (Each.Where == ptx::Space::Shared)
        continue;
      for (size_t Slot = M.global_size(); Slot < Each.Slot; ++Slot)
        M.insertGlobalVariable(new GlobalVariable(Byte, false, GlobalValue::ExternalLinkage,
                                                  Constant::getNullValue(Byte),
                                                  "waste.ptx.unused." + Twine(Slot)));
      Binding.variable(Index);
    }
  }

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

  /// Only the lines of what was inlined matter, so it gets no function of its own.
  DILocation *locate(const ptx::Place &At, DISubprogram &Function) {
    DIScope *Scope = &Function;
    if (Files[At.File] != Function.getFile())
      Scope = Lines.createLexicalBlockFile(Scope, Files[At.File]);
    return DILocation::get(M.getContext(), At.Line, At.Column, Scope,
                           At.InlinedAt ? locate(*At.InlinedAt, Function) : nullptr);
  }

  void define(Function &F, const ptx::Function &Source) {
    IRBuilder<> B(BasicBlock::Create(M.getContext(), "", &F));
    StepTranslator Translator(B, Binding, Source);
    for (auto [Parameter, Argument] : zip(Source.Parameters, F.args()))
      Translator.write(Parameter, &Argument);
    for (const ptx::Step &Each : Source.Steps) {
      B.SetCurrentDebugLocation(locate(Each.At, *F.getSubprogram()));
      Translator.translate(Each);
    }
    B.CreateUnreachable();
    promoteVariables(Translator.Slots, /*FromStart=*/true);
  }

  Module &M;
  const ptx::Program &Whole;
  ProgramBinding Binding;
  DIBuilder Lines;
  std::vector<DIFile *> Files;
};

} // namespace

std::unique_ptr<Module> translateKernel(const ptx::Program &Whole, const TargetMachine &Machine,
                                        LLVMContext &Context) {
  auto M = std::make_unique<Module>("ptx", Context);
  M->setTargetTriple(ModuleTriple(Machine.getTargetTriple().str()));
  M->setDataLayout(Machine.createDataLayout());
  ModuleTranslator(*M, Whole).run();
  return M;
}

} // namespace waste
