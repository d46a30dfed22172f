#include "rewriter/frontend/KernelArguments.h"

#include "rewriter/frontend/Editing.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace waste {
namespace {

/// AArch64 passes a small struct in whole registers, which may reach past its end.
Value *addSlot(IRBuilderBase &Builder, const ParameterPassing &Parameter, const Twine &Name = "") {
  constexpr unsigned RegisterSize = 8;
  uint64_t Size = Parameter.InMemory ? Parameter.Size : alignTo(Parameter.Size, RegisterSize);
  AllocaInst *Slot = Builder.CreateAlloca(ArrayType::get(Builder.getInt8Ty(), Size), nullptr, Name);
  Slot->setAlignment(Align(Parameter.Alignment));
  return Slot;
}

Value *byteOffset(IRBuilderBase &Builder, Value *Base, unsigned Offset) {
  return Builder.CreateConstInBoundsGEP1_32(Builder.getInt8Ty(), Base, Offset);
}

/// A bool is one bit as an argument, and a byte in memory.
Type *storedType(Type *Argument) {
  return Argument->isIntegerTy(1) ? Type::getInt8Ty(Argument->getContext()) : Argument;
}

/// Inlined code keeps its lines only if the call has a location.
DebugLoc describeEntry(Function &Entry, const DISubprogram *Body) {
  if (!Body)
    return {};
  DIBuilder Builder(*Entry.getParent(), /*AllowUnresolved=*/false, Body->getUnit());
  DISubprogram *Description = Builder.createFunction(
      Body->getFile(), Body->getName(), "", Body->getFile(), Body->getLine(),
      Builder.createSubroutineType(Builder.getOrCreateTypeArray({})), Body->getLine(),
      DINode::FlagArtificial, DISubprogram::SPFlagDefinition);
  Builder.finalizeSubprogram(Description);
  Entry.setSubprogram(Description);
  return DILocation::get(Entry.getContext(), Body->getLine(), 0, Description);
}

/// Returns the address of each of the stub's source-level arguments.
SmallVector<Value *> spillArguments(IRBuilderBase &Builder, Function &Stub,
                                    const KernelTraits &Kernel) {
  SmallVector<Value *> Addresses;
  Argument *Next = Stub.arg_begin();
  for (const ParameterPassing &Parameter : Kernel.Parameters) {
    Addresses.push_back(Parameter.InMemory ? Next++ : addSlot(Builder, Parameter));
    for (unsigned Offset : Parameter.Pieces) {
      Argument *Piece = Next++;
      Builder.CreateAlignedStore(Builder.CreateZExt(Piece, storedType(Piece->getType())),
                                 byteOffset(Builder, Addresses.back(), Offset),
                                 commonAlignment(Align(Parameter.Alignment), Offset));
    }
  }
  return Addresses;
}

} // namespace

Function &addKernelEntry(Function &Body, const KernelTraits &Kernel) {
  LLVMContext &Context = Body.getContext();
  IRBuilder<> Builder(Context);
  Function &Entry =
      *Function::Create(FunctionType::get(Builder.getVoidTy(), {Builder.getPtrTy()}, false),
                        Body.getLinkage(), "", Body.getParent());
  Entry.setDoesNotThrow();
  Entry.getArg(0)->setName("params");
  Builder.SetInsertPoint(BasicBlock::Create(Context, "entry", &Entry));
  Builder.SetCurrentDebugLocation(describeEntry(Entry, Body.getSubprogram()));

  KernelInfo Info{
      Kernel.DisplayName, {},          Kernel.MaxThreads, Kernel.Cluster, Kernel.MaxClusterSize,
      Kernel.RowWidths,   Kernel.Block};
  SmallVector<Value *> Arguments;
  unsigned Offset = 0;
  for (const ParameterPassing &Parameter : Kernel.Parameters) {
    Align Alignment(Parameter.Alignment);
    Offset = alignTo(Offset, Alignment);
    Info.Parameters.push_back({Offset, Parameter.Size});
    if (Parameter.InMemory) {
      // The one copy that a thread needs is made here, and none if it cannot change the value.
      Argument &Pointer = *Body.getArg(Arguments.size());
      Pointer.removeAttr(Attribute::ByVal);
      Pointer.removeAttr(Attribute::Alignment);
      Value *Address = byteOffset(Builder, Entry.getArg(0), Offset);
      if (!Parameter.IsConst) {
        Value *Copy = addSlot(Builder, Parameter, Pointer.getName());
        Builder.CreateMemCpy(Copy, Alignment, Address, Alignment, Parameter.Size);
        Address = Copy;
      }
      Arguments.push_back(Address);
    }
    for (unsigned Piece : Parameter.Pieces) {
      Type *Wanted = Body.getArg(Arguments.size())->getType();
      Value *Source = byteOffset(Builder, Entry.getArg(0), Offset + Piece);
      if (Piece + Body.getDataLayout().getTypeStoreSize(Wanted) > Parameter.Size) {
        Value *Padded = addSlot(Builder, Parameter);
        Builder.CreateMemSet(Padded, Builder.getInt8(0),
                             Body.getDataLayout().getTypeStoreSize(Wanted), Alignment);
        Builder.CreateMemCpy(Padded, Alignment, Source, commonAlignment(Alignment, Piece),
                             Parameter.Size - Piece);
        Source = Padded;
      }
      Value *Stored =
          Builder.CreateAlignedLoad(storedType(Wanted), Source, commonAlignment(Alignment, Piece));
      Arguments.push_back(Builder.CreateTrunc(Stored, Wanted));
    }
    Offset += Parameter.Size;
  }
  Builder.CreateCall(&Body, Arguments)
      ->setAttributes(Body.getAttributes().removeFnAttributes(Context));
  Builder.CreateRetVoid();
  markKernel(Entry, Info);
  return Entry;
}

