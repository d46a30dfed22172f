// AArch64 with NEON.
#include "devrt/base/abi/KernelABI.h"
#include "rewriter/target/Target.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

constexpr Target::Traits Neon{.LlvmName = "generic",
                              .Features = "+neon",
                              .VectorBits = 128,
                              .SleefSuffix = "advsimd",
                              .FusesMultiplyAdds = true,
                              .ConvertsHalves = true,
                              .HasFastMaskedStores = false};

/// LLVM 19 cannot select some shuffles of masks, and does well with the same on bytes.
Value *shuffleAsBytes(IRBuilderBase &B, ShuffleVectorInst &Shuffle) {
  Type *Bytes = Shuffle.getOperand(0)->getType()->getWithNewBitWidth(8);
  Value *First = B.CreateSExt(Shuffle.getOperand(0), Bytes);
  Value *Second = B.CreateSExt(Shuffle.getOperand(1), Bytes);
  return B.CreateIsNeg(B.CreateShuffleVector(First, Second, Shuffle.getShuffleMask()));
}

/// `fminnm` and `fmaxnm` pass over only a quiet NaN, and a GPU over any.
Value *ignoreSignallingNans(IRBuilderBase &B, Instruction &Extreme) {
  Value *X = Extreme.getOperand(0), *Y = Extreme.getOperand(1);
  Instruction *Result = Extreme.clone();
  Result->setOperand(0, B.CreateSelect(B.CreateFCmpUNO(X, X), Y, X));
  Result->setOperand(1, B.CreateSelect(B.CreateFCmpUNO(Y, Y), X, Y));
  return B.Insert(Result);
}

/// LLVM would choose `fnmadd`, which negates the terms, and so gives a zero the wrong sign.
Value *negateAfterRounding(IRBuilderBase &B, Instruction &Negation) {
  Value *Sum = Negation.getOperand(Negation.getNumOperands() - 1);
  return B.CreateFNeg(B.CreateArithmeticFence(Sum, Sum->getType()));
}

class AArch64 final : public Target {
public:
  AArch64(const Triple &For, StringRef Tuning) : Target(For, abi::NeonLevel, Tuning, Neon) {}

  void emitSwitchToNextWarp(IRBuilderBase &B, Value *Warp) const override {
    std::string Text = formatv("adr x16, 1f\n"
                               "mov x17, sp\n"
                               "str x17, [x0, {0}]\n"
                               "str x29, [x0, {1}]\n"
                               "str x16, [x0, {2}]\n"
                               "ldr x0, [x0, {3}]\n"
                               "ldr x17, [x0, {0}]\n"
                               "ldr x29, [x0, {1}]\n"
                               "ldr x16, [x0, {2}]\n"
                               "mov sp, x17\n"
                               "mov x30, xzr\n"
                               "br x16\n"
                               "1: hint #36",
                               offsetof(abi::Warp, StackPointer), offsetof(abi::Warp, FramePointer),
                               offsetof(abi::Warp, ResumeAt), offsetof(abi::Warp, Next));
    constexpr unsigned FramePointer = 29, VectorRegisters = 32;
    std::string Constraints = "={x0},0,~{lr},~{cc},~{memory}";
    for (unsigned Number = 1; Number < FramePointer; ++Number)
      Constraints += (",~{x" + Twine(Number) + "}").str();
    for (unsigned Number = 0; Number < VectorRegisters; ++Number)
      Constraints += (",~{v" + Twine(Number) + "}").str();
    auto *Signature = FunctionType::get(B.getPtrTy(), B.getPtrTy(), false);
    B.CreateCall(InlineAsm::get(Signature, Text, Constraints, true), Warp);
  }

  void finish(Function &F) const override {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      IRBuilder<> B(&I);
      Value *Better = nullptr;
      if (isa<ShuffleVectorInst>(I) && I.getType()->isIntOrIntVectorTy(1))
        Better = shuffleAsBytes(B, cast<ShuffleVectorInst>(I));
      else if (match(&I, m_CombineOr(m_Intrinsic<Intrinsic::minnum>(),
                                     m_Intrinsic<Intrinsic::maxnum>())))
        Better = ignoreSignallingNans(B, I);
      else if (match(&I, m_FNeg(m_Intrinsic<Intrinsic::fma>())))
        Better = negateAfterRounding(B, I);
      if (Better) {
        I.replaceAllUsesWith(Better);
        I.eraseFromParent();
      }
    }
  }
};

} // namespace

std::unique_ptr<Target> Target::makeAArch64(const Triple &For, StringRef Tuning) {
  return std::make_unique<AArch64>(For, Tuning);
}

} // namespace waste
