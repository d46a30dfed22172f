#include "rewriter/frontend/HostSide.h"

#include "rewriter/frontend/Editing.h"
#include "rewriter/frontend/KernelArguments.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <unistd.h>

using namespace llvm;

namespace waste {
namespace {

using Role = VariableTraits::Role;

/// A program's own constructors have priorities from 101 on.
constexpr int RegistrationPriority = 100;

class HostBuilder {
public:
  HostBuilder(Unit &Host, const CompileJob &Job, Diagnostics &Diags)
      : Code(*Host.Code), Declared(Host.Declared), Job(Job), Diags(Diags),
        Builder(Code.getContext()) {}

  void run(ArrayRef<DeviceSide> Devices, StringRef ImageSymbol) {
    eraseGlobal(Code, "llvm.global.annotations");
    makeStubs();
    dropDeviceFunctions();
    makeShadows();
    if (any_of(Devices, std::mem_fn(&DeviceSide::hasCode)))
      addRegistration(Devices, ImageSymbol);
    removeUnusedSymbols(Code);

    for (Function &Subject : Code)
      for (Instruction &Next : instructions(Subject)) {
        checkUseOfDevice(Next);
        // The flag was for the device. GCC would not fuse on a baseline x86-64 either.
        if (isa<FPMathOperator>(Next))
          Next.setHasAllowContract(false);
      }
    defineDeviceFunctions();
    restorePlainCasts(Code, /*EvenOfConstants=*/false);
  }

private:
  void makeStubs() {
    for (const KernelTraits &Kernel : Declared.Kernels) {
      Function &Stub = *Code.getFunction(Kernel.Function);
      turnIntoStub(Stub, Kernel, Job.PerThreadStream);
      // Each file's instance of a template uses that file's device variables.
      if (Stub.hasLinkOnceLinkage() && !Job.Relocatable)
        makeInternal(Stub);
    }
  }

  void dropDeviceFunctions() {
    for (Function &Subject : Code) {
      ExecutionSpace Space = Declared.traitsOf(Subject).Space;
      bool IsInstantiatedElsewhere =
          Space == ExecutionSpace::Kernel && Subject.hasAvailableExternallyLinkage();
      if (Space == ExecutionSpace::Device || IsInstantiatedElsewhere)
        makeDeclaration(Subject);
    }
  }

  /// Without -rdc, two files may well define device variables of one name.
  void makeShadows() {
    for (GlobalVariable &Variable : Code.globals()) {
      const VariableTraits *Traits = Declared.variable(Variable);
      if (!Traits || (Traits->Kind != Role::Device && Traits->Kind != Role::Builtin))
        continue;
      if (Traits->hasShadow())
        Variable.setConstant(false);
      if ((Traits->hasShadow() && Job.Relocatable) || !Variable.getValueType()->isSized())
        continue;
      if (Variable.isDeclaration())
        Variable.setInitializer(Constant::getNullValue(Variable.getValueType()));
      makeInternal(Variable);
    }
  }

  void addRegistration(ArrayRef<DeviceSide> Devices, StringRef ImageSymbol) {
    auto *Image = cast<GlobalVariable>(Code.getOrInsertGlobal(ImageSymbol, Builder.getInt8Ty()));
    Image->setVisibility(GlobalValue::HiddenVisibility);
    DenseSet<std::pair<StringRef, Value *>> Bound;
    auto Bind = [&](StringRef Service, StringRef Name, Value *Address) {
      if (Bound.insert({Name, Address}).second)
        call(Service, {Image, Builder.CreateGlobalString(Name), Address});
    };

    appendToGlobalCtors(Code, startFunction("__waste_register"), RegistrationPriority);
    call("__waste_link_with_the_cudart_of_wastecc_not_that_of_NVIDIA",
         {Code.getOrInsertFunction("cudaPeekAtLastError", Builder.getInt32Ty()).getCallee()});
    call("__wasteRegisterImage", {Image});
    for (const DeviceSide &Device : Devices) {
      for (const KernelTraits &Kernel : Declared.Kernels)
        if (auto Found = Device.KernelNames.find(Kernel.PairingName);
            Found != Device.KernelNames.end())
          Bind("__wasteBindKernel", Found->second, Code.getFunction(Kernel.Function));
      for (const Binding &Variable : Device.Variables)
        if (GlobalVariable *Shadow = Code.getNamedGlobal(Variable.HostName))
          Bind("__wasteBindVariable", Variable.DeviceName, Shadow);
      for (const Binding &Callee : Device.HostFunctions)
        if (const Function *OnDevice = Device.Code->getFunction(Callee.DeviceName))
          Bind("__wasteBindVariable", Callee.DeviceName,
               Code.getOrInsertFunction(Callee.HostName, OnDevice->getFunctionType()).getCallee());
    }
    Builder.CreateRetVoid();

    appendToGlobalDtors(Code, startFunction("__waste_unregister"), RegistrationPriority);
    call("__wasteUnregisterImage", {Image});
    Builder.CreateRetVoid();
  }

