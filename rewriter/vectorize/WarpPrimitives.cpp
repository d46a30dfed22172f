// Special registers, barriers and warp functions, for a warp that runs as one.
#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/vectorize/Parts.h"
#include "rewriter/vectorize/WarpBuilder.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace waste {
namespace {

void emitThreadRegister(WarpBuilder &B, CallInst &Call) {
  unsigned Register = primitiveIndex(Call), Width = B.Values.rowWidth();
  size_t Indices = offsetof(abi::Warp, X) + Register * sizeof(abi::Warp::X);
  if (B.Values.of(&Call).IsVarying) {
    B.defineVarying(&Call, B.CreateAlignedLoad(wideTypeOf(B.getInt32Ty()),
                                               fieldAddress(B, B.Warp, Indices), Align(4)));
    return;
  }
  WarpValue Result;
  for (unsigned Row = 0; Row < B.rowsOf(&Call); ++Row) {
    if (Register == LaneId || (Register == ThreadIdx && B.Values.hasNarrowBlocks())) {
      Result.Rows.push_back(B.getInt32(Row * Width));
      continue;
    }
    if (Register == ThreadIdx && Row != 0) {
      Result.Rows.push_back(B.CreateNUWAdd(Result.Rows[0], B.getInt32(Row * Width)));
      continue;
    }
    LoadInst *Base =
        loadFixedField(B, B.getInt32Ty(), B.Warp, Indices + sizeof(uint32_t) * Row * Width);
    setRegisterRange(*Base, Register);
    Result.Rows.push_back(Base);
  }
  B.define(&Call, std::move(Result));
}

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

/// For an operand that all active lanes must agree on.
Value *commonValueOf(WarpBuilder &B, Value *Operand) {
  if (B.Values.of(Operand).isUniform())
    return B.rowOf(Operand);
  return B.CreateExtractElement(B.vectorOf(Operand), B.firstLane(B.Mask));
}

Value *emitNamedBarrier(WarpBuilder &B, CallInst &Call, bool Waits) {
  return WASTE_CALL(B, __wasteNamedBarrier, B.Warp, commonValueOf(B, Call.getOperand(0)),
                    commonValueOf(B, Call.getOperand(1)),
                    Waits ? votesOf(B, Call.getOperand(2)) : B.getInt32(0), B.getInt32(Waits));
}

void emitEvent(WarpBuilder &B, CallInst &Call) {
  Value *Arrays[2];
  for (auto [Index, Array] : enumerate(Arrays)) {
    Value *Operand = Call.getOperand(Index + 1);
    Array = B.scratch(Index, wideTypeOf(Operand->getType()));
    if (!isa<UndefValue>(Operand))
      B.CreateAlignedStore(B.vectorOf(Operand), Array, Align(64));
  }
  WASTE_CALL(B, __wasteWarpEvent, B.Kernel.program().EventSites[primitiveIndex(Call)], B.Warp,
             B.Mask, Arrays[0], Arrays[1], commonValueOf(B, Call.getOperand(3)));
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

void emitShuffle(WarpBuilder &B, CallInst &Call) {
  Value *Offered = B.vectorOf(Call.getOperand(1));
  Value *Data =
      B.CreateSelect(B.lanesOf(B.Mask), Offered, Constant::getNullValue(Offered->getType()));
  auto InWarp = [&](Value *Lane) {
    return B.CreateAnd(isa<Constant>(Lane) ? Lane : B.CreateFreeze(Lane), abi::WarpSize - 1);
  };
  if (B.Values.of(&Call).isUniform())
    B.defineUniform(&Call, B.CreateExtractElement(Data, InWarp(B.rowOf(Call.getOperand(2)))));
  else
    B.defineVarying(&Call, permute(B, Data, InWarp(B.vectorOf(Call.getOperand(2)))));
}

void emitBallot(WarpBuilder &B, CallInst &Call) {
  // With its result unused, this is __syncwarp: the lanes are together already.
  Value *Votes = votesOf(B, Call.getOperand(1)), *Members = Call.getOperand(0);
  if (B.Values.of(&Call).isUniform())
    B.defineUniform(&Call, B.CreateAnd(Votes, B.rowOf(Members)));
  else
    B.defineVarying(&Call,
                    B.CreateAnd(B.CreateVectorSplat(abi::WarpSize, Votes), B.vectorOf(Members)));
}

} // namespace

void switchFibersAtBarriers(Function &Entry, uint32_t Flags, const Target &Cpu) {
  for (Instruction &I : make_early_inc_range(instructions(Entry))) {
    std::optional<Primitive> Kind = primitiveCalledBy(I);
    if (Kind == Primitive::Interleave)
      I.eraseFromParent();
    if (Kind != Primitive::Barrier)
      continue;
    IRBuilder<> B(&I);
    if (Flags & abi::HasWaits)
      WASTE_CALL(B, __wasteWarpBarrier, Entry.getArg(1));
    else
      Cpu.emitSwitchToNextWarp(B, Entry.getArg(1));
    I.eraseFromParent();
  }
}

void emitPrimitive(WarpBuilder &B, CallInst &Call) {
  if (Value *Scalar = B.Kernel.emitBlockValue(B, B.Block, Call)) {
    B.defineUniform(&Call, Scalar);
    return;
  }
  switch (*primitiveCalledBy(Call)) {
  case Primitive::Register:
    emitThreadRegister(B, Call);
    break;
  case Primitive::Barrier:
    emitBarrier(B);
    break;
  case Primitive::BarrierCount:
    B.defineUniform(&Call, emitCountingBarrier(B, Call.getOperand(0)));
    break;
  case Primitive::NamedBarrier:
    B.defineUniform(&Call, emitNamedBarrier(B, Call, true));
    break;
  case Primitive::NamedArrive:
    emitNamedBarrier(B, Call, false);
    break;
  case Primitive::ClusterWait:
    WASTE_CALL(B, __wasteClusterBarrier, B.Warp);
    break;
  case Primitive::GridBarrier:
    WASTE_CALL(B, __wasteGridBarrier, B.Kernel.site(Call), B.Warp);
    break;
  case Primitive::Event:
    emitEvent(B, Call);
    break;
  case Primitive::Shuffle:
    emitShuffle(B, Call);
    break;
  case Primitive::Ballot:
    emitBallot(B, Call);
    break;
  case Primitive::ActiveMask:
    B.defineUniform(&Call, B.Mask);
    break;
  case Primitive::Interleave:
    createPrimitive(B, Primitive::Interleave);
    break;
  case Primitive::Yield:
    WASTE_CALL(B, __wasteWarpYield, B.Warp);
    break;
  default:
    // ExitThread: its block has no successor, so the lanes are simply not heard of again.
    break;
  }
}

} // namespace waste
