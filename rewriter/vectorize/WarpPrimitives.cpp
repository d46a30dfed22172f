// The primitives, for a warp that runs as one. Meetings and waits have a file of their own.
#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/vectorize/WarpBuilder.h"
#include "rewriter/vectorize/WideValues.h"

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

void emitAsync(WarpBuilder &B, CallInst &Call) {
  Value *Operands = B.scratch(0, ArrayType::get(B.getInt8Ty(), sizeof(abi::AsyncOperands)));
  auto RowOf = [&](size_t Index) {
    return fieldAddress(B, Operands,
                        offsetof(abi::AsyncOperands, ByLane) +
                            Index * sizeof(abi::AsyncOperands::ByLane[0]));
  };
  uint32_t Varying = 0;
  for (auto [Index, Operand] : enumerate(drop_begin(Call.args(), AsyncOperandsAt))) {
    if (B.Values.of(Operand).isUniform()) {
      B.CreateStore(B.rowOf(Operand), fieldAddress(B, Operands, Index * sizeof(uint64_t)));
      continue;
    }
    B.CreateAlignedStore(B.vectorOf(Operand), RowOf(Index), Align(64));
    Varying |= 1U << Index;
  }
  Value *First = WASTE_CALL(B, __wasteWarpAsync, B.Kernel.siteOfAsync(Call), B.Warp, B.Mask,
                            B.getInt32(Varying), Operands);
  if (B.Values.of(&Call).isUniform())
    B.defineUniform(&Call, First);
  else if (!Call.use_empty())
    B.defineVarying(&Call, B.CreateAlignedLoad(wideTypeOf(Call.getType()), RowOf(0), Align(64)));
}

} // namespace

Value *commonValueOf(WarpBuilder &B, Value *Operand) {
  if (B.Values.of(Operand).isUniform())
    return B.rowOf(Operand);
  return B.CreateExtractElement(B.vectorOf(Operand), B.firstLane(B.Mask));
}

void emitPrimitive(WarpBuilder &B, CallInst &Call) {
  if (Value *Scalar = B.Kernel.emitBlockValue(B, B.Block, Call)) {
    B.defineUniform(&Call, Scalar);
    return;
  }
  const Primitive Kind = *primitiveCalledBy(Call);
  if (isMeeting(Kind)) {
    emitMeeting(B, Call);
    return;
  }
  switch (Kind) {
  case Primitive::Register:
    emitThreadRegister(B, Call);
    break;
  case Primitive::Event:
    emitEvent(B, Call);
    break;
  case Primitive::Async:
    emitAsync(B, Call);
    break;
  case Primitive::Follow:
    emitFollow(B, Call);
    break;
  case Primitive::Interleave:
    createPrimitive(B, Primitive::Interleave);
    break;
  case Primitive::Wait:
    emitWait(B, Call);
    break;
  case Primitive::Yield:
    WASTE_CALL(B, __wasteSleep, B.Warp, B.Mask);
    break;
  default:
    // ExitThread: its block has no successor, so the lanes are simply not heard of again.
    break;
  }
}

} // namespace waste
