// Emits one access of a thread for a whole warp. Only the files that define its parts use this.
#pragma once

#include "rewriter/vectorize/WarpAccesses.h"

namespace waste {

class AccessEmitter {
public:
  using Value = llvm::Value;

  AccessEmitter(WarpBuilder &B, const Access &A);

  // WarpAccesses.cpp: the choice of a way, the checks, and rows.
  void emit();
  CheckedRows checkRows(int64_t Low, int64_t High);
  void emitChecked(const CheckedRows &Rows, int64_t Distance, unsigned Skip);
  void emitSlow(uint32_t Span);

  AccessCheck checkFor(uint32_t Span);
  Value *emitSlowPath(const AccessCheck &Check, Value *Offsets = nullptr);
  Value *pointerTo(const CheckedRows &Rows, unsigned Row, int64_t Distance);
  void storeElements(Value *To, Value *Elements, Value *Wanted, bool IsDense);
  void fetchData();

private:
  void define(Value *Loaded);
  Value *resolve(const AccessCheck &Check, Value *Scalar, Value *Lanes);
  Value *storedValue() const;
  Value *scalarPointer(Value *Scalar, Value *Lanes, Value *Lane = nullptr);
  Value *placed(Value *Offset, Value *Lane);
  Value *frozen(Value *Condition);
  void emitScalarLoads(llvm::function_ref<Value *(unsigned Row, Value *Lanes)> PointerOf);
  void emitScalarStore();
  void emitVectorAccess();
  Value *emitInterleaved();
  Value *emitRows();
  void prefetch(const CheckedRows &Rows, int64_t Low);
  Value *moveRows(const CheckedRows &Checked, int64_t Distance, unsigned Skip,
                  bool HasWholeStrides);
  Value *moveRow(Value *Lowest, unsigned FirstLane, unsigned Width, int Step, unsigned Skip,
                 bool HasWholeStrides);
  Value *loadElements(Value *From, unsigned Count, unsigned Checked);

  // ScatteredAccesses.cpp
  Value *ofQuadLeaders(Value *V);
  Value *emitQuads();
  std::optional<Term> indexIn(const Affine &Sum) const;
  Value *emitIndexed(const Affine &Sum, const Term &Index);
  Value *emitScattered();
  Value *moveMaybeRegular(Value *Memory, Value *Offsets);
  Value *loadMaybeNear(Value *Memory, Value *Offsets);
  bool isSmallArray() const;
  Value *moveByChoice(Value *Offsets);
  Value *moveScattered(Value *Memory, Value *Offsets);
  Value *moveAll(Value *Memory, Value *Offsets);
  Value *moveKnown(Value *Memory, Value *Offsets, uint32_t Lanes);
  Value *moveFew(Value *Memory, Value *Offsets);

  // WarpAtomics.cpp
  void emitJointUpdate(llvm::AtomicRMWInst &Update);
  void emitSharedUpdates(llvm::AtomicRMWInst &Update);
  void emitEachLane();
  Value *emitOnce(llvm::ArrayRef<Value *> Operands);

  WarpBuilder &B;
  const Access &A;
  llvm::Instruction &I;
  const Shape Address;
  const bool IsLocal, IsLoad;
  Placement Where;
  Value *Data = nullptr;
  llvm::Type *Unit = B.getInt8Ty(); ///< What the offsets of scattered lanes count.
};

} // namespace waste