  void checkUseOfDevice(const Instruction &Use) {
    if (const auto *Call = dyn_cast<CallBase>(&Use)) {
      const Function *Callee = Call->getCalledFunction();
      if (Callee && Declared.traitsOf(*Callee).Space == ExecutionSpace::Device)
        reportDeviceCall(*Call, *Callee);
    } else if (const Value *Address = getLoadStorePointerOperand(&Use)) {
      if (const auto *Variable = dyn_cast<GlobalVariable>(getUnderlyingObject(Address)))
        checkAccess(Use, *Variable);
    }
  }

  void reportDeviceCall(const CallBase &Call, const Function &Callee) {
    FunctionTraits Caller = Declared.traitsOf(*Call.getFunction());
    bool IsHostOnly = Caller.Space == ExecutionSpace::Host;
    if (Caller.IsUnchecked || (Caller.IsInSystemHeader && !IsHostOnly))
      return;
    std::string What = Declared.traitsOf(Callee).IsLambda
                           ? "a __device__ lambda"
                           : "__device__ function " + quotedName(Callee);
    StringRef From = Caller.IsInferred ? ""
                     : IsHostOnly      ? "__host__ function "
                                       : "__host__ __device__ function ";
    SourceMessage Message =
        messageAt(Call, "calling " + What + " from " + From + quotedName(*Call.getFunction()) +
                            " is not allowed");
    if (Caller.IsInferred)
      Diags.warn(CrossCallWarning, Message);
    else
      Diags.error(Message);
  }

  void checkAccess(const Instruction &Access, const GlobalVariable &Variable) {
    const VariableTraits *Traits = Declared.variable(Variable);
    if (!Traits || Traits->Kind == Role::Host || Traits->Symbol.Space == SymbolSpace::Managed ||
        Traits->Kind == Role::EachSideOwn ||
        Declared.traitsOf(*Access.getFunction()).Space != ExecutionSpace::Host)
      return;
    bool IsRead = isa<LoadInst>(Access);
    Diags.warn("device-variable-on-host",
               messageAt(Access, "device variable " + quotedName(Variable) +
                                     " cannot be directly " + (IsRead ? "read" : "written") +
                                     " in a host function"));
    if (Traits->hasShadow())
      Diags.note(unplaced(IsRead ? "use cudaMemcpyFromSymbol" : "use cudaMemcpyToSymbol"));
  }

  /// Virtual tables, initializers and unchecked calls still name device functions.
  void defineDeviceFunctions() {
    for (Function &Subject : Code) {
      if (Declared.traitsOf(Subject).Space != ExecutionSpace::Device)
        continue;
      Subject.setSubprogram(nullptr);
      Subject.setAttributes(Subject.getAttributes().removeFnAttributes(Code.getContext()));
      Builder.SetInsertPoint(BasicBlock::Create(Code.getContext(), "entry", &Subject));
      std::string Text = "wastecc: error: __device__ function " + quotedName(Subject) +
                         " was called on the host\n";
      call("write", {Builder.getInt32(STDERR_FILENO), Builder.CreateGlobalString(Text),
                     Builder.getInt64(Text.size())});
      call("abort", {});
      Builder.CreateUnreachable();
      makeInternal(Subject);
    }
  }

  Function *startFunction(StringRef Name) {
    Function *Started = Function::Create(FunctionType::get(Builder.getVoidTy(), false),
                                         GlobalValue::InternalLinkage, Name, Code);
    Builder.SetInsertPoint(BasicBlock::Create(Code.getContext(), "entry", Started));
    return Started;
  }

  void call(StringRef Name, ArrayRef<Value *> Arguments) {
    callByName(Builder, Name, Builder.getVoidTy(), Arguments);
  }

  Module &Code;
  const Declarations &Declared;
  const CompileJob &Job;
  Diagnostics &Diags;
  IRBuilder<> Builder;
};

} // namespace

void makeHostSide(Unit &Host, ArrayRef<DeviceSide> Devices, StringRef ImageSymbol,
                  const CompileJob &Job, Diagnostics &Diags) {
  HostBuilder(Host, Job, Diags).run(Devices, ImageSymbol);
}

} // namespace waste
