// What becomes of a call of a host function depends on the caller:
//
//   __global__ or __device__        an error
//   __host__ __device__, implicit   a warning, and a trap if a thread gets there
//   a library's, or unchecked       only the trap: templates name much that they never run
//
// A constexpr function is compiled for the device whatever is said about it. Under -deviceemu the
// call stays, with a warning, and goes to the host's own copy of the function.
#include "rewriter/frontend/DeviceReach.h"

#include "rewriter/frontend/Editing.h"
#include "rewriter/source/Rewrite.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace waste {
namespace {

void removeUnwinding(Function &Subject) {
  for (BasicBlock &Block : Subject)
    if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator()))
      changeToCall(Invoke);
  EliminateUnreachableBlocks(Subject);
  Subject.setPersonalityFn(nullptr);
}

void replaceWithTrap(CallInst &Call) {
  IRBuilder<> Builder(&Call);
  callByName(Builder, "__waste_trap", Builder.getVoidTy(), {});
  if (!Call.getType()->isVoidTy())
    Call.replaceAllUsesWith(Constant::getNullValue(Call.getType()));
  Call.eraseFromParent();
}

/// Names the features that the C++ runtime's helpers stand for.
std::string describeHostCall(const Function &Callee, const FunctionTraits &Traits) {
  StringRef Name = Callee.getName();
  if (Name.starts_with("__cxa_guard_") || Name == "__cxa_atexit")
    return "dynamic initialization of a static variable";
  if (Name.starts_with("__cxa_"))
    return "throwing an exception";
  if (Traits.IsLambda)
    return "calling a __host__ lambda";
  return (Traits.IsConstexpr ? "calling constexpr __host__ function "
                             : "calling __host__ function ") +
         quotedName(Callee);
}

std::string describeCaller(const Function &Caller, const FunctionTraits &Traits) {
  if (Traits.IsLambda)
    return "a lambda in device code";
  if (Traits.IsInferred || Traits.Space == ExecutionSpace::Host)
    return quotedName(Caller) + " in device code";
  StringRef Space = Traits.Space == ExecutionSpace::Kernel   ? "__global__"
                    : Traits.Space == ExecutionSpace::Device ? "__device__"
                                                             : "__host__ __device__";
  return Space.str() + " function " + quotedName(Caller);
}

class Walk {
public:
  Walk(const Declarations &Declared, const CompileJob &Job, Diagnostics &Diags)
      : Declared(Declared), Job(Job), Diags(Diags) {}

  SymbolSet run(ArrayRef<GlobalObject *> Roots) {
    Reached.insert(Roots.begin(), Roots.end());
    // The set grows during the loop.
    for (size_t Index = 0; Index != Reached.size(); ++Index) {
      if (auto *Next = dyn_cast<Function>(Reached[Index]))
        visitFunction(*Next);
      else if (auto *Variable = dyn_cast<GlobalVariable>(Reached[Index]))
        visitVariable(*Variable);
    }
    for (GlobalObject *Symbol : HostOnly)
      if (!Reached.contains(Symbol))
        Symbol->replaceAllUsesWith(Constant::getNullValue(Symbol->getType()));
    return std::move(Reached);
  }

private:
  void visitVariable(GlobalVariable &Variable) {
    if (Variable.hasInitializer())
      visitConstant(*Variable.getInitializer(), nullptr);
  }

  void visitFunction(Function &Subject) {
    // The C library's inline versions, and a replaced operator new, are for the host.
    if (isDeviceLibraryFunction(Subject.getName()) && Declared.traitsOf(Subject).IsInferred)
      makeDeclaration(Subject);
    if (Subject.isDeclaration())
      return;
    removeUnwinding(Subject);
    for (Instruction &Next : make_early_inc_range(instructions(Subject))) {
      auto *Call = dyn_cast<CallInst>(&Next);
      auto *Callee = Call ? dyn_cast<Function>(Call->getCalledOperand()) : nullptr;
      if (Callee && !admitCall(*Call, *Callee)) {
        replaceWithTrap(*Call);
        continue;
      }
      for (Value *Operand : Next.operands())
        if (auto *Used = dyn_cast<Constant>(Operand); Used && Used != Callee)
          visitConstant(*Used, &Next);
    }
  }

  /// Place is null in the initializer of a variable.
  void visitConstant(Constant &Used, const Instruction *Place) {
    auto *Symbol = dyn_cast<GlobalObject>(&Used);
    if (!Symbol) {
      for (Value *Operand : Used.operands())
        if (auto *Part = dyn_cast<Constant>(Operand))
          visitConstant(*Part, Place);
      return;
    }
    if (!isHostOnly(*Symbol)) {
      reach(*Symbol, Place);
      return;
    }
    HostOnly.insert(Symbol);
    if (!Place || isTypeInformation(*Symbol))
      return;
    FunctionTraits User = Declared.traitsOf(*Place->getFunction());
    bool IsVariable = isa<GlobalVariable>(Symbol);
    if (User.isDeviceOnly() || (IsVariable && !User.IsInSystemHeader)) {
      Diags.error(messageAt(*Place, (IsVariable ? "host variable " : "__host__ function ") +
                                        quotedName(*Symbol) + " cannot be used in device code"));
      noteCallers(*Place->getFunction());
    }
  }

  static bool isTypeInformation(const GlobalObject &Symbol) {
    return Symbol.getName().starts_with("_ZTI");
  }

