// The x86-64 levels.
#include "devrt/base/abi/KernelABI.h"
#include "rewriter/target/Target.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsX86.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace waste {
namespace {

bool isMaskOfComputedBits(const Instruction &I) {
  const auto *Lanes = dyn_cast<FixedVectorType>(I.getType());
  return isa<BitCastInst>(I) && Lanes && Lanes->getElementType()->isIntegerTy(1) &&
         is_contained({8U, 16U, 32U, 64U}, Lanes->getNumElements()) &&
         I.getOperand(0)->getType()->isIntegerTy() &&
         isa<BinaryOperator, CastInst, FreezeInst>(I.getOperand(0));
}

/// A gather takes indices of 32 bits, and half as many instructions, only if it sees them widened
/// in its own block.
void sinkWidening(Instruction &Gather) {
  auto *Step = dyn_cast<GetElementPtrInst>(Gather.getOperand(0));
  auto *Wide =
      Step && Step->getNumIndices() == 1 ? dyn_cast<CastInst>(Step->getOperand(1)) : nullptr;
  if (!Wide || Wide->getParent() == Gather.getParent())
    return;
  IRBuilder<> B(&Gather);
  Instruction *Own = Step->clone();
  Own->setOperand(1, B.Insert(Wide->clone()));
  Gather.setOperand(0, B.Insert(Own));
  RecursivelyDeleteTriviallyDeadInstructions(Step);
}

Target::Traits traitsOf(abi::CpuLevel Level) {
  const bool HasAvx2 = Level >= abi::Avx2Level, HasAvx512 = Level == abi::Avx512Level;
  return {.LlvmName = abi::nameOfCpuLevel(Level),
          // Without real gathers, each masked one becomes 32 branches.
          .Features = HasAvx2 ? "+fast-gather" : "",
          .VectorBits = HasAvx512 ? 512U
                        : HasAvx2 ? 256U
                                  : 128U,
          .SleefSuffix = HasAvx512 ? "avx512f"
                         : HasAvx2 ? "avx2"
                                   : "sse2",
          .FusesMultiplyAdds = HasAvx2,
          .ConvertsHalves = HasAvx2,
          .HasFastMaskedStores = HasAvx512,
          .Scatters = HasAvx512,
          .PermutesLanes = HasAvx512,
          .VectorRegisters = HasAvx512 ? 32U : 16U};
}

class X86 final : public Target {
public:
  X86(const Triple &For, abi::CpuLevel Level, StringRef Tuning)
      : Target(For, Level, Tuning, traitsOf(Level)) {}

