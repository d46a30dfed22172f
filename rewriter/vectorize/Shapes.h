// How each value of a kernel varies across the lanes of a warp.
//
// A warp is made of rows (see abi::Code). A value is *linear* if, along each row, it is a base plus
// a constant stride times the lane; then scalar code can compute the bases, and an access is one
// vector move a row. A stride of 0 with one base for all rows is *uniform*. The rest is *varying*.
//
//   threadIdx.x                      stride 1
//   &a[threadIdx.y * n + k]          stride 0, and the rows differ
//   &b[k * n + threadIdx.x]          stride 4, guarded
//
// Widening an `int` keeps its stride only if the row does not wrap around. Where that is not
// certain, the value is *guarded*: linear if a scalar test at run time says so.
//
// The analysis starts from "all uniform" and worsens shapes until nothing changes. Divergent
// branches and the phis that they make varying are found in the same loop.
#pragma once

#include "devrt/base/abi/KernelABI.h"
#include "rewriter/vectorize/Affine.h"
#include "rewriter/vectorize/Linearization.h"

#include "llvm/IR/Instructions.h"

namespace waste {

/// A guard that holds saves a gather, and one that fails costs a call of the runtime. So narrower
/// values, which wrap often, are not guarded but varying.
constexpr unsigned MinGuardedBits = 24;

struct Shape {
  bool IsVarying = false;
  int64_t Stride = 0; ///< In bytes for a pointer.
  bool RowsDiffer = false;
  bool IsGuarded = false;
  unsigned AlignLog2 = 0; ///< Of the bases, if the stride is not 0.

  static Shape varying() { return {.IsVarying = true}; }
  bool isRowUniform() const { return !IsVarying && Stride == 0; }
  bool isUniform() const { return isRowUniform() && !RowsDiffer; }
  bool operator==(const Shape &) const = default;
};

llvm::raw_ostream &operator<<(llvm::raw_ostream &Out, const Shape &S);

/// An instruction stays linear in a row whose base passes `Base Predicate Bound`.
struct WrapGuard {
  bool TestsResult; ///< Otherwise the first operand.
  llvm::CmpInst::Predicate Predicate;
  llvm::APInt Bound;
};

class Shapes {
public:
  /// F must be in LCSSA form. Completes Flow along the way. Each of the rows that abi::Code speaks
  /// of is cut into SubRows shorter ones. Parameters are uniform unless their shapes are given.
  Shapes(llvm::Function &F, Linearization &Flow, unsigned RowWidth, unsigned SubRows = 1,
         llvm::ArrayRef<Shape> Parameters = {});

  Shape of(const llvm::Value *V) const { return Known.lookup(V); }
  const WrapGuard *guardOf(const llvm::Instruction &I) const;
  bool hasDivergentBranch(const llvm::BasicBlock &Block) const;
  /// If the lanes of a row differ only in some low bits, which are 0 in its base, their number.
  std::optional<unsigned> laneBitsOf(const llvm::Value *V) const;

  /// Without assumptions about thread indices, a warp is one row.
  unsigned rowWidth() const;
  unsigned rowCount() const;
  bool knowsThreadIndices() const { return AskedRowWidth > 1; }
  /// Whether threadIdx.x starts from 0 in every row.
  bool hasNarrowBlocks() const { return AskedRowWidth < abi::WarpSize; }

private:
  Shape infer(llvm::Instruction &I);
  Shape inferPhi(const llvm::PHINode &Phi) const;
  Shape inferCall(llvm::CallInst &Call) const;
  Shape inferRegister(unsigned Register) const;
  Shape inferSum(const llvm::Instruction &I, const Affine &Sum) const;
  Shape inferLinear(llvm::Instruction &I);
  Shape inferMask(const llvm::Instruction &I, const llvm::APInt &Mask);
  Shape inferShiftRight(const llvm::Instruction &I, unsigned Amount);
  Shape inferComparison(const llvm::ICmpInst &Compare) const;
  Shape withoutWrap(const llvm::Instruction &I, bool IsSigned);

  Shape combine(const llvm::Instruction &I, int64_t Stride, unsigned AlignLog2) const;
  unsigned alignmentOf(const llvm::Value *V) const;

  const llvm::DataLayout &Layout;
  const Linearization &Flow;
  unsigned AskedRowWidth, SubRows;
  llvm::DenseMap<const llvm::Value *, Shape> Known;
  llvm::DenseMap<const llvm::Instruction *, WrapGuard> Guards;
};

/// The distance between the lanes' copies of a local variable that is not interleaved.
uint32_t laneStrideOf(const llvm::AllocaInst &Local);

} // namespace waste
