// What has no vector form runs in a loop over the active lanes. Vectors pass through the stack.
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/vectorize/WarpBuilder.h"
#include "rewriter/vectorize/WideValues.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace waste {
namespace {

/// One number of each lane, in memory. Vectors pack odd widths, such as i1, so those are widened.
class LaneArray {
public:
  LaneArray(WarpBuilder &B, unsigned Index, Type *Part) : B(B), Part(Part), Stored(Part) {
    unsigned Bits = Part->getPrimitiveSizeInBits();
    if (!Part->isPointerTy() && (Bits < 8 || !isPowerOf2_32(Bits)))
      Stored = B.getIntNTy(std::max(8U, bit_ceil(Bits)));
    Memory = B.scratch(Index, wideTypeOf(Stored));
  }

  /// Without a lane, these move the whole vector.
  void write(Value *Data, Value *Lane = nullptr) const {
    B.CreateAlignedStore(convert(Data, Stored), addressOf(Lane), alignment(Lane));
  }
  Value *read(Value *Lane = nullptr) const {
    Type *Loaded = Lane ? Stored : wideTypeOf(Stored);
    return convert(B.CreateAlignedLoad(Loaded, addressOf(Lane), alignment(Lane)), Part);
  }

private:
  Value *addressOf(Value *Lane) const { return Lane ? B.CreateGEP(Stored, Memory, Lane) : Memory; }
  static Align alignment(Value *Lane) { return Align(Lane ? 1 : 64); }

  Value *convert(Value *Data, Type *To) const {
    Type *From = Data->getType();
    if (From->getScalarType() == To)
      return Data;
    auto AsInteger = [&](Type *T) {
      return From->getWithNewType(B.getIntNTy(T->getScalarSizeInBits()));
    };
    Value *Bits = B.CreateZExtOrTrunc(B.CreateBitCast(Data, AsInteger(From)), AsInteger(To));
    return B.CreateBitCast(Bits, From->getWithNewType(To));
  }

  WarpBuilder &B;
  Type *Part, *Stored;
  Value *Memory;
};

} // namespace

void selectThread(WarpBuilder &B, Value *Lane) {
  constexpr size_t Components[] = {offsetof(abi::Warp, X), offsetof(abi::Warp, Y),
                                   offsetof(abi::Warp, Z)};
  for (auto [Index, Offset] : enumerate(Components))
    B.CreateStore(
        loadField(B, B.getInt32Ty(), B.CreateGEP(B.getInt32Ty(), B.Warp, Lane), Offset),
        fieldAddress(B, B.Block, offsetof(abi::Block, ThreadIdx) + Index * sizeof(uint32_t)));
  B.CreateStore(B.CreateTrunc(Lane, B.getInt32Ty()),
                fieldAddress(B, B.Block, offsetof(abi::Block, Lane)));
}

void forActiveLanes(WarpBuilder &B, function_ref<void(Value *Lane)> Body) {
  BasicBlock *Before = B.GetInsertBlock(), *Loop = B.createBlock("lane");
  B.CreateBr(Loop);
  B.SetInsertPoint(Loop);
  PHINode *Left = B.CreatePHI(B.getInt32Ty(), 2);
  Body(B.firstLane(Left));
  Value *Rest = B.CreateAnd(Left, B.CreateSub(Left, B.getInt32(1)));
  Left->addIncoming(B.Mask, Before);
  Left->addIncoming(Rest, B.GetInsertBlock());
  BasicBlock *After = B.createBlock("lanes.done");
  B.CreateCondBr(B.CreateIsNotNull(Rest), Loop, After);
  B.SetInsertPoint(After);
}

void emitForEachLane(WarpBuilder &B, Instruction &I, ArrayRef<Value *> Operands, LaneBody Body) {
  SmallVector<LaneArray> Arrays;
  auto IsUniform = [&](Value *V) { return B.Values.of(V).isUniform(); };
  for (Value *Operand : make_filter_range(Operands, std::not_fn(IsUniform)))
    forEachPart(Operand->getType(), [&](PartPath Path, Type *Part) {
      Arrays.emplace_back(B, Arrays.size(), Part).write(partOf(B, B.vectorOf(Operand), Path));
    });

  size_t NextArray = 0;
  forActiveLanes(B, [&](Value *Lane) {
    SmallVector<Value *> Scalars;
    for (Value *Operand : Operands) {
      Value *Scalar = IsUniform(Operand) ? B.rowOf(Operand) : UndefValue::get(Operand->getType());
      if (!IsUniform(Operand))
        forEachPart(Operand->getType(), [&](PartPath Path, Type *) {
          Scalar = withPart(B, Scalar, Path, Arrays[NextArray++].read(Lane));
        });
      Scalars.push_back(Scalar);
    }
    Value *Result = Body(Lane, Scalars);
    if (!I.use_empty())
      forEachPart(I.getType(), [&](PartPath Path, Type *Part) {
        Arrays.emplace_back(B, Arrays.size(), Part).write(partOf(B, Result, Path), Lane);
      });
  });
  if (!I.use_empty())
    B.defineVarying(&I, buildWide(B, I.getType(),
                                  [&](PartPath, Type *) { return Arrays[NextArray++].read(); }));
}

void emitLaneByLane(WarpBuilder &B, Instruction &I) {
  emitForEachLane(B, I, SmallVector<Value *>(I.operands()),
                  [&](Value *Lane, ArrayRef<Value *> Operands) {
                    if (isa<CallInst>(I) && !isa<IntrinsicInst>(I))
                      selectThread(B, Lane);
                    return B.cloneWith(I, Operands);
                  });
}

} // namespace waste