  bool isHostOnly(const GlobalObject &Symbol) const {
    if (const auto *Subject = dyn_cast<Function>(&Symbol)) {
      FunctionTraits Traits = Declared.traitsOf(*Subject);
      return Traits.Space == ExecutionSpace::Host && !canBorrow(*Subject, Traits);
    }
    const auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
    if (!Variable || isTypeInformation(Symbol))
      return true;
    const VariableTraits *Traits = Declared.variable(Symbol);
    bool IsKnownValue = Variable->isConstant() && Variable->hasInitializer();
    return Traits && Traits->Kind == VariableTraits::Role::Host && !IsKnownValue;
  }

  static bool canBorrow(const Function &HostFunction, const FunctionTraits &Traits) {
    return Traits.IsConstexpr && !HostFunction.isDeclaration();
  }

  /// See headers/waste/nested/device_forms.h.
  static Function *deviceFormOf(const Function &HostFunction, const FunctionTraits &Traits) {
    Function *Form = HostFunction.getParent()->getFunction("__waste_device_" + Traits.ApiName);
    return Form && Form->getFunctionType() == HostFunction.getFunctionType() ? Form : nullptr;
  }

  /// Returns false if the call must not happen on the device.
  bool admitCall(CallInst &Call, Function &Callee) {
    FunctionTraits Traits = Declared.traitsOf(Callee);
    if (Traits.Space != ExecutionSpace::Host) {
      reach(Callee, &Call);
      return true;
    }
    if (Function *Form = deviceFormOf(Callee, Traits)) {
      Call.setCalledFunction(Form);
      reach(*Form, &Call);
      return true;
    }
    if (Callee.getName() == PushConfiguration) {
      Diags.error(messageAt(Call, "launching a kernel from device code needs -rdc=true"));
      return false;
    }

    FunctionTraits Caller = Declared.traitsOf(*Call.getFunction());
    bool IsBorrowed = canBorrow(Callee, Traits);
    // The C++ runtime's helpers, and the C++ library's ways to throw, cannot leave a kernel.
    bool IsErrorPath = Callee.getName().starts_with("__cxa_") ||
                       (Caller.IsInSystemHeader && Callee.doesNotReturn());
    bool IsEmulated = Job.DeviceEmulation && !IsBorrowed && !IsErrorPath;
    if (isWorthReporting(Caller, Traits, IsErrorPath))
      reportHostCall(Call, Caller, Callee, Traits);
    if (IsEmulated) {
      makeDeclaration(Callee);
      markSymbol(Callee, {SymbolSpace::HostFunction, sourceName(Callee)});
    }
    if (IsBorrowed || IsEmulated)
      reach(Callee, &Call);
    return IsBorrowed || IsEmulated;
  }

  bool isWorthReporting(const FunctionTraits &Caller, const FunctionTraits &Callee,
                        bool IsErrorPath) const {
    bool HasOwnSpace = !Caller.IsInferred && Caller.Space != ExecutionSpace::Host;
    if (Caller.IsUnchecked)
      return false;
    if (Callee.IsConstexpr)
      return HasOwnSpace && !Caller.IsInSystemHeader && !Job.RelaxedConstexpr;
    if (!HasOwnSpace)
      return !IsErrorPath;
    return Caller.isDeviceOnly() || !Caller.IsInSystemHeader;
  }

  void reportHostCall(const CallInst &Call, const FunctionTraits &Caller, const Function &Callee,
                      const FunctionTraits &Traits) {
    SourceMessage Message = messageAt(Call, describeHostCall(Callee, Traits) + " from " +
                                                describeCaller(*Call.getFunction(), Caller));
    if (Job.DeviceEmulation)
      Message.Text += " works only in emulation; a build for a GPU will refuse it";
    else
      Message.Text += " is not allowed";
    if (Caller.isDeviceOnly() && !Job.DeviceEmulation)
      Diags.error(Message);
    else
      Diags.warn(CrossCallWarning, Message);

    if (Traits.IsLambda)
      Diags.note(unplaced("write __device__ after the lambda's ], and use --extended-lambda"));
    else if (Traits.IsConstexpr)
      Diags.note(unplaced("--expt-relaxed-constexpr allows this call"));
    else if (!Traits.ApiName.empty() && !Job.Relocatable)
      Diags.note(unplaced("with -rdc=true, kernels may call a part of the runtime API"));
    noteCallers(*Call.getFunction());
  }

  /// Shows how a function that is not device code by itself came to be on the device.
  void noteCallers(const Function &Subject) {
    const Instruction *Place = FirstUses.lookup(&Subject);
    if (!Place || Declared.traitsOf(Subject).isDeviceOnly())
      return;
    Diags.note(messageAt(*Place, quotedName(Subject) + " is called here"));
    noteCallers(*Place->getFunction());
  }

  void reach(GlobalObject &Symbol, const Instruction *Place) {
    if (Reached.insert(&Symbol))
      FirstUses[&Symbol] = Place;
  }

  const Declarations &Declared;
  const CompileJob &Job;
  Diagnostics &Diags;
  SymbolSet Reached, HostOnly;
  DenseMap<const GlobalObject *, const Instruction *> FirstUses;
};

} // namespace

SymbolSet reachFrom(ArrayRef<GlobalObject *> Roots, const Declarations &Declared,
                    const CompileJob &Job, Diagnostics &Diags) {
  return Walk(Declared, Job, Diags).run(Roots);
}

} // namespace waste
