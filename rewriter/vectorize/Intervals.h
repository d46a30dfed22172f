// Bounds a kernel's integers and pointers over all threads of a block and all turns of its loops.
//
// The bounds depend on the launch, so they are code: a few instructions that run once for a block.
//
//   i = blockIdx.x * blockDim.x + threadIdx.x     from b * d to b * d + d - 1
//   for (k = 0; k < n; k += 16)                   from 0 to (n - 1) / 16 * 16
//
// The ends are 64-bit numbers that never wrap, and a value is only *congruent* to some number
// between them. Where its type matters, as in a comparison or a widening, the interval gains a
// *need*: a condition, such as that it fits in an int, without which it means nothing.
#pragma once

#include "rewriter/lower/KernelCopy.h"
#include "rewriter/vectorize/Affine.h"

namespace waste {

/// What a value depends on.
enum Source : uint8_t { FromThread = 1, FromBlock = 2, FromCounter = 4, FromParameter = 8 };

struct Interval {
  llvm::Value *Low, *High;
  unsigned Bits; ///< Both ends fit in this many bits and a sign.
  uint8_t Sources = 0;
  llvm::SmallVector<llvm::Value *, 2> Needs{};
};

struct PointerInterval {
  llvm::Value *Base; ///< In the kernel's code, and fixed for the block.
  Interval Offset;
  llvm::Align Alignment; ///< Of every offset.
};

class Intervals {
public:
  /// B emits the bounds, in a function whose first argument is the abi::Block.
  Intervals(KernelCopy &Kernel, const llvm::LoopInfo &Loops, llvm::IRBuilderBase &B)
      : Kernel(Kernel), Loops(Loops), B(B) {}

  /// A copy of V, or null unless V is fixed for the block.
  llvm::Value *fixedValueOf(llvm::Value *V);
  /// What V is congruent to.
  std::optional<Interval> of(llvm::Value *V);
  /// What V is.
  std::optional<Interval> exactly(llvm::Value *V, bool IsSigned);
  std::optional<PointerInterval> ofPointer(llvm::Value *Pointer);

  llvm::Value *registerValue(unsigned Register);
  void assumeBlock(abi::Dim3 Shape) { BlockSizes = {Shape.X, Shape.Y, Shape.Z}; }

private:
  struct Fixed {
    llvm::Value *Copy = nullptr;
    uint8_t Sources = 0;
  };
  Fixed fixed(llvm::Value *V);
  Fixed copyIfFixed(llvm::Instruction &I);

  std::optional<Interval> compute(llvm::Instruction &I);
  std::optional<Interval> ofSum(const Affine &Sum);
  std::optional<Interval> ofTerm(const Term &Each);
  std::optional<Interval> ofMask(llvm::Value *Operand, const llvm::APInt &Mask);
  std::optional<Interval> ofDivision(llvm::Instruction &I);
  std::optional<Interval> ofCounter(llvm::PHINode &Phi);
  std::optional<PointerInterval> ofElement(llvm::GetElementPtrInst &Element);
  std::optional<PointerInterval> ofMovingPointer(llvm::PHINode &Pointer);
  std::optional<Interval> stepOf(const Counter &Counting);
  /// What becomes of Start in all turns of the counter's loop.
  std::optional<Interval> advanced(const Interval &Start, const Counter &Counting);
  /// The numbers of a loop's turns, from 0.
  std::optional<Interval> turnsOf(const llvm::Loop &L);

  Interval constant(int64_t Number);
  Interval narrowed(Interval X, unsigned Bits);
  Interval atLeast(Interval X, int64_t Least);
  Interval fitted(Interval X, llvm::Type *Integer, bool IsSigned);
  Interval sum(const Interval &X, const Interval &Y);
  Interval product(Interval X, Interval Y);

  KernelCopy &Kernel;
  const llvm::LoopInfo &Loops;
  llvm::IRBuilderBase &B;
  llvm::SmallVector<uint32_t, 3> BlockSizes; ///< Empty if they are not known.
  llvm::DenseMap<llvm::Value *, Fixed> Copies;
  llvm::DenseMap<llvm::Value *, std::optional<Interval>> Known;
};

} // namespace waste
