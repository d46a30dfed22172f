#include "rewriter/ptx/StepTranslator.h"

#include "rewriter/ir/DeviceModule.h"
#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/Promises.h"
#include "rewriter/ir/SpareThreads.h"
#include "rewriter/ir/StructCopies.h"

using namespace llvm;

namespace waste {
namespace {

using ptx::Action, ptx::Order, ptx::Step;
using Role = ptx::RegisterInfo::Role;

constexpr StringLiteral ServiceSymbols[] = {
#define SERVICE(Id, Symbol, Result) Symbol,
#include "devrt/ptx/Services.def"
};

/// In the order of ptx::Update.
constexpr AtomicRMWInst::BinOp Updates[] = {
    AtomicRMWInst::Add, AtomicRMWInst::FAdd, AtomicRMWInst::And,  AtomicRMWInst::Or,
    AtomicRMWInst::Xor, AtomicRMWInst::UMin, AtomicRMWInst::UMax, AtomicRMWInst::Min,
    AtomicRMWInst::Max, AtomicRMWInst::Xchg};

AtomicOrdering orderingOf(const Step &Each) {
  switch (Each.Mode.Ordering) {
  case Order::Acquire:
    return Each.What == Action::Store ? AtomicOrdering::Monotonic : AtomicOrdering::Acquire;
  case Order::Release:
    return Each.What == Action::Load ? AtomicOrdering::Monotonic : AtomicOrdering::Release;
  case Order::Both:
    if (Each.What == Action::Atomic || Each.What == Action::Fence)
      return AtomicOrdering::AcquireRelease;
    [[fallthrough]];
  case Order::Sequential:
    return AtomicOrdering::SequentiallyConsistent;
  default:
    return AtomicOrdering::Monotonic;
  }
}

template <class Operation> void setMode(Operation &Made, const Step &Each) {
  // PTX does not tell the copy of a struct, padding and all, from any other access. The mark also
  // holds the first piece of a vector to the alignment of the whole.
  markAsStructCopy(Made);
  if (Each.Mode.IsByQuads)
    Made.setMetadata(ByQuadsMark, MDNode::get(Made.getContext(), {}));
  setSpareThreads(Made, Each.Mode.SpareThreads);
  Type *Data = getLoadStoreType(&Made);
  // Only as an atomic access do 16 bytes stay in one piece.
  bool IsAtomic = Each.Mode.Ordering > Order::Volatile ||
                  (Each.Mode.Ordering == Order::Volatile && Data->isIntegerTy(128));
  if (IsAtomic)
    Made.setAtomic(orderingOf(Each));
  else
    Made.setVolatile(Each.Mode.Ordering != Order::Weak);
}

Align naturalAlignment(Type *Data) { return Align(Data->getPrimitiveSizeInBits() / 8); }

SymbolSpace spaceOf(const ptx::Variable &Each) {
  if (Each.Where == ptx::Space::Shared)
    return SymbolSpace::Shared;
  if (Each.Where == ptx::Space::Constant)
    return SymbolSpace::Constant;
  return Each.IsManaged ? SymbolSpace::Managed : SymbolSpace::Global;
}

} // namespace

Value *castBits(IRBuilderBase &B, Value *V, Type *To) {
  if (V->getType() == To)
    return V;
  const DataLayout &Layout = B.GetInsertBlock()->getDataLayout();
  auto AsInteger = [&](Type *Any) { return B.getIntNTy(Layout.getTypeSizeInBits(Any)); };
  V = B.CreateZExtOrTrunc(B.CreateBitOrPointerCast(V, AsInteger(V->getType())), AsInteger(To));
  return B.CreateBitOrPointerCast(V, To);
}

GlobalVariable *ProgramBinding::variable(uint32_t Index) {
  const ptx::Variable &Source = Whole.Variables[Index];
  GlobalVariable *&Made = Variables[Index];
  if (Made || (!Source.IsDefined && (Made = M.getNamedGlobal(Source.Name))))
    return Made;
  // The runtime gives variables their first values, from the PTX.
  Type *Bytes = ArrayType::get(Type::getInt8Ty(M.getContext()), Source.Size);
  Made = new GlobalVariable(M, Bytes, false, GlobalValue::ExternalLinkage,
                            Source.IsDefined ? Constant::getNullValue(Bytes) : nullptr,
                            PtxSymbolPrefix + Source.Name);
  Made->setAlignment(Align(Source.Alignment));
  markSymbol(*Made, {spaceOf(Source), Source.DisplayName});
  return Made;
}

StepTranslator::StepTranslator(IRBuilderBase &B, ProgramBinding &Binding,
                               const ptx::Function &Source)
    : B(B), Binding(Binding), Source(Source), Host(*B.GetInsertBlock()->getParent()),
      Registers(Source.Registers.size()), Labels(Source.LabelCount) {
  for (const ptx::Local &Each : Source.Locals) {
    AllocaInst *Memory = allocate(ArrayType::get(B.getInt8Ty(), Each.Size));
    Memory->setAlignment(Align(Each.Alignment));
    Locals.push_back(Memory);
  }
}

AllocaInst *StepTranslator::allocate(Type *Kept) {
  return IRBuilder<>(&Host.getEntryBlock(), Host.getEntryBlock().begin()).CreateAlloca(Kept);
}

Type *StepTranslator::typeOf(ptx::Register Id) const {
  return B.getIntNTy(Source.Registers[Id].Bits);
}

Value *StepTranslator::memoryOf(ptx::Register Id) {
  if (!Registers[Id])
    Registers[Id] = Slots.emplace_back(allocate(typeOf(Id)));
  return Registers[Id];
}

Value *StepTranslator::read(ptx::Register Id) {
  const ptx::RegisterInfo &Info = Source.Registers[Id];
  if (Info.Kind == Role::Constant)
    return ConstantInt::get(typeOf(Id), Info.Constant);
  if (Info.Kind == Role::Temporary)
    return castBits(B, Registers[Id], typeOf(Id));
  return B.CreateLoad(typeOf(Id), memoryOf(Id));
}

void StepTranslator::write(ptx::Register Id, Value *Result) {
  if (Source.Registers[Id].Kind == Role::Temporary)
    Registers[Id] = Result;
  else
    B.CreateStore(castBits(B, Result, typeOf(Id)), memoryOf(Id));
}

SmallVector<Value *> StepTranslator::arguments(const Step &Each, size_t First) {
  SmallVector<Value *> Values;
  for (ptx::Register Id : ArrayRef(Each.Arguments).drop_front(First))
    Values.push_back(read(Id));
  return Values;
}

BasicBlock *StepTranslator::blockOf(uint32_t Label) {
  if (!Labels[Label])
    Labels[Label] = BasicBlock::Create(B.getContext(), "", &Host);
  return Labels[Label];
}

void StepTranslator::startBlock() {
  B.SetInsertPoint(
      BasicBlock::Create(B.getContext(), "", &Host, B.GetInsertBlock()->getNextNode()));
}

Value *StepTranslator::callPrimitive(StringRef Name, Type *Result, ArrayRef<Value *> Arguments) {
  SmallVector<Type *> Types;
  for (Value *Argument : Arguments)
    Types.push_back(Argument->getType());
  FunctionCallee Callee =
      Binding.M.getOrInsertFunction(Name, FunctionType::get(Result, Types, false));
  cast<Function>(Callee.getCallee())->setDoesNotThrow();
  return B.CreateCall(Callee, Arguments);
}

Value *StepTranslator::pointerOf(const Step &Access) {
  ptx::Register Base = Access.Arguments[0];
  Value *Offset = B.getInt64(Access.Mode.Offset), *Address = nullptr;
  if (Source.Registers[Base].Kind == Role::Temporary && Registers[Base]->getType()->isPointerTy())
    return B.CreatePtrAdd(Registers[Base], Offset);
  if (Access.Mode.Where == ptx::Space::Shared) {
    // The offset is added first, since the register alone may be negative.
    Value *Within = B.CreateAdd(read(Base), B.CreateTrunc(Offset, B.getInt32Ty()));
    Value *Start = callPrimitive(symbolOf(Primitive::SharedBase), B.getPtrTy());
    Address = B.CreateAdd(castBits(B, Start, B.getInt64Ty()), B.CreateZExt(Within, B.getInt64Ty()));
    Offset = B.getInt64(0);
  } else {
    Address = read(Base);
  }
  Instruction *Pointer = B.Insert(new IntToPtrInst(Address, B.getPtrTy()));
  Pointer->setMetadata(PtxAddressMark, MDNode::get(B.getContext(), {}));
  return B.CreatePtrAdd(Pointer, Offset);
}

void StepTranslator::load(const Step &Each) {
  Type *Part = typeOf(Each.Results[0]);
  uint64_t Size = naturalAlignment(Part).value();
  Value *Start = pointerOf(Each);
  for (auto [I, Result] : enumerate(Each.Results)) {
    LoadInst *Loaded =
        B.CreateAlignedLoad(Part, B.CreatePtrAdd(Start, B.getInt64(I * Size)),
                            commonAlignment(Align(Size * bit_ceil(Each.Results.size())), I * Size));
    setMode(*Loaded, Each);
    if (Each.Mode.IsReadOnly)
      setPromise(*Loaded, abi::Promise::ReadOnly);
    write(Result, Loaded);
  }
}

void StepTranslator::store(const Step &Each) {
  SmallVector<Value *> Parts = arguments(Each, 1);
  uint64_t Size = naturalAlignment(Parts[0]->getType()).value();
  Value *Start = pointerOf(Each);
  for (auto [I, Part] : enumerate(Parts))
    setMode(*B.CreateAlignedStore(Part, B.CreatePtrAdd(Start, B.getInt64(I * Size)),
                                  commonAlignment(Align(Size * Parts.size()), I * Size)),
            Each);
}

void StepTranslator::atomic(const Step &Each) {
  SmallVector<Value *> Operands = arguments(Each, 1);
  Value *Pointer = pointerOf(Each), *Operand = Operands[0];
  Align Alignment = naturalAlignment(Operand->getType());
  AtomicOrdering Ordering = orderingOf(Each);
  auto How = static_cast<ptx::Update>(Each.Index);
  if (How == ptx::Update::CompareExchange) {
    Value *Outcome =
        B.CreateAtomicCmpXchg(Pointer, Operand, Operands[1], Alignment, Ordering,
                              AtomicCmpXchgInst::getStrongestFailureOrdering(Ordering));
    return write(Each.Results[0], B.CreateExtractValue(Outcome, 0));
  }
  if (How == ptx::Update::FloatAdd)
    Operand = B.CreateBitCast(Operand, Alignment == 4 ? B.getFloatTy() : B.getDoubleTy());
  write(Each.Results[0],
        B.CreateAtomicRMW(Updates[Each.Index], Pointer, Operand, Alignment, Ordering));
}

void StepTranslator::narrowScope(const Step &Each, bool Begins) {
  if (Each.Mode.HasBlockScope)
    callPrimitive(symbolOf(Primitive::BlockScope), B.getVoidTy(), B.getInt32(Begins));
}

void StepTranslator::access(const Step &Each) {
  narrowScope(Each, true);
  if (Each.What == Action::Load)
    load(Each);
  else if (Each.What == Action::Store)
    store(Each);
  else if (Each.What == Action::Atomic)
    atomic(Each);
  else // One CPU thread runs the whole of a block.
    B.CreateFence(orderingOf(Each),
                  Each.Mode.HasBlockScope ? SyncScope::SingleThread : SyncScope::System);
  narrowScope(Each, false);
}

Value *StepTranslator::pack(ArrayRef<Value *> Parts) {
  unsigned Width = Parts[0]->getType()->getIntegerBitWidth();
  Value *Whole = B.getIntN(Width * Parts.size(), 0);
  for (auto [I, Part] : enumerate(Parts))
    Whole = B.CreateOr(B.CreateShl(B.CreateZExt(Part, Whole->getType()), I * Width), Whole);
  return Whole;
}

void StepTranslator::call(const Step &Each) {
  Function *Callee = Each.What == Action::Compute ? Binding.Operations.declare(Each.Index)
                                                  : Binding.Functions.at(Each.Index);
  SmallVector<Value *> Arguments = arguments(Each);
  for (auto [Argument, Parameter] : zip_equal(Arguments, Callee->args()))
    Argument = castBits(B, Argument, Parameter.getType());
  Value *Returned = B.CreateCall(Callee, Arguments);
  // C++ returns 128 bits as two halves.
  if (Each.Results.size() == 1 && Returned->getType()->isStructTy())
    Returned = pack({B.CreateExtractValue(Returned, 0), B.CreateExtractValue(Returned, 1)});
  for (auto [I, Result] : enumerate(Each.Results))
    write(Result, Each.Results.size() > 1 ? B.CreateExtractValue(Returned, I) : Returned);
}

void StepTranslator::service(const Step &Each) {
  using enum ptx::Service;
  auto Id = static_cast<ptx::Service>(Each.Index);
  StringRef Symbol = ServiceSymbols[Each.Index];
  SmallVector<Value *> Arguments = arguments(Each);
  if (Id <= GridDim) {
    Value *Triple = Binding.M.getOrInsertGlobal(Symbol, ArrayType::get(B.getInt32Ty(), 3));
    return write(Each.Results[0],
                 B.CreateLoad(B.getInt32Ty(), B.CreateGEP(B.getInt32Ty(), Triple, Arguments[0])));
  }

  if (Id == Product) {
    Value *Made = createPrimitive(B, Primitive::Product, Arguments);
    for (auto [Word, Result] : enumerate(Each.Results))
      write(Result, createPrimitive(B, Primitive::ProductWord, {Made, B.getInt32(Word)}));
    return;
  }

  bool TakesSite = Symbol.starts_with("__waste") && !Symbol.starts_with("__waste_");
  if (TakesSite)
    Arguments.insert(Arguments.begin(), createPrimitive(B, Primitive::Site));
  else if (Id != Malloc && Id != Async)
    for (Value *&Argument : Arguments)
      if (Argument->getType()->isIntegerTy(64))
        Argument = B.CreateIntToPtr(Argument, B.getPtrTy());
  Type *Result = Each.Results.empty() ? B.getVoidTy() : typeOf(Each.Results[0]);
  Value *Returned =
      callPrimitive(Symbol, Id == SharedBase || Id == Malloc ? B.getPtrTy() : Result, Arguments);
  if (!Each.Results.empty())
    write(Each.Results[0], Returned);
  if (Id == BadCall)
    createPrimitive(B, Primitive::ExitThread);
  if (Id >= Exit) {
    B.CreateUnreachable();
    startBlock();
  }
}

void StepTranslator::translate(const Step &Each) {
  auto Give = [&](Value *Result) { write(Each.Results[0], Result); };
  switch (Each.What) {
  case Action::Compute:
  case Action::Call:
    return call(Each);
  case Action::Resize:
  case Action::SignExtend:
    return Give(B.CreateIntCast(read(Each.Arguments[0]), typeOf(Each.Results[0]),
                                Each.What == Action::SignExtend));
  case Action::Pack:
    return Give(pack(arguments(Each)));
  case Action::Unpack: {
    Value *Whole = read(Each.Arguments[0]);
    for (auto [I, Part] : enumerate(Each.Results))
      write(Part,
            B.CreateTrunc(B.CreateLShr(Whole, I * Source.Registers[Part].Bits), typeOf(Part)));
    return;
  }
  case Action::VariableAddress:
    return Give(Binding.variable(Each.Index));
  case Action::LocalAddress:
    return Give(Locals[Each.Index]);
  case Action::ParamsAddress:
    return Give(B.CreatePtrAdd(Host.getArg(0), B.getInt64(Each.Index)));
  case Action::Load:
  case Action::Store:
  case Action::Atomic:
  case Action::Fence:
    return access(Each);
  case Action::Label:
    B.CreateBr(blockOf(Each.Index));
    blockOf(Each.Index)->moveAfter(B.GetInsertBlock());
    return B.SetInsertPoint(blockOf(Each.Index));
  case Action::Jump: {
    Value *Taken = Each.Arguments.empty() ? nullptr : read(Each.Arguments[0]);
    BranchInst *Branch = Taken ? B.CreateCondBr(Taken, blockOf(Each.Index), blockOf(Each.Index))
                               : B.CreateBr(blockOf(Each.Index));
    startBlock();
    if (Taken)
      Branch->setSuccessor(1, B.GetInsertBlock());
    return;
  }
  case Action::Return: {
    SmallVector<Value *> Pieces = arguments(Each);
    if (Pieces.size() > 1)
      B.CreateAggregateRet(Pieces.data(), Pieces.size());
    else
      B.CreateRet(Pieces.empty() ? nullptr : Pieces[0]);
    return startBlock();
  }
  case Action::Service:
    narrowScope(Each, true);
    service(Each);
    return narrowScope(Each, false);
  }
}

} // namespace waste
