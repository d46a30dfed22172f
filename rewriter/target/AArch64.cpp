// AArch64 with NEON.
#include "devrt/abi/KernelABI.h"
#include "rewriter/target/Target.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace waste {
namespace {

constexpr Target::Traits Neon{.LlvmName = "generic",
                              .Features = "+neon",
                              .VectorBits = 128,
                              .SleefSuffix = "advsimd",
                              .FusesMultiplyAdds = true,
                              .ConvertsHalves = true,
                              .HasFastMaskedStores = false};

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

  /// LLVM 19 cannot select some shuffles of masks, and does well with the same on bytes.
  void finish(Function &F) const override {
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I);
      if (!Shuffle || !I.getType()->isIntOrIntVectorTy(1))
        continue;
      IRBuilder<> B(&I);
      Type *Bytes = I.getOperand(0)->getType()->getWithNewBitWidth(8);
      Value *First = B.CreateSExt(I.getOperand(0), Bytes);
      Value *Second = B.CreateSExt(I.getOperand(1), Bytes);
      I.replaceAllUsesWith(
          B.CreateIsNeg(B.CreateShuffleVector(First, Second, Shuffle->getShuffleMask())));
      I.eraseFromParent();
    }
  }
};

} // namespace

std::unique_ptr<Target> Target::makeAArch64(const Triple &For, StringRef Tuning) {
  return std::make_unique<AArch64>(For, Tuning);
}

} // namespace waste
