// A compiler for a GPU pastes a function's statements into one text, so one may jump to another:
//
//   asm("{ .reg .pred p; setp.eq.u32 p, %0, 0; @p bra SKIP;" :: "r"(n));
//   total /= n;
//   asm("SKIP: }");
//
// There, operands stay in their registers. Here they are loaded before a statement and stored after
// it, and a jump must pass both. So it notes its label's code and ends its own statement; after the
// stores, a switch leads to the loads of the other statement; and that begins with a switch to the
// label.
#include "rewriter/ptx/AsmJumps.h"

#include "devrt/ptx/Parser.h"
#include "rewriter/ptx/Steps.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace waste {
namespace {

namespace syntax = ptx::syntax;

struct Jump {
  CallInst *From, *To;
  std::string Label;
};

/// Braces make scopes across the statements, and a label is visible in the whole of its own.
class JumpFinder {
public:
  void read(const AsmJumps::Statement &Whole) {
    try {
      for (const syntax::Statement &Each : ptx::parseStatements(Whole.Text))
        read(Each, Whole.Call);
    } catch (const ptx::Problem &) { // NOLINT(bugprone-empty-catch): expanding will report it.
    }
  }

  std::vector<Jump> jumps() const {
    std::vector<Jump> Found;
    for (const Branch &Each : Branches)
      for (const Scope *In = Each.In; In; In = In->Outer)
        if (auto Defined = In->Labels.find(Each.Label); Defined != In->Labels.end()) {
          if (!is_contained(Defined->second, Each.From))
            Found.push_back({Each.From, Defined->second.front(), Each.Label.str()});
          break;
        }
    return Found;
  }

private:
  struct Scope {
    Scope *Outer = nullptr;
    StringMap<SmallVector<CallInst *, 1>> Labels{};
  };
  struct Branch {
    CallInst *From;
    const Scope *In;
    StringRef Label;
  };

  void read(const syntax::Statement &Each, CallInst *Call) {
    if (const auto *Mark = std::get_if<syntax::Brace>(&Each.Is)) {
      if (*Mark == syntax::Brace::Open)
        Current = &Scopes.emplace_back(Scope{Current});
      else if (Current->Outer)
        Current = Current->Outer;
    } else if (const auto *Label = std::get_if<syntax::Label>(&Each.Is)) {
      Current->Labels[Label->Name].push_back(Call);
    } else if (const auto *Written = std::get_if<syntax::Instruction>(&Each.Is);
               Written && Written->Opcode == "bra" && !Written->Operands.empty()) {
      Branches.push_back({Call, Current, Written->Operands[0].Name});
    }
  }

  std::deque<Scope> Scopes{1};
  Scope *Current = &Scopes.front();
  std::vector<Branch> Branches;
};

/// The block that starts with the loads of the statement's operands.
BasicBlock *startOf(CallInst &Call) {
  Instruction *First = &Call;
  for (Instruction *Before = First->getPrevNode();
       Before && !isa<AllocaInst, PHINode, CallInst>(Before) && !Before->mayHaveSideEffects();
       Before = Before->getPrevNode())
    First = Before;
  BasicBlock *Block = Call.getParent();
  return First == &Block->front() && !Block->isEntryBlock() ? Block : Block->splitBasicBlock(First);
}

/// The first instruction that has no part in storing the statement's results.
Instruction *endOf(CallInst &Call) {
  SmallPtrSet<Value *, 8> Results{&Call};
  Instruction *Next = Call.getNextNode();
  for (; !Next->isTerminator() &&
         any_of(Next->operands(), [&](Value *Used) { return Results.contains(Used); });
       Next = Next->getNextNode())
    Results.insert(Next);
  return Next;
}

} // namespace

bool mayJumpBetweenStatements(const Function &F) {
  unsigned Count = 0;
  bool Branches = false;
  for (const Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm()) {
      ++Count;
      Branches |=
          StringRef(cast<InlineAsm>(Call->getCalledOperand())->getAsmString()).contains("bra");
    }
  return Count > 1 && Branches;
}

AsmJumps::AsmJumps(ArrayRef<Statement> Statements) {
  if (Statements.empty() || !mayJumpBetweenStatements(*Statements.front().Call->getFunction()))
    return;
  JumpFinder Finder;
  for (const Statement &Each : Statements)
    Finder.read(Each);
  for (const Jump &Each : Finder.jumps())
    join(*Each.From, *Each.To, Each.Label);
}

void AsmJumps::join(CallInst &From, CallInst &To, const std::string &Label) {
  Ends &Source = endsOf(From), &Target = endsOf(To);
  if (!Source.Exits.try_emplace(Label).second)
    return;
  if (Target.Entries.try_emplace(Label).second)
    Target.EntryCodes[Label] = ++CodeCount;
  const uint32_t Code = Source.ExitCodes[Label] = Target.EntryCodes[Label];

  BasicBlock &Entry = From.getFunction()->getEntryBlock();
  IRBuilder<> B(&Entry, Entry.begin());
  if (!Pending) {
    Pending = B.CreateAlloca(B.getInt32Ty());
    B.CreateStore(B.getInt32(0), Pending);
  }
  BasicBlock *Start = startOf(To), *Block = From.getParent();
  BasicBlock *After = Block->splitBasicBlock(endOf(From));
  Block->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Block);
  B.SetCurrentDebugLocation(From.getDebugLoc());
  B.CreateSwitch(B.CreateLoad(B.getInt32Ty(), Pending), After)->addCase(B.getInt32(Code), Start);
}

void AsmJumps::enter(const Ends &Own, StepTranslator &Translator, IRBuilderBase &B) const {
  if (Own.Entries.empty())
    return;
  Value *Code = B.CreateLoad(B.getInt32Ty(), Pending);
  B.CreateStore(B.getInt32(0), Pending);
  BasicBlock *Steps = BasicBlock::Create(B.getContext(), "", Pending->getFunction());
  SwitchInst *Choice = B.CreateSwitch(Code, Steps);
  for (const auto &[Name, Number] : Own.Entries)
    Choice->addCase(B.getInt32(Own.EntryCodes.at(Name)), Translator.blockOf(Number));
  B.SetInsertPoint(Steps);
}

void AsmJumps::leave(const Ends &Own, StepTranslator &Translator, IRBuilderBase &B) const {
  if (Own.Exits.empty())
    return;
  BasicBlock *End = BasicBlock::Create(B.getContext(), "", Pending->getFunction());
  B.CreateBr(End);
  for (const auto &[Name, Number] : Own.Exits) {
    B.SetInsertPoint(Translator.blockOf(Number));
    B.CreateStore(B.getInt32(Own.ExitCodes.at(Name)), Pending);
    B.CreateBr(End);
  }
  B.SetInsertPoint(End);
}

/// A jump may pass the start of a variable's lifetime, or a value's definition.
void AsmJumps::finish() const {
  if (!Pending)
    return;
  Function &Host = *Pending->getFunction();
  const DominatorTree Dominators(Host);
  SmallVector<Instruction *> Passed;
  for (Instruction &I : make_early_inc_range(instructions(Host)))
    if (I.isLifetimeStartOrEnd())
      I.eraseFromParent();
    else if (any_of(I.uses(), [&](const Use &U) { return !Dominators.dominates(&I, U); }))
      Passed.push_back(&I);
  for (Instruction *I : Passed)
    DemoteRegToStack(*I);
}

} // namespace waste
