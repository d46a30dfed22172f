#include "rewriter/frontend/NestedLaunches.h"

#include "rewriter/frontend/Editing.h"
#include "rewriter/frontend/KernelArguments.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral StubSuffix = ".launch";
constexpr StringLiteral KernelNameAttribute = "waste-launches";

Value *addressOfName(IRBuilderBase &Builder, const Function &Stub) {
  StringRef Name = Stub.getFnAttribute(KernelNameAttribute).getValueAsString();
  return Builder.CreatePtrToInt(Builder.CreateGlobalString(Name), Builder.getInt64Ty());
}

} // namespace

void addDeviceStub(Function &Body, const KernelTraits &Kernel, StringRef KernelName) {
  LLVMContext &Context = Body.getContext();
  Function &Stub = *Function::Create(Body.getFunctionType(), Body.getLinkage(),
                                     Kernel.Function + StubSuffix, Body.getParent());
  Stub.setAttributes(Body.getAttributes().removeFnAttributes(Context));
  Stub.setDoesNotThrow();
  Stub.addFnAttr(KernelNameAttribute, KernelName);
  // It has no lines, so once it is inlined, a report names the line of the launch.
  Stub.addFnAttr(Attribute::AlwaysInline);
  Body.replaceUsesWithIf(&Stub, [](Use &Mention) { return !isa<BlockAddress>(Mention.getUser()); });

  IRBuilder<> Builder(BasicBlock::Create(Context, "entry", &Stub));
  Value *Parameters = packArguments(Builder, Stub, Kernel);
  callByName(Builder, "__waste_nested_launch", Builder.getInt32Ty(),
             {callByName(Builder, "__waste_site", Builder.getPtrTy(), {}),
              addressOfName(Builder, Stub),
              Builder.CreatePtrToInt(Parameters, Builder.getInt64Ty())});
  Builder.CreateRetVoid();
}

void referToOtherFilesStubs(Module &Device, const Declarations &Declared) {
  StringSet<> Own;
  for (const KernelTraits &Kernel : Declared.Kernels)
    Own.insert(Kernel.Function);
  for (Function &Subject : Device) {
    if (Declared.traitsOf(Subject).Space != ExecutionSpace::Kernel ||
        Own.contains(Subject.getName()))
      continue;
    // An `extern template` has a body here all the same.
    makeDeclaration(Subject);
    Subject.setName(Subject.getName() + StubSuffix);
  }
}

void defineKernelLookUp(Module &Device) {
  Function *LookUp = Device.getFunction("__waste_name_of_kernel");
  if (!LookUp || !LookUp->isDeclaration())
    return;
  IRBuilder<> Builder(BasicBlock::Create(Device.getContext(), "entry", LookUp));
  Value *Name = Builder.getInt64(0);
  for (Function &Stub : Device)
    if (Stub.hasFnAttribute(KernelNameAttribute) && Stub.hasAddressTaken())
      Name = Builder.CreateSelect(Builder.CreateICmpEQ(LookUp->getArg(0), &Stub),
                                  addressOfName(Builder, Stub), Name);
  Builder.CreateRet(Name);
  makeInternal(*LookUp);
}

} // namespace waste