  void emitSwitchToNextWarp(IRBuilderBase &B, Value *Warp) const override;
  Value *emitPermutation(IRBuilderBase &B, Value *Data, Value *Sources) const override;
  Value *emitPairedProducts(IRBuilderBase &B, Value *X, Value *Y) const override;
  Value *emitRoundedFma(IRBuilderBase &B, Value *X, Value *Y, Value *Z,
                        unsigned Mode) const override;
  Value *widenOwnCall(IRBuilderBase &B, const CallInst &Call,
                      function_ref<Value *(Value *)> VectorOf) const override;
  void finish(Function &F) const override;

private:
  /// Calls the intrinsic on each register of the operands. Those that are no vectors go to all.
  Value *emitByRegister(IRBuilderBase &B, Intrinsic::ID Id, ArrayRef<Value *> Operands) const;
};

void X86::emitSwitchToNextWarp(IRBuilderBase &B, Value *Warp) const {
  std::string Text = formatv("leaq 1f(%rip), %rax\n"
                             "movq %rsp, {0}(%rdi)\n"
                             "movq %rbp, {1}(%rdi)\n"
                             "movq %rax, {2}(%rdi)\n"
                             "movq {3}(%rdi), %rdi\n"
                             "movq {0}(%rdi), %rsp\n"
                             "movq {1}(%rdi), %rbp\n"
                             "jmpq *{2}(%rdi)\n"
                             "1:",
                             offsetof(abi::Warp, StackPointer), offsetof(abi::Warp, FramePointer),
                             offsetof(abi::Warp, ResumeAt), offsetof(abi::Warp, Next));
  std::string Constraints = "={di},0,~{ax},~{bx},~{cx},~{dx},~{si},~{flags},~{memory}";
  auto Destroy = [&](StringRef Family, unsigned First, unsigned End) {
    for (unsigned Number = First; Number < End; ++Number)
      Constraints += (",~{" + Family + Twine(Number) + "}").str();
  };
  bool HasAvx512 = level() == abi::Avx512Level;
  Destroy("r", 8, 16);
  Destroy("xmm", 0, HasAvx512 ? 32 : 16);
  Destroy("k", 0, HasAvx512 ? 8 : 0);
  auto *Signature = FunctionType::get(B.getPtrTy(), B.getPtrTy(), false);
  B.CreateCall(InlineAsm::get(Signature, Text, Constraints, true), Warp);
}

Value *X86::emitPermutation(IRBuilderBase &B, Value *Data, Value *Sources) const {
  if (level() < abi::Avx512Level)
    return nullptr;
  constexpr unsigned Half = abi::WarpSize / 2;
  auto HalfOf = [&](Value *Vector, unsigned First) {
    return B.CreateShuffleVector(Vector, createSequentialMask(First, Half, 0));
  };
  Value *Low = HalfOf(Data, 0), *High = HalfOf(Data, Half);
  SmallVector<Value *> Halves;
  for (unsigned First : {0U, Half})
    Halves.push_back(B.CreateIntrinsic(Intrinsic::x86_avx512_vpermi2var_d_512, {},
                                       {Low, HalfOf(Sources, First), High}));
  return concatenateVectors(B, Halves);
}

Value *X86::emitByRegister(IRBuilderBase &B, Intrinsic::ID Id, ArrayRef<Value *> Operands) const {
  const auto *Whole = cast<FixedVectorType>(Operands[0]->getType());
  const unsigned Width = Has.VectorBits / Whole->getScalarSizeInBits();
  SmallVector<Value *> Results;
  for (unsigned First = 0; First < Whole->getNumElements(); First += Width) {
    SmallVector<Value *> Own(Operands);
    for (Value *&Operand : Own)
      if (Operand->getType()->isVectorTy())
        Operand = B.CreateShuffleVector(Operand, createSequentialMask(First, Width, 0));
    Results.push_back(B.CreateIntrinsic(Id, {}, Own));
  }
  return concatenateVectors(B, Results);
}

Value *X86::emitPairedProducts(IRBuilderBase &B, Value *X, Value *Y) const {
  return emitByRegister(B,
                        level() == abi::Avx512Level ? Intrinsic::x86_avx512_pmaddw_d_512
                        : level() == abi::Avx2Level ? Intrinsic::x86_avx2_pmadd_wd
                                                    : Intrinsic::x86_sse2_pmadd_wd,
                        {X, Y});
}

Value *X86::emitRoundedFma(IRBuilderBase &B, Value *X, Value *Y, Value *Z, unsigned Mode) const {
  // To nearest, toward zero, up and down, each without exceptions.
  constexpr uint32_t Controls[] = {8, 11, 10, 9};
  if (level() < abi::Avx512Level)
    return nullptr;
  return B.CreateIntrinsic(Intrinsic::x86_avx512_vfmadd_f32, {},
                           {X, Y, Z, B.getInt32(Controls[Mode])});
}

Value *X86::widenOwnCall(IRBuilderBase &B, const CallInst &Call,
                         function_ref<Value *(Value *)> VectorOf) const {
  if (Call.getIntrinsicID() != Intrinsic::x86_avx512_vfmadd_f32)
    return nullptr;
  return emitByRegister(B, Intrinsic::x86_avx512_vfmadd_ps_512,
                        {VectorOf(Call.getOperand(0)), VectorOf(Call.getOperand(1)),
                         VectorOf(Call.getOperand(2)), Call.getOperand(3)});
}

void X86::finish(Function &F) const {
  // Without a frame pointer LLVM cannot align what it spills, and half of that straddles two lines.
  constexpr unsigned MaySpill = 400;
  if (F.getInstructionCount() > MaySpill)
    F.addFnAttr("frame-pointer", "all");
  for (Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && Call->getIntrinsicID() == Intrinsic::masked_gather)
      sinkWidening(I);
  if (level() < abi::Avx512Level)
    return;
  // Where two integers and their `or` or `xor` all become masks, LLVM 19 moves the operation
  // between general and mask registers for ever. So it is not shown how a mask's integer was
  // computed.
  for (Instruction &Mask : instructions(F)) {
    if (!isMaskOfComputedBits(Mask))
      continue;
    Value *Bits = Mask.getOperand(0);
    auto *Unchanged = InlineAsm::get(FunctionType::get(Bits->getType(), Bits->getType(), false), "",
                                     "=r,0", false);
    Mask.setOperand(0, IRBuilder<>(&Mask).CreateCall(Unchanged, Bits));
  }
}

} // namespace

std::unique_ptr<Target> Target::makeX86(const Triple &For, abi::CpuLevel Level, StringRef Tuning) {
  return std::make_unique<X86>(For, Level, Tuning);
}

} // namespace waste
