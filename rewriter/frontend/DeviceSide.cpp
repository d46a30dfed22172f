#include "rewriter/frontend/DeviceSide.h"

#include "rewriter/frontend/Coverage.h"
#include "rewriter/frontend/DemoteDoubles.h"
#include "rewriter/frontend/DeviceReach.h"
#include "rewriter/frontend/Editing.h"
#include "rewriter/frontend/FastMath.h"
#include "rewriter/frontend/Flushing.h"
#include "rewriter/frontend/KernelArguments.h"
#include "rewriter/frontend/NestedLaunches.h"
#include "rewriter/ir/Denormals.h"
#include "rewriter/lower/Steps.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace waste {
namespace {

using Role = VariableTraits::Role;

constexpr StringLiteral PrimitivePrefix = "__waste_";
constexpr unsigned FirstArchitectureWithClusters = 90;

/// Removes what only a loader or a linker would read.
void removeHostScaffolding(Module &Code) {
  for (StringRef Name : {"llvm.global_ctors", "llvm.global_dtors", "llvm.used",
                         "llvm.compiler.used", "llvm.global.annotations"})
    eraseGlobal(Code, Name);
  for (GlobalAlias &Alias : make_early_inc_range(Code.aliases())) {
    Alias.replaceAllUsesWith(Alias.getAliasee());
    Alias.eraseFromParent();
  }
  Code.setModuleInlineAsm("");
}

/// Whether the virtual table belongs to a class that has device methods.
bool hasDeviceMethods(const Constant &Table, const Declarations &Declared) {
  return any_of(Table.operands(), [&](const Value *Entry) {
    const auto *Method = dyn_cast<Function>(Entry);
    if (!Method)
      return isa<ConstantAggregate>(Entry) && hasDeviceMethods(*cast<Constant>(Entry), Declared);
    FunctionTraits Traits = Declared.traitsOf(*Method);
    return Traits.Space != ExecutionSpace::Host && !Traits.IsInferred;
  });
}

/// Device-only functions are roots so that they are checked even if no kernel calls them. Under
/// -rdc, so is all that device code in another file may use.
std::vector<GlobalObject *> findRoots(Module &Code, const Declarations &Declared,
                                      bool Relocatable) {
  auto IsExported = [&](const GlobalObject &Symbol) {
    return Relocatable && !Symbol.isDiscardableIfUnused();
  };
  std::vector<GlobalObject *> Roots;
  for (Function &Candidate : Code) {
    FunctionTraits Traits = Declared.traitsOf(Candidate);
    bool ServesBoth = Traits.Space == ExecutionSpace::HostDevice && !Traits.IsInferred;
    if (!Candidate.isDeclaration() &&
        (Traits.isDeviceOnly() || (ServesBoth && IsExported(Candidate))))
      Roots.push_back(&Candidate);
  }
  for (GlobalVariable &Candidate : Code.globals()) {
    const VariableTraits *Traits = Declared.variable(Candidate);
    if (Candidate.hasInitializer() &&
        (Traits ? Traits->hasShadow()
                : IsExported(Candidate) && hasDeviceMethods(Candidate, Declared)))
      Roots.push_back(&Candidate);
  }
  return Roots;
}

/// The parse needed shared variables to be thread-local; the lowering does not.
void removeThreadLocality(GlobalVariable &Variable) {
  for (User *Use : make_early_inc_range(Variable.users()))
    if (auto *Address = dyn_cast<IntrinsicInst>(Use);
        Address && Address->getIntrinsicID() == Intrinsic::threadlocal_address) {
      Address->replaceAllUsesWith(&Variable);
      Address->eraseFromParent();
    }
  Variable.setThreadLocal(false);
}

void markVariable(GlobalVariable &Variable, const VariableTraits &Traits) {
  bool IsStaticLocal = Traits.Kind == Role::EachSideOwn && !Variable.isConstant();
  if (Traits.Kind == Role::Device || IsStaticLocal)
    markSymbol(Variable, Traits.Symbol);
  removeThreadLocality(Variable);
  // The host may write even a const one, through its symbol.
  if (Traits.hasShadow())
    Variable.setConstant(false);
}

/// Leaves `contract` on the operations that a GPU fuses, and no other licence.
void setContraction(Function &Subject, bool Allowed) {
  for (Instruction &Next : make_early_inc_range(instructions(Subject))) {
    if (!isa<FPMathOperator>(Next))
      continue;
    FastMathFlags Flags;
    if (auto *Fusable = dyn_cast<IntrinsicInst>(&Next);
        Fusable && Fusable->getIntrinsicID() == Intrinsic::fmuladd) {
      Flags.setAllowContract(Allowed);
      IRBuilder<> Builder(Fusable);
      Builder.setFastMathFlags(Flags);
      Value *Product = Builder.CreateFMul(Fusable->getArgOperand(0), Fusable->getArgOperand(1));
      Fusable->replaceAllUsesWith(Builder.CreateFAdd(Product, Fusable->getArgOperand(2)));
      Fusable->eraseFromParent();
      continue;
    }
    bool CanFuse = is_contained<unsigned>({Instruction::FAdd, Instruction::FSub, Instruction::FMul},
                                          Next.getOpcode());
    Flags.setAllowContract(Allowed && CanFuse && Next.hasAllowContract());
    Next.copyFastMathFlags(Flags);
  }
}

void removeHostAttributes(Function &Subject) {
  // Clang passes the options for code generation on as attributes with names.
  for (Attribute Each : Subject.getAttributes().getFnAttrs())
    if (Each.isStringAttribute() && Each.getKindAsString() != "frame-pointer" &&
        Each.getKindAsString() != FlushesAttribute)
      Subject.removeFnAttr(Each.getKindAsString());
  for (Attribute::AttrKind Kind :
       {Attribute::StackProtect, Attribute::StackProtectStrong, Attribute::StackProtectReq})
    Subject.removeFnAttr(Kind);
  Subject.setDoesNotThrow();
}

/// Only what device code reaches may be seen from another file, and nothing is left to one.
void setLinkage(Module &Code, const SymbolSet &Reached) {
  for (GlobalObject &Symbol : Code.global_objects()) {
    Symbol.setComdat(nullptr);
    if (!Symbol.isDeclaration() && !Reached.contains(&Symbol))
      makeInternal(Symbol);
    else if (Symbol.hasAvailableExternallyLinkage())
      Symbol.setLinkage(GlobalValue::LinkOnceODRLinkage);
  }
  Code.getComdatSymbolTable().clear();
}

void countArcs(Coverage &Covered, SymbolSet &Reached, const Declarations &Declared) {
  for (GlobalObject *Symbol : to_vector(Reached))
    if (auto *Subject = dyn_cast<Function>(Symbol))
      if (Function *Count = Covered.instrument(*Subject, Declared); Count && Reached.insert(Count))
        markSymbol(*Count, {SymbolSpace::HostFunction, ""});
}

std::string publicName(StringRef Name, bool IsFileLocal, StringRef FileId) {
  return IsFileLocal && !FileId.empty() ? (Name + "." + FileId).str() : Name.str();
}

/// Gives a symbol that the host will bind a name and a linkage that survive a device link.
std::string publish(GlobalObject &Symbol, StringRef Name, bool IsFileLocal, StringRef FileId) {
  Symbol.setName(publicName(Name, IsFileLocal, FileId));
  if (Symbol.hasLinkOnceLinkage())
    Symbol.setLinkage(GlobalValue::WeakODRLinkage);
  else if (Symbol.hasLocalLinkage())
    Symbol.setLinkage(GlobalValue::ExternalLinkage);
  return Symbol.getName().str();
}

void publishKernels(DeviceSide &Device, const Declarations &Declared, StringRef FileId) {
  referToOtherFilesStubs(*Device.Code, Declared);
  for (const KernelTraits &Kernel : Declared.Kernels) {
    Function &Body = *Device.Code->getFunction(Kernel.Function);
    addDeviceStub(Body, Kernel, publicName(Kernel.PairingName, Body.hasLocalLinkage(), FileId));
    Function &Entry = addKernelEntry(Body, Kernel);
    Body.setName(Kernel.Function + ".body");
    makeInternal(Body);
    Device.KernelNames[Kernel.PairingName] =
        publish(Entry, Kernel.PairingName, Entry.hasLocalLinkage(), FileId);
  }
}

void publishSymbols(DeviceSide &Device, const SymbolSet &Reached, const Declarations &Declared,
                    StringRef FileId) {
  for (GlobalObject *Symbol : Reached) {
    std::string Name = Symbol->getName().str();
    const VariableTraits *Variable = Declared.variable(*Symbol);
    if (isa<Function>(Symbol) && symbolInfo(*Symbol))
      Device.HostFunctions.push_back({publish(*Symbol, Name, /*IsFileLocal=*/true, FileId), Name});
    else if (Variable && Variable->hasShadow() && !Symbol->isDeclaration())
      Device.Variables.push_back({publish(*Symbol, Name, Symbol->hasLocalLinkage(), FileId), Name});
  }
}

/// Without -rdc, nvcc takes `extern __device__ int x;` for a definition in each file.
void defineExternVariables(Module &Code, const Declarations &Declared, Diagnostics &Diags) {
  for (GlobalVariable &Variable : Code.globals()) {
    const VariableTraits *Traits = Declared.variable(Variable);
    if (!Traits || !Traits->hasShadow() || !Variable.isDeclaration() ||
        !Variable.getValueType()->isSized())
      continue;
    Diags.warn("extern-device-variable",
               messageAtUse(Variable, "without -rdc, this file has its own copy of the extern "
                                      "device variable " +
                                          quotedName(Variable)));
    Variable.setInitializer(Constant::getNullValue(Variable.getValueType()));
  }
}

/// nvcc drops a variable that no other file can see and that this one does not use.
void checkConstantMemory(Module &Code, const CompileJob &Job, Diagnostics &Diags) {
  uint64_t Total = 0, LargestSize = 0;
  const GlobalVariable *Largest = nullptr;
  for (GlobalVariable &Variable : Code.globals()) {
    std::optional<SymbolInfo> Info = symbolInfo(Variable);
    Variable.removeDeadConstantUsers();
    if (!Info || Info->Space != SymbolSpace::Constant || Variable.isDeclaration() ||
        (Variable.hasLocalLinkage() && Variable.use_empty()))
      continue;
    uint64_t Size = Code.getDataLayout().getTypeAllocSize(Variable.getValueType());
    Total += Size;
    if (Size > LargestSize)
      std::tie(Largest, LargestSize) = std::pair(&Variable, Size);
  }
  if (Total <= MaxConstantBytes)
    return;
  SourceMessage Message =
      messageAtUse(*Largest, "this file's __constant__ variables take " + Twine(Total) +
                                 " bytes, and the limit is " + Twine(MaxConstantBytes) +
                                 "; the largest is " + quotedName(*Largest));
  if (Job.DeviceEmulation)
    Diags.warn("constant-memory-size", Message);
  else
    Diags.error(Message);
}

/// A program that names no architecture is for every card.
void checkClusters(const Module &Code, const Declarations &Declared, const CompileJob &Job,
                   Diagnostics &Diags) {
  if (Job.DeviceEmulation || Job.Device.Architectures.empty() ||
      Job.Device.Architecture >= FirstArchitectureWithClusters)
    return;
  for (const KernelTraits &Kernel : Declared.Kernels)
    if (Kernel.Cluster.X != 0)
      Diags.error(messageAt(*Code.getFunction(Kernel.Function),
                            "__cluster_dims__ needs -arch=sm_90 or later"));
}

bool isKnownToLowering(const GlobalObject &Symbol) {
  StringRef Name = Symbol.getName();
  if (std::optional<SymbolInfo> Info = symbolInfo(Symbol))
    return Info->Space == SymbolSpace::Shared || Info->Space == SymbolSpace::HostFunction;
  if (const auto *Callee = dyn_cast<Function>(&Symbol))
    return Callee->isIntrinsic() || Name.starts_with(PrimitivePrefix) ||
           isDeviceLibraryFunction(Name);
  return isBuiltinVariable(Name);
}

bool isBoundByHost(const GlobalObject &Symbol) {
  if (const auto *Entry = dyn_cast<Function>(&Symbol))
    return kernelInfo(*Entry).has_value();
  std::optional<SymbolInfo> Info = symbolInfo(Symbol);
  return Info && Info->Space != SymbolSpace::Shared;
}

} // namespace

