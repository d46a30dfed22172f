// Barriers, warp functions and waits in vector code.
//
// The active lanes are normally all that a meeting needs, so a warp function is a vector operation
// and the warp comes to a barrier as one. In a kernel that may part its lanes (Parting.h), a
// meeting that lacks some of them goes to the runtime, as those of scalar code do.
#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/vectorize/WarpBuilder.h"
#include "rewriter/vectorize/WideValues.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace waste {
namespace {

using abi::Meeting;

void emitBarrier(WarpBuilder &B) { createPrimitive(B, Primitive::Barrier); }

Value *votesOf(WarpBuilder &B, Value *Vote) {
  return B.activeBitsOf(B.CreateIsNotNull(B.vectorOf(Vote)));
}

/// Nobody may add to the total until all have read it, nor read it until all have added.
Value *emitCountingBarrier(WarpBuilder &B, Value *Vote) {
  Value *Total = fieldAddress(B, B.Block, offsetof(abi::Block, BarrierVotes));
  Value *Before = B.CreateLoad(B.getInt32Ty(), Total);
  emitBarrier(B);
  Value *Ours = B.CreateUnaryIntrinsic(Intrinsic::ctpop, votesOf(B, Vote));
  B.CreateStore(B.CreateAdd(B.CreateLoad(B.getInt32Ty(), Total), Ours), Total);
  emitBarrier(B);
  return B.CreateSub(B.CreateLoad(B.getInt32Ty(), Total), Before);
}

Value *emitWarpBarrier(WarpBuilder &B, CallInst &Call, const MeetingCall &Met) {
  if (Met.Kind == Meeting::Barrier && !(B.Flags & abi::Yields)) {
    if (primitiveCalledBy(Call) == Primitive::BarrierCount)
      return emitCountingBarrier(B, Met.Operands[1]);
    emitBarrier(B);
    return B.getInt32(0);
  }
  return WASTE_CALL(B, __wasteWarpBarrier, B.Kernel.siteOfMeeting(Call), B.Warp,
                    B.getInt32(static_cast<uint32_t>(Met.Kind)), commonValueOf(B, Met.Operands[0]),
                    votesOf(B, Met.Operands[1]), commonValueOf(B, Met.Operands[2]));
}

Value *permute(WarpBuilder &B, Value *Data, Value *Sources) {
  if (auto *Fixed = dyn_cast<Constant>(Sources);
      Fixed && ShuffleVectorInst::isValidOperands(Data, Data, Fixed))
    return B.CreateShuffleVector(Data, Data, Fixed);

  if (Value *Permuted = B.cpu().emitPermutation(B, Data, Sources))
    return Permuted;
  Value *Array = B.scratch(0, Data->getType());
  B.CreateAlignedStore(Data, Array, Align(64));
  return B.CreateMaskedGather(Data->getType(), B.CreateGEP(B.getInt32Ty(), Array, Sources),
                              Align(4));
}

Value *emitShuffle(WarpBuilder &B, CallInst &Call) {
  Value *Offered = B.vectorOf(Call.getOperand(1));
  Value *Data =
      B.CreateSelect(B.lanesOf(B.Mask), Offered, Constant::getNullValue(Offered->getType()));
  auto InWarp = [&](Value *Lane) {
    return B.CreateAnd(isa<Constant>(Lane) ? Lane : B.CreateFreeze(Lane), abi::WarpSize - 1);
  };
  if (B.Values.of(&Call).isUniform())
    return B.CreateExtractElement(Data, InWarp(B.rowOf(Call.getOperand(2))));
  return permute(B, Data, InWarp(B.vectorOf(Call.getOperand(2))));
}

/// With its result unused, this is __syncwarp: the lanes are together already.
Value *emitBallot(WarpBuilder &B, CallInst &Call) {
  Value *Votes = votesOf(B, Call.getOperand(1)), *Members = Call.getOperand(0);
  if (B.Values.of(&Call).isUniform())
    return B.CreateAnd(Votes, B.rowOf(Members));
  return B.CreateAnd(B.CreateVectorSplat(abi::WarpSize, Votes), B.vectorOf(Members));
}

Value *meetAtOnce(WarpBuilder &B, CallInst &Call, const MeetingCall &Met) {
  if (primitiveCalledBy(Call) == Primitive::PlacedProduct) {
    emitProduct(B, Call);
    return B.getInt32(0);
  }
  switch (Met.Kind) {
  case Meeting::Shuffle:
    return emitShuffle(B, Call);
  case Meeting::Ballot:
    return emitBallot(B, Call);
  case Meeting::ActiveMask:
    return B.Mask;
  default:
    return emitWarpBarrier(B, Call, Met);
  }
}

Value *warpField(WarpBuilder &B, size_t Offset) {
  return loadField(B, B.getInt32Ty(), B.Warp, Offset);
}

Value *isParted(WarpBuilder &B) {
  return B.CreateIsNotNull(warpField(B, offsetof(abi::Warp, IsParted)));
}

/// Whether no lane that the meeting needs is absent.
Value *isComplete(WarpBuilder &B, const MeetingCall &Met) {
  if (Met.Kind == Meeting::ActiveMask)
    return B.CreateNot(isParted(B));
  Value *Absent = B.CreateSelect(isParted(B), B.CreateNot(B.Mask), B.Parked.Staying);
  if (Met.Kind >= Meeting::Barrier)
    return B.CreateIsNull(Absent);
  Value *Members = Met.Operands[0];
  if (B.Values.of(Members).isUniform())
    return B.CreateIsNull(B.CreateAnd(B.rowOf(Members), Absent));
  Value *Lacking = B.CreateAnd(B.vectorOf(Members), B.CreateVectorSplat(abi::WarpSize, Absent));
  return B.CreateIsNull(B.activeBitsOf(B.CreateIsNotNull(Lacking)));
}

Value *ofActiveLanes(WarpBuilder &B, Value *Lanes, Value *Vector) {
  return B.CreateSelect(B.lanesOf(Lanes), Vector, Constant::getNullValue(Vector->getType()));
}

Value *meetInRuntime(WarpBuilder &B, CallInst &Call, const MeetingCall &Met, AllocaInst *Kept) {
  Type *Words = wideTypeOf(B.getInt32Ty());
  Value *Operands = B.scratch(0, ArrayType::get(Words, Met.Operands.size()));
  for (auto [Index, Operand] : enumerate(Met.Operands))
    B.CreateAlignedStore(B.CreateFreeze(B.coldVectorOf(Operand)),
                         B.CreateConstGEP1_32(Words, Operands, Index), Align(64));
  WASTE_CALL(B, __wasteLanesMeet, B.Kernel.siteOfMeeting(Call), B.Warp,
             B.getInt32(static_cast<uint32_t>(Met.Kind)), B.Mask, B.Parked.All, Operands);
  Value *Lanes = warpField(B, offsetof(abi::Warp, Kept));
  B.CreateStore(Lanes, Kept);
  Value *Results = B.CreateAlignedLoad(Words, Operands, Align(64));
  if (!B.Values.of(&Call).isUniform())
    return Results;
  // A lane whose mask leaves out the one source of a shuffle has 0, and may have anything.
  return B.CreateOrReduce(ofActiveLanes(B, B.CreateAnd(Lanes, B.Mask), Results));
}

} // namespace

