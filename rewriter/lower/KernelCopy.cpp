#include "rewriter/lower/KernelCopy.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/ir/SourcePlace.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace waste {
namespace {

/// Keeps a warp's row of floats within whole cache lines.
constexpr Align SharedAlignment = Align::Constant<128>();

SmallVector<Function *> cloneWithCallees(Function &Kernel) {
  SmallVector<Function *> Clones;
  DenseMap<Function *, Function *> CloneOf;
  for (Function *F : reachableFunctions(&Kernel)) {
    ValueToValueMapTy Map;
    Clones.push_back(CloneOf[F] = CloneFunction(F, Map));
  }
  for (Function *F : Clones)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I))
        if (Function *Clone = CloneOf.lookup(Call->getCalledFunction()))
          Call->setCalledFunction(Clone);
  return Clones;
}

void collectSymbols(Value *Operand, SmallSetVector<Constant *, 8> &Symbols) {
  if (auto *Symbol = dyn_cast<GlobalObject>(Operand))
    Symbols.insert(Symbol);
  else if (isa<ConstantExpr, ConstantAggregate>(Operand))
    for (Value *Part : cast<Constant>(Operand)->operands())
      collectSymbols(Part, Symbols);
}

uint32_t frameSizeOf(const Function &F) {
  uint32_t Size = 0;
  for (const Instruction &I : F.getEntryBlock())
    if (const auto *Local = dyn_cast<AllocaInst>(&I))
      Size += localSizeOf(*Local);
  return Size;
}

} // namespace

uint32_t localSizeOf(const AllocaInst &Local) {
  return Local.getAllocationSize(Local.getDataLayout()).value_or(TypeSize::getZero());
}

Function *createHelper(Function &Owner, const Twine &Suffix, FunctionType *Type) {
  Function *Helper =
      Function::Create(Type, GlobalValue::InternalLinkage,
                       Owner.getName().split('.').first + "." + Suffix, Owner.getParent());
  // What Owner promised of its own effects does not hold for code that calls the runtime.
  Helper->addFnAttrs(AttrBuilder(Owner.getContext(), Owner.getAttributes().getFnAttrs())
                         .removeAttribute(Attribute::NoReturn)
                         .removeAttribute(Attribute::Memory)
                         .removeAttribute(Attribute::Speculatable));
  return Helper;
}

KernelCopy::KernelCopy(Program &Whole, Function &Kernel)
    : Whole(Whole), Info(kernelInfo(Kernel).value_or(KernelInfo{})),
      Functions(cloneWithCallees(Kernel)) {
  for (Function *F : Functions)
    bindSymbols(*F);
  layOutShared();
}

void KernelCopy::bindSymbols(Function &F) {
  SmallSetVector<Constant *, 8> Symbols;
  for (Instruction &I : instructions(F))
    for (Value *Operand : I.operands())
      collectSymbols(Operand, Symbols);

  for (Constant *Symbol : Symbols) {
    std::optional<unsigned> Index = Whole.Variables.indexOf(Symbol);
    auto *Variable = dyn_cast<GlobalVariable>(Symbol);
    if (!Index && !Variable)
      continue;
    Primitive Kind = Index ? Primitive::Variable : Primitive::Shared;
    if (!Index) {
      Index = find(SharedVariables, Variable) - SharedVariables.begin();
      if (*Index == SharedVariables.size())
        SharedVariables.push_back(Variable);
    }
    convertUsersOfConstantsToInstructions(Symbol, &F, false);
    IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
    Symbol->replaceUsesWithIf(createPrimitive(B, Kind, B.getInt32(*Index)), [&](Use &U) {
      auto *User = dyn_cast<Instruction>(U.getUser());
      return User && User->getFunction() == &F;
    });
  }
}

void KernelCopy::layOutShared() {
  const DataLayout &Layout = Whole.M.getDataLayout();
  uint32_t End = 0;
  for (GlobalVariable *Variable : SharedVariables) {
    SharedSlot Slot{symbolInfo(*Variable).value_or(SymbolInfo{}).DisplayName, 0, 0,
                    Variable->isDeclaration()};
    if (!Slot.IsDynamic) {
      Slot.Offset = alignTo(End + abi::SharedGap,
                            std::max(SharedAlignment, Variable->getAlign().valueOrOne()));
      Slot.Size = Layout.getTypeAllocSize(Variable->getValueType());
      End = Slot.Offset + Slot.Size;
    }
    SharedSlots.push_back(Slot);
  }
  // Kernels that swizzle count on this alignment without asking for it.
  DynamicSharedOffset = alignTo(End + abi::SharedGap, abi::SharedGap);
  for (SharedSlot &Slot : SharedSlots)
    if (Slot.IsDynamic)
      Slot.Offset = DynamicSharedOffset;
}

uint32_t KernelCopy::paramsSize() const {
  return Info.Parameters.empty() ? 0 : Info.Parameters.back().Offset + Info.Parameters.back().Size;
}

uint32_t KernelCopy::staticSharedSize() const {
  uint32_t Size = 0;
  for (const SharedSlot &Slot : SharedSlots)
    Size += Slot.Size;
  return Size;
}

uint32_t KernelCopy::localSize() const {
  uint32_t Size = 0;
  for (const Function *F : Functions)
    Size += frameSizeOf(*F);
  return Size;
}

