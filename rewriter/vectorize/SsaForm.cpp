// There is a variable for every block, and each is used near its block. So each gets its first
// value as late as can be, and is renamed from there on alone. Starting them all at the top, as
// LLVM's mem2reg would, takes time in the square of the number of blocks.
#include "rewriter/vectorize/SsaForm.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace waste {
namespace {

class SsaRestorer {
public:
  explicit SsaRestorer(Function &F) : Dominators(F), Loops(Dominators) {
    Dominators.updateDFSNumbers();
  }

  /// The warp may skip a definition and come to the start of a block that uses it, but then that
  /// block has no lanes either. So on such paths the value can be anything.
  void repairUses(Instruction &I) {
    SmallVector<Use *> Broken;
    BasicBlock *Start = I.getParent();
    for (Use &U : I.uses())
      if (BasicBlock *User = cast<Instruction>(U.getUser())->getParent();
          User != I.getParent() && !Dominators.dominates(&I, U)) {
        Broken.push_back(&U);
        Start = outsideLoopsWithout(commonDominator(Start, User), User);
      }
    if (Broken.empty())
      return;
    SSAUpdater Updater;
    Updater.Initialize(I.getType(), I.getName());
    Updater.AddAvailableValue(Start, UndefValue::get(I.getType()));
    Updater.AddAvailableValue(I.getParent(), &I);
    for (Use *U : reverse(Broken))
      Updater.RewriteUse(*U);
  }

  void promote(const Variable &Each) {
    SmallVector<Instruction *> Accesses;
    BasicBlock *Start = Each.Reader;
    for (User *Access : Each.Memory->users())
      Start = commonDominator(Start, Accesses.emplace_back(cast<Instruction>(Access))->getParent());
    if (any_of(Accesses, IsaPred<LoadInst>)) {
      Start = outsideLoopsWithout(Start, Each.Reader);
      BasicBlock::iterator First =
          Start->isEntryBlock() ? Start->getFirstNonPHIOrDbgOrAlloca() : Start->getFirstNonPHIIt();
      Accesses.push_back(IRBuilder<>(Start, First).CreateStore(Each.Initial, Each.Memory));
    }
    // In the order of their making, each look back ends at the one before.
    std::ranges::reverse(Accesses);
    if (!Accesses.empty()) {
      SSAUpdater Updater;
      LoadAndStorePromoter(SmallVector<const Instruction *>(ArrayRef(Accesses)), Updater)
          .run(Accesses);
    }
    Each.Memory->eraseFromParent();
  }

private:
  BasicBlock *commonDominator(BasicBlock *X, BasicBlock *Y) const {
    if (!Dominators.isReachableFromEntry(X) || !Dominators.isReachableFromEntry(Y))
      return Dominators.isReachableFromEntry(X) ? X : Y;
    return Dominators.dominates(X, Y) ? X : Dominators.findNearestCommonDominator(X, Y);
  }

  /// Start, or the last block before the loops around it that do not hold Reader.
  BasicBlock *outsideLoopsWithout(BasicBlock *Start, const BasicBlock *Reader) const {
    for (const Loop *L = Loops.getLoopFor(Start); L && !L->contains(Reader);
         L = Loops.getLoopFor(Start))
      Start = Dominators[L->getHeader()]->getIDom()->getBlock();
    return Start;
  }

  DominatorTree Dominators;
  LoopInfo Loops;
};

} // namespace

void restoreSsaForm(Function &F, ArrayRef<Variable> Variables) {
  SsaRestorer Restorer(F);
  for (Instruction &I : instructions(F))
    Restorer.repairUses(I);
  for (const Variable &Each : Variables)
    Restorer.promote(Each);
}

} // namespace waste