void emitMeeting(WarpBuilder &B, CallInst &Call) {
  const MeetingCall Met = meetingCalledBy(Call);
  Value *Result = nullptr;
  if (B.PartsLanes) {
    assert(Call.getNextNode()->isTerminator() && "lanes part only at the end of a block");
    AllocaInst *Kept = B.createLocal(B.getInt32Ty(), Align(4));
    B.CreateStore(B.getInt32(UINT32_MAX), Kept);
    auto MeetApart = [&]() -> Value * {
      if (primitiveCalledBy(Call) != Primitive::PlacedProduct)
        return meetInRuntime(B, Call, Met, Kept);
      emitProductInParts(B, Call, [&] {
        meetInRuntime(B, Call, Met, Kept);
        return B.CreateLoad(B.getInt32Ty(), Kept);
      });
      return B.getInt32(0);
    };
    Result =
        emitFastOrSlow(B, isComplete(B, Met), [&] { return meetAtOnce(B, Call, Met); }, MeetApart);
    B.Kept = B.CreateLoad(B.getInt32Ty(), Kept);
  } else {
    Result = meetAtOnce(B, Call, Met);
  }
  if (B.Values.of(&Call).isUniform())
    B.defineUniform(&Call, Result);
  else
    B.defineVarying(&Call, Result);
}

void switchFibersAtBarriers(Function &Entry, const Target &Cpu) {
  // LLVM is slow to read the switch's long list of registers, so many barriers share one.
  constexpr ptrdiff_t MaxInlineSwitches = 64;
  auto IsBarrier = [](Instruction &I) { return primitiveCalledBy(I) == Primitive::Barrier; };
  Value *Warp = Entry.getArg(1);
  Function *Shared = nullptr;
  if (count_if(instructions(Entry), IsBarrier) > MaxInlineSwitches) {
    IRBuilder<> B(Entry.getContext());
    Shared = createHelper(Entry, "switch", FunctionType::get(B.getVoidTy(), B.getPtrTy(), false));
    B.SetInsertPoint(BasicBlock::Create(B.getContext(), "entry", Shared));
    Cpu.emitSwitchToNextWarp(B, Shared->getArg(0));
    B.CreateRetVoid();
  }
  for (Instruction &I : make_early_inc_range(instructions(Entry))) {
    if (IRBuilder<> B(&I); IsBarrier(I) && Shared)
      B.CreateCall(Shared, Warp);
    else if (IsBarrier(I))
      Cpu.emitSwitchToNextWarp(B, Warp);
    if (IsBarrier(I) || primitiveCalledBy(I) == Primitive::Interleave)
      I.eraseFromParent();
  }
}

void emitWait(WarpBuilder &B, CallInst &Call) {
  // Odd weights, so that lanes which trade values still change the sum.
  Value *Weights =
      B.CreateAdd(B.ramp(B.getInt32Ty(), 2), ConstantInt::get(wideTypeOf(B.getInt32Ty()), 1));
  Value *States = B.CreateMul(B.CreateFreeze(B.coldVectorOf(Call.getOperand(1))), Weights);
  Value *State = B.CreateAddReduce(ofActiveLanes(B, B.Mask, States));
  B.defineUniform(&Call, WASTE_CALL(B, __wasteWarpWait, B.Warp, B.Mask, B.Parked.All,
                                    B.Parked.Eager, commonValueOf(B, Call.getOperand(0)), State));
  B.Kept = warpField(B, offsetof(abi::Warp, Kept));
}

void keepPartedLanesInStep(WarpBuilder &B) {
  emitFastOrSlow(
      B, B.CreateNot(isParted(B)), []() -> Value * { return nullptr; },
      [&]() -> Value * {
        WASTE_CALL(B, __wasteWarpYield, B.Warp);
        return nullptr;
      });
}

} // namespace waste
