#include "rewriter/vectorize/BlockShape.h"

#include "devrt/base/abi/RowWidth.h"
#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/MathCalls.h"
#include "rewriter/lower/Steps.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace waste {

std::optional<abi::Dim3> expectedBlock(const KernelCopy &Kernel, unsigned RowWidth) {
  constexpr uint64_t MaxThreads = 1024;
  const abi::Variant &Way = Kernel.program().Way;
  const abi::Dim3 Block =
      Way.BlockX ? abi::Dim3{Way.BlockX, Way.BlockY, Way.BlockZ} : Kernel.info().Block;
  const uint64_t Threads = uint64_t{Block.X} * Block.Y * Block.Z;
  if (Threads == 0 || Threads > MaxThreads || Threads % abi::WarpSize != 0 ||
      abi::rowWidthFor(Block) != RowWidth || Block.X % RowWidth != 0)
    return std::nullopt;
  return Block;
}

void assumeBlock(Function &F, abi::Dim3 Block, Target &Cpu) {
  const uint32_t Sizes[] = {Block.X, Block.Y, Block.Z};
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    // The optimizer's own sine of a new constant could differ from that of the other blocks.
    if (isSleefCall(I))
      cast<CallInst>(I).addFnAttr(Attribute::NoBuiltin);
    if (primitiveCalledBy(I) != Primitive::Register)
      continue;
    const unsigned Register = primitiveIndex(I);
    if (Register < BlockIdx) {
      I.setMetadata(
          LLVMContext::MD_range,
          MDBuilder(F.getContext()).createRange(APInt(32, 0), APInt(32, Sizes[Register])));
    } else if (Register >= BlockDim && Register < GridDim) {
      I.replaceAllUsesWith(ConstantInt::get(I.getType(), Sizes[Register - BlockDim]));
      I.eraseFromParent();
    }
  }
  // These leave each access to a variable as that variable and an offset.
  Cpu.runPasses(F, "instsimplify,simplifycfg<no-speculate-blocks>,loop-simplify");
  limitUnrolling(F);
  Cpu.runPasses(F, "loop(loop-unroll-full),instsimplify,simplifycfg<no-speculate-blocks>,adce");
}

} // namespace waste