const SharedSlot &KernelCopy::sharedSlot(const Value &SharedCall) const {
  return SharedSlots[primitiveIndex(SharedCall) & ~ShadowSlot];
}

const SharedSlot *KernelCopy::findSharedSlot(const GlobalVariable &Variable) const {
  size_t Index = find(SharedVariables, &Variable) - SharedVariables.begin();
  return Index < SharedSlots.size() ? &SharedSlots[Index] : nullptr;
}

Function *KernelCopy::declareEntry(const Twine &Suffix) const {
  LLVMContext &Context = Whole.M.getContext();
  Type *Pointer = PointerType::getUnqual(Context);
  return createHelper(
      body(), Suffix,
      FunctionType::get(Type::getVoidTy(Context), {Pointer, Pointer, Pointer}, false));
}

Function *KernelCopy::createEntry(Function &Source, const Twine &Suffix) const {
  Function *Entry = declareEntry(Suffix);
  Entry->setSubprogram(Source.getSubprogram());
  Source.setSubprogram(nullptr);
  return Entry;
}

Value *KernelCopy::emitBlockValue(IRBuilderBase &B, Value *Block, CallInst &Call) {
  std::optional<Primitive> Kind = primitiveCalledBy(Call);
  if (Kind == Primitive::Site)
    return site(Call);
  if (Kind == Primitive::Clock)
    return WASTE_CALL(B, __wasteClock);
  if (Kind == Primitive::Shared) {
    const size_t Base = primitiveIndex(Call) & ShadowSlot ? offsetof(abi::Block, SharedShadow)
                                                          : offsetof(abi::Block, Shared);
    return fieldAddress(B, loadFixedField(B, B.getPtrTy(), Block, Base), sharedSlot(Call).Offset);
  }
  if (Kind == Primitive::SharedBase)
    return loadFixedField(B, B.getPtrTy(), Block, offsetof(abi::Block, ClusterShared));
  if (Kind == Primitive::Variable)
    return loadFixedField(B, B.getPtrTy(),
                          loadFixedField(B, B.getPtrTy(), Block, offsetof(abi::Block, Variables)),
                          primitiveIndex(Call) * sizeof(uint64_t));
  if (Kind != Primitive::Register)
    return nullptr;
  unsigned Register = primitiveIndex(Call);
  if (Register < BlockIdx || Register == LaneId)
    return nullptr;
  LoadInst *Read = loadFixedField(B, B.getInt32Ty(), Block, offsetOfRegister(Register));
  setRegisterRange(*Read, Register);
  return Read;
}

uint32_t KernelCopy::windowFor(const Value *Origin, const abi::Site &Access) {
  return Windows.try_emplace({Origin, Access.Span, Access.AlignLog2, Access.Kind}, Windows.size())
      .first->second;
}

Constant *KernelCopy::site(const Instruction &Place, const abi::Site &Access,
                           StringRef ObjectName) {
  RecordBuilder &Records = Whole.Records;
  SourceMessage At = messageAt(Place);
  return Records.data(Records.record<abi::Site>(
      Records.string(At.File), Records.string(ObjectName), At.Line, At.Column, Access.Size,
      Access.Span, Access.Window, Access.ObjectSize, Access.Scale, Access.LaneStride, Access.Kind,
      Access.Memory, Access.AlignLog2, Access.IsShadow, Records.inlinedCalls(Place)));
}

Constant *KernelCopy::siteOfMeeting(const CallInst &Call) {
  abi::Meeting Kind = meetingCalledBy(Call).Kind;
  if (Kind == abi::Meeting::ActiveMask || Kind >= abi::Meeting::GridArrive)
    return site(Call);
  return ConstantPointerNull::get(PointerType::getUnqual(Call.getContext()));
}

Constant *KernelCopy::siteOfAsync(const CallInst &Call) {
  RecordBuilder &Records = Whole.Records;
  const int64_t First = cast<ConstantInt>(Call.getArgOperand(AsyncEventsAt))->getSExtValue();
  auto EventsOf = [&](abi::AsyncRole Role) {
    return First < 0 ? Records.null() : Whole.EventSites[First + Role];
  };
  return Records.data(
      Records.record<abi::AsyncSite>(site(Call), EventsOf(abi::Reading), EventsOf(abi::Writing),
                                     EventsOf(abi::Ordering), primitiveIndex(Call)));
}

Constant *KernelCopy::describe(const EngineCode &Code) {
  RecordBuilder &Records = Whole.Records;
  SmallVector<Constant *> Shared;
  for (const SharedSlot &Slot : SharedSlots)
    if (!Slot.IsDynamic)
      Shared.push_back(
          Records.record<abi::SharedVariable>(Records.string(Slot.Name), Slot.Offset, Slot.Size));
  uint32_t FrameSize = 0;
  for (Function *F : reachableFunctions(Code.Entry))
    FrameSize += frameSizeOf(*F);
  return Records.record<abi::Code>(Code.Entry, Records.array(Shared), countOf(Shared),
                                   DynamicSharedOffset, Code.RowWidth, Code.Flags, countOf(Windows),
                                   FrameSize, Code.WarpFrameSize);
}

} // namespace waste