Value *packArguments(IRBuilderBase &Builder, Function &Stub, const KernelTraits &Kernel) {
  SmallVector<unsigned> Offsets;
  unsigned Size = 0;
  for (const ParameterPassing &Parameter : Kernel.Parameters) {
    Offsets.push_back(alignTo(Size, Parameter.Alignment));
    Size = Offsets.back() + Parameter.Size;
  }
  AllocaInst *Packed =
      Builder.CreateAlloca(ArrayType::get(Builder.getInt8Ty(), std::max(Size, 1U)));
  for (const ParameterPassing &Parameter : Kernel.Parameters)
    Packed->setAlignment(std::max(Packed->getAlign(), Align(Parameter.Alignment)));
  for (auto [Parameter, Offset, Address] :
       zip(Kernel.Parameters, Offsets, spillArguments(Builder, Stub, Kernel)))
    Builder.CreateMemCpy(byteOffset(Builder, Packed, Offset), Align(Parameter.Alignment), Address,
                         Align(Parameter.Alignment), Parameter.Size);
  return Packed;
}

void turnIntoStub(Function &Stub, const KernelTraits &Kernel, bool PerThreadStream) {
  GlobalValue::LinkageTypes Linkage = Stub.getLinkage();
  Stub.deleteBody();
  Stub.setLinkage(Linkage);
  LLVMContext &Context = Stub.getContext();
  IRBuilder<> Builder(BasicBlock::Create(Context, "entry", &Stub));
  Type *Pointer = Builder.getPtrTy(), *Int64 = Builder.getInt64Ty(), *Int32 = Builder.getInt32Ty();

  SmallVector<Value *> Addresses = spillArguments(Builder, Stub, Kernel);
  Value *Table = Builder.CreateAlloca(ArrayType::get(Pointer, Addresses.size()));
  for (auto [Index, Address] : enumerate(Addresses))
    Builder.CreateStore(Address, Builder.CreateConstInBoundsGEP1_32(Pointer, Table, Index));

  // A dim3 is passed as x and y in one register, and z in another.
  StructType *Dim3 = StructType::get(Int64, Int32);
  Value *Grid = Builder.CreateAlloca(Dim3), *Block = Builder.CreateAlloca(Dim3);
  Value *SharedSize = Builder.CreateAlloca(Int64), *Stream = Builder.CreateAlloca(Pointer);
  Value *Status =
      callByName(Builder, "__cudaPopCallConfiguration", Int32, {Grid, Block, SharedSize, Stream});
  auto *Launch = BasicBlock::Create(Context, "launch", &Stub);
  auto *Done = BasicBlock::Create(Context, "done", &Stub);
  Builder.CreateCondBr(Builder.CreateIsNull(Status), Launch, Done);

  Builder.SetInsertPoint(Launch);
  SmallVector<Value *> Arguments{&Stub};
  for (Value *Shape : {Grid, Block})
    for (auto [Index, Part] : enumerate(Dim3->elements()))
      Arguments.push_back(Builder.CreateLoad(Part, Builder.CreateStructGEP(Dim3, Shape, Index)));
  Arguments.append(
      {Table, Builder.CreateLoad(Int64, SharedSize), Builder.CreateLoad(Pointer, Stream)});
  callByName(Builder, PerThreadStream ? "cudaLaunchKernel_ptsz" : "cudaLaunchKernel", Int32,
             Arguments);
  Builder.CreateBr(Done);

  Builder.SetInsertPoint(Done);
  Builder.CreateRetVoid();
}

} // namespace waste
