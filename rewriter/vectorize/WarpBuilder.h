// Builds a warp's code, and knows what each of the thread's values has become in it.
#pragma once

#include "rewriter/lower/Access.h"
#include "rewriter/lower/KernelCopy.h"
#include "rewriter/vectorize/Prefetches.h"
#include "rewriter/vectorize/Repeats.h"
#include "rewriter/vectorize/WarpForms.h"

namespace waste {

/// A varying value has only a Vector. A linear one has its Rows' bases (just one unless the rows
/// differ) and perhaps a Guard; its vector is made where it is needed.
struct WarpValue {
  llvm::SmallVector<llvm::Value *, 4> Rows;
  llvm::Value *Guard = nullptr;
  llvm::Value *Vector = nullptr;
};

/// Sets of the lanes that stand elsewhere in the code. See NextEffects for the last two.
struct ParkedLanes {
  llvm::Value *All, *Staying, *Eager;
};

class WarpBuilder : public llvm::IRBuilder<> {
public:
  WarpBuilder(WarpForms &Callees, const Shapes &Values, llvm::Function &Entry);

  WarpForms &Callees;
  KernelCopy &Kernel;
  const Shapes &Values;
  const uint32_t Flags;
  llvm::Value *const Block;
  llvm::Value *Warp = nullptr;
  /// The active lanes as an i32, never 0. Inactive lanes of a vector may hold anything.
  llvm::Value *Mask = nullptr;
  llvm::DenseMap<const llvm::Value *, Placement> Locals;
  Prefetches Ahead;
  bool HasFullWarps = false;

  /// If so, each wait and meeting ends its block. It is given Parked, and sets Kept.
  const bool PartsLanes;
  ParkedLanes Parked{getInt32(0), getInt32(0), getInt32(0)};
  llvm::Value *Kept = nullptr;

  const Target &cpu() const { return Kernel.program().Cpu; }
  unsigned rowsOf(const llvm::Value *V) const {
    return Values.of(V).RowsDiffer ? Values.rowCount() : 1;
  }

  /// Starts a block of the thread's code.
  void beginBlock(llvm::Value *NewMask);
  llvm::BasicBlock *createBlock(const llvm::Twine &Name);

  /// While this is set, operations may become calls of shared code.
  bool IsCompact = false;
  llvm::SmallVector<Stretch> Stretches;
  /// Emit makes the code of one operation, or of one slow path, which is always worth sharing.
  void emitOperation(llvm::function_ref<void()> Emit, bool IsSlowPath = false);

  void define(const llvm::Value *V, WarpValue Form) { Forms[V] = std::move(Form); }
  WarpValue formOf(const llvm::Value *V) const { return Forms.lookup(V); }
  void defineUniform(const llvm::Value *V, llvm::Value *Scalar) { Forms[V].Rows = {Scalar}; }
  void defineVarying(const llvm::Value *V, llvm::Value *Vector) { Forms[V].Vector = Vector; }

  /// Whether V is a comparison whose vector is made only where it is needed.
  bool isDeferred(const llvm::Value *V) const;

  llvm::Value *rowOf(llvm::Value *V, unsigned Row = 0);
  llvm::Value *guardOf(llvm::Value *V);
  llvm::Value *vectorOf(llvm::Value *V);
  /// The same for a slow path: nothing of it can be moved out of there.
  llvm::Value *coldVectorOf(llvm::Value *V);

  llvm::Value *lanesOf(llvm::Value *Bits);
  /// The active lanes in which a vector of i1 is true.
  llvm::Value *activeBitsOf(llvm::Value *Conditions);
  llvm::Value *firstLane(llvm::Value *Bits);
  llvm::Value *lastLane(llvm::Value *Bits);
  /// <0, Step, 2 * Step, ...>, starting again every Period lanes.
  llvm::Constant *ramp(llvm::Type *Integer, int64_t Step, unsigned Period = abi::WarpSize);
  llvm::Value *blend(llvm::Type *Scalar, llvm::Value *Lanes, llvm::Value *New, llvm::Value *Old);