bool DeviceSide::hasCode() const { return !Code->empty() || !Code->global_empty(); }

DeviceSide makeDeviceSide(std::unique_ptr<Module> Code, const Declarations &Declared,
                          const CompileJob &Job, StringRef FileId, Diagnostics &Diags,
                          Coverage *Covered) {
  if (Job.Device.FlushDenormals)
    markExemptFromFlushing(*Code);
  removeHostScaffolding(*Code);
  if (!Job.Relocatable)
    defineExternVariables(*Code, Declared, Diags);
  SymbolSet Reached = reachFrom(findRoots(*Code, Declared, Job.Relocatable), Declared, Job, Diags);
  for (GlobalObject *Symbol : Reached) {
    if (auto *Subject = dyn_cast<Function>(Symbol)) {
      removeHostAttributes(*Subject);
      setContraction(*Subject, Job.ContractMultiplyAdd && !Job.Device.Debug);
      if (Job.Device.FastMath)
        useQuickPowers(*Subject);
      if (Job.QuickDivision)
        useQuickDivisions(*Subject);
      if (Job.Device.Architecture < FirstArchitectureWithDoubles)
        demoteDoubles(*Subject, Declared, Diags);
    } else if (const VariableTraits *Traits = Declared.variable(*Symbol)) {
      markVariable(*cast<GlobalVariable>(Symbol), *Traits);
    }
  }
  checkConstantMemory(*Code, Job, Diags);
  checkClusters(*Code, Declared, Job, Diags);
  if (Covered)
    countArcs(*Covered, Reached, Declared);
  setLinkage(*Code, Reached);

  DeviceSide Device{std::move(Code), {}, {}, {}};
  publishSymbols(Device, Reached, Declared, FileId);
  publishKernels(Device, Declared, FileId);
  restorePlainCasts(*Device.Code, /*EvenOfConstants=*/true);
  if (Job.Device.FlushDenormals)
    markFlushing(*Device.Code);
  if (Job.Relocatable)
    removeUnusedSymbols(*Device.Code);
  else if (!Diags.hasErrors())
    closeDeviceModule(*Device.Code, "if another file defines it, build both with -rdc=true", Diags);
  if (!Job.Device.Debug)
    stripNonLineTableDebugInfo(*Device.Code);
  setDeviceOptions(*Device.Code, Job.Device);
  return Device;
}

void closeDeviceModule(Module &Device, StringRef Advice, Diagnostics &Diags) {
  for (GlobalObject &Symbol : Device.global_objects()) {
    if (Symbol.isDeclaration())
      continue;
    if (!isBoundByHost(Symbol))
      makeInternal(Symbol);
    else if (Symbol.isWeakForLinker() && !Symbol.isDiscardableIfUnused())
      Symbol.setLinkage(GlobalValue::ExternalLinkage);
  }
  removeUnusedSymbols(Device);
  defineKernelLookUp(Device);
  reserveFunctionAddresses(Device);

  for (const GlobalObject &Symbol : Device.global_objects()) {
    if (!Symbol.isDeclaration() || isKnownToLowering(Symbol))
      continue;
    StringRef Kind = isa<Function>(Symbol) ? "function " : "variable ";
    Diags.error(messageAtUse(Symbol, "undefined device " + Kind + quotedName(Symbol)));
    Diags.note(unplaced(Advice));
  }
}

} // namespace waste