  /// Inserts a copy of I with other operands. Assumptions about active lanes are dropped.
  llvm::Value *cloneWith(const llvm::Instruction &I, llvm::ArrayRef<llvm::Value *> Operands,
                         llvm::Type *Result = nullptr);

  llvm::AllocaInst *createLocal(llvm::Type *Contents, llvm::Align Alignment = llvm::Align(64));
  static constexpr llvm::StringLiteral ScratchMark = "waste.scratch";
  /// Stack memory for a vector while one instruction is emitted, which has an Index for each.
  llvm::AllocaInst *scratch(unsigned Index, llvm::Type *Vector);

private:
  llvm::Value *spreadRows(llvm::Value *V);

  llvm::Function &Entry;
  llvm::DenseMap<const llvm::Value *, WarpValue> Forms;
  llvm::DenseMap<const llvm::Value *, llvm::Value *> VectorsInBlock;
  bool InColdPath = false, InStretch = false;
  llvm::DenseMap<std::pair<unsigned, uint64_t>, llvm::AllocaInst *> Scratches;
};

// Each of these has a file of its own.

/// Emits an instruction that has a linear result, or varying arithmetic.
void emitComputation(WarpBuilder &B, llvm::Instruction &I);
/// I on vectors, or null if it has no vector form.
llvm::Value *widen(WarpBuilder &B, llvm::Instruction &I);

/// The low 32 bits of a 64-bit integer or a pointer, computed in that width as far as can be.
/// Shared and local addresses have no more on a GPU either, and it halves the vectors.
llvm::Value *lowWordsOf(WarpBuilder &B, llvm::Value *V);

/// The active lanes in which a condition holds.
llvm::Value *lanesWhere(WarpBuilder &B, llvm::Value *Condition);

/// Emits all between a block's phis and its branch.
void emitInstructions(WarpBuilder &B, llvm::BasicBlock &Block);

void emitPrimitive(WarpBuilder &B, llvm::CallInst &Call);
void emitEvent(WarpBuilder &B, llvm::CallInst &Call);
void emitFollow(WarpBuilder &B, llvm::CallInst &Call);
/// For an operand that all active lanes must agree on.
llvm::Value *commonValueOf(WarpBuilder &B, llvm::Value *Operand);

/// Unless the code yields, this leaves the block's barriers as calls of the primitive, to become
/// loops or switches.
void emitMeeting(WarpBuilder &B, llvm::CallInst &Call);
void emitProduct(WarpBuilder &B, llvm::CallInst &Call);
/// For lanes that lack some of their warp. Meet returns those that go on.
void emitProductInParts(WarpBuilder &B, llvm::CallInst &Call,
                        llvm::function_ref<llvm::Value *()> Meet);
void switchFibersAtBarriers(llvm::Function &Entry, const Target &Cpu);
void emitWait(WarpBuilder &B, llvm::CallInst &Call);
/// Before a volatile access, for old code that counts on a warp's lanes being in step.
void keepPartedLanesInStep(WarpBuilder &B);

/// Emits a loop. Body is given the lane's number, as an i64.
void forActiveLanes(WarpBuilder &B, llvm::function_ref<void(llvm::Value *Lane)> Body);
/// Runs Body for each active lane in turn, with that lane's values of Operands. Defines I as what
/// Body returns.
using LaneBody =
    llvm::function_ref<llvm::Value *(llvm::Value *Lane, llvm::ArrayRef<llvm::Value *>)>;
void emitForEachLane(WarpBuilder &B, llvm::Instruction &I, llvm::ArrayRef<llvm::Value *> Operands,
                     LaneBody Body);
/// Scalar functions and services find their thread in the block.
void selectThread(WarpBuilder &B, llvm::Value *Lane);
/// The last resort, which works for any instruction.
void emitLaneByLane(WarpBuilder &B, llvm::Instruction &I);

/// Fills B's function with Body's blocks, and tidies it. A kernel's get a loop over warps around
/// them; for a callee, B already has its warp, its lanes and its parameters.
void emitControlFlow(WarpBuilder &B, llvm::Function &Body, const llvm::LoopInfo &Loops,
                     const Linearization &Flow);

} // namespace waste
