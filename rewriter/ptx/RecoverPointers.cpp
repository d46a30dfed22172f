// PTX has only integer addresses, and those of shared memory count from a base:
//
//   inttoptr(base + zext(trunc(tile - base) + 4 * i))    =>    tile + sext(4 * i)
//
// On the right the access is known to be to `tile`, so it is checked against that array's size with
// one comparison, and a local array can live in registers. To get there, find for each integer
// which variable's address it holds and how many times the base; where that is one variable and no
// base, repeat the arithmetic with zero for both.
//
// Any other address is looked up when it is used, but its sums become steps from a pointer:
//
//   inttoptr(parameter + 4 * i + 8)    =>    inttoptr(parameter) + 4 * i + 8
//
// Accesses from one pointer then share what they have looked up, and can be fetched ahead.
#include "rewriter/ir/DeviceModule.h"
#include "rewriter/ptx/StepTranslator.h"
#include "rewriter/ptx/Steps.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

struct Contents {
  Value *Object = nullptr;
  int Bases = 0;
  bool IsMixed = false; ///< It depends on addresses in some other way.

  bool isPlain() const { return *this == Contents{}; }
  bool operator==(const Contents &) const = default;
};

constexpr Contents Mixed{nullptr, 0, true};

bool isSharedBase(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  return Call && Call->getCalledOperand()->getName() == "__waste_shared_base";
}

bool isObject(const Value &V) {
  if (const auto *Parameter = dyn_cast<Argument>(&V))
    return kernelInfo(*Parameter->getParent()).has_value();
  return isa<AllocaInst, GlobalVariable>(V);
}

/// Takes a 64-bit word that was read, passed in or cast for a pointer, and what is added for an
/// offset. A wrong guess costs only speed.
class PointerSteps {
public:
  explicit PointerSteps(Function &F) : Entry(F.getEntryBlock()) {
    SmallVector<Value *> Work;
    for (Argument &Parameter : F.args())
      Work.push_back(&Parameter);
    for (Instruction &I : instructions(F))
      if (isa<LoadInst, PtrToIntInst>(I))
        Work.push_back(&I);
    while (!Work.empty())
      if (Value *Next = Work.pop_back_val();
          Next->getType()->isIntegerTy(64) && FromWords.insert(Next).second)
        copy_if(Next->users(), std::back_inserter(Work), [](User *Each) {
          return isa<PHINode>(Each) || match(Each, m_Add(m_Value(), m_Value()));
        });
  }

  Value *pointerOf(Value *Address) {
    if (Value *Done = Pointers.lookup(Address))
      return Done;
    if (auto *Cast = dyn_cast<PtrToIntInst>(Address))
      return Cast->getOperand(0);
    auto *I = dyn_cast<Instruction>(Address);
    IRBuilder<> B(&*(I ? *I->getInsertionPointAfterDef() : Entry.getFirstInsertionPt()));
    if (auto *Phi = dyn_cast<PHINode>(Address); Phi && startsFromWord(Phi)) {
      PHINode *Merged =
          PHINode::Create(B.getPtrTy(), Phi->getNumIncomingValues(), "", Phi->getIterator());
      Pointers[Phi] = Merged;
      for (Use &Incoming : Phi->incoming_values())
        Merged->addIncoming(pointerOf(Incoming), Phi->getIncomingBlock(Incoming));
      return Merged;
    }
    Value *Base = nullptr, *Offset = nullptr;
    if (!match(Address, m_Add(m_Value(Base), m_Value(Offset))) || !startsFromWord(Address))
      return Pointers[Address] = B.CreateIntToPtr(Address, B.getPtrTy());
    if (!startsFromWord(Base))
      std::swap(Base, Offset);
    // A loop's step is reached again through its phi, so it must exist first.
    auto *Step =
        B.Insert(GetElementPtrInst::Create(B.getInt8Ty(), PoisonValue::get(B.getPtrTy()), Offset));
    Pointers[Address] = Step;
    Step->setOperand(0, pointerOf(Base));
    return Step;
  }

private:
  bool startsFromWord(Value *V) const { return FromWords.contains(V); }

  BasicBlock &Entry;
  DenseSet<Value *> FromWords;
  DenseMap<Value *, Value *> Pointers;
};

class Recovery {
public:
  explicit Recovery(Function &F) : Steps(F) {
    // Optimistic: what has not been reached yet agrees with anything.
    ReversePostOrderTraversal<Function *> Order(&F);
    for (bool Changed = true; std::exchange(Changed, false);)
      for (BasicBlock *Block : Order)
        for (Instruction &I : *Block) {
          Contents Found = deduce(I);
          auto [Entry, IsNew] = Known.try_emplace(&I, Found);
          if (!IsNew && Entry->second != Found && !Entry->second.IsMixed) {
            Entry->second = Mixed;
            Changed = true;
          }
          Changed |= IsNew;
        }
  }

  void recover(IntToPtrInst &Cast) {
    std::optional<Contents> Found = contentsOf(Cast.getOperand(0));
    if (Found && Found->isPlain())
      return Cast.replaceAllUsesWith(Steps.pointerOf(Cast.getOperand(0)));
    if (!Found || !Found->Object || Found->Bases)
      return;
    Value *Offset = offsetOf(Cast.getOperand(0));
    Cast.replaceAllUsesWith(IRBuilder<>(&Cast).CreatePtrAdd(Found->Object, Offset));
  }

private:
  std::optional<Contents> contentsOf(Value *V) const {
    if (isObject(*V))
      return Contents{V};
    if (!isa<Instruction>(V))
      return isa<UndefValue>(V) ? std::nullopt : std::optional(Contents{});
    auto Found = Known.find(V);
    return Found == Known.end() ? std::nullopt : std::optional(Found->second);
  }

  Contents merge(iterator_range<Use *> Choices) const {
    std::optional<Contents> Result;
    for (Value *Choice : Choices)
      if (std::optional<Contents> Each = contentsOf(Choice))
        Result = !Result || Result == Each ? *Each : Mixed;
    return Result.value_or(Contents{});
  }

  Contents deduce(Instruction &I) const {
    auto Operand = [&](unsigned Index) {
      return contentsOf(I.getOperand(Index)).value_or(Contents{});
    };
    if (isSharedBase(I))
      return {nullptr, 1};
    if (isa<PHINode, SelectInst>(I))
      return merge(drop_begin(I.operands(), isa<SelectInst>(I)));
    if (isa<TruncInst, ZExtInst, SExtInst, PtrToIntInst, IntToPtrInst>(I) &&
        I.getDataLayout().getTypeSizeInBits(I.getType()) >= 32)
      return Operand(0);
    bool Subtracts = I.getOpcode() == Instruction::Sub;
    if (Subtracts || I.getOpcode() == Instruction::Add) {
      Contents Left = Operand(0), Right = Operand(1);
      if (Subtracts && Left == Right && !Left.IsMixed)
        return {};
      if (Left.IsMixed || Right.IsMixed || (Right.Object && (Subtracts || Left.Object)))
        return Mixed;
      return {Left.Object ? Left.Object : Right.Object,
              Subtracts ? Left.Bases - Right.Bases : Left.Bases + Right.Bases};
    }
    if (!isa<BinaryOperator, CastInst, GetElementPtrInst, FreezeInst>(I))
      return {};
    bool IsStep = isa<GetElementPtrInst>(I);
    for (unsigned Index = IsStep; Index < I.getNumOperands(); ++Index)
      if (!Operand(Index).isPlain())
        return Mixed;
    return IsStep ? Operand(0) : Contents{};
  }

  /// V with zero for the variable and the base. A pointer gives 64 bits.
  Value *offsetOf(Value *V) {
    Type *Integer = V->getType()->isPointerTy() ? Type::getInt64Ty(V->getContext()) : V->getType();
    std::optional<Contents> Found = contentsOf(V);
    if (!Found || isObject(*V) || isSharedBase(*V))
      return ConstantInt::get(Integer, 0);
    if (Found->isPlain())
      return V;
    if (Value *Done = Offsets.lookup(V))
      return Done;
    auto *I = cast<Instruction>(V);
    IRBuilder<> B(I);
    if (auto *Phi = dyn_cast<PHINode>(I)) {
      PHINode *Merged = B.CreatePHI(Integer, Phi->getNumIncomingValues());
      Offsets[V] = Merged;
      for (Use &Incoming : Phi->incoming_values())
        Merged->addIncoming(offsetOf(Incoming), Phi->getIncomingBlock(Incoming));
      return Merged;
    }
    Value *Result = repeat(B, *I, Integer);
    return Offsets[V] = Result;
  }

  Value *repeat(IRBuilderBase &B, Instruction &I, Type *Integer) {
    Value *First = offsetOf(I.getOperand(isa<SelectInst>(I)));
    if (isa<CastInst>(I))
      return resize(B, First, Integer);
    if (isa<GetElementPtrInst>(I))
      return B.CreateAdd(First, emitGEPOffset(&B, I.getDataLayout(), &I, true));
    if (isa<SelectInst>(I))
      return B.CreateSelect(I.getOperand(0), First, offsetOf(I.getOperand(2)));
    return B.CreateBinOp(cast<BinaryOperator>(I).getOpcode(), First, offsetOf(I.getOperand(1)));
  }

  /// Widens `x + 4` as `x`, and adds 4 then, so that neighbouring accesses have x in common. That
  /// differs only for an x that is far from any variable.
  static Value *resize(IRBuilderBase &B, Value *Offset, Type *Integer) {
    constexpr unsigned SmallBits = 24;
    Value *Rest = nullptr;
    const APInt *Added = nullptr;
    if (match(Offset, m_Add(m_Value(Rest), m_APInt(Added))) && Added->isSignedIntN(SmallBits))
      return B.CreateAdd(resize(B, Rest, Integer),
                         ConstantInt::getSigned(Integer, Added->getSExtValue()));
    return B.CreateSExtOrTrunc(Offset, Integer);
  }

  PointerSteps Steps;
  DenseMap<Value *, Contents> Known;
  DenseMap<Value *, Value *> Offsets;
};

} // namespace

void recoverPointers(Function &F) {
  SmallVector<IntToPtrInst *> Casts;
  unsigned Mark = F.getContext().getMDKindID(PtxAddressMark);
  for (Instruction &I : instructions(F))
    if (isa<IntToPtrInst>(I) && I.hasMetadata(Mark))
      Casts.push_back(cast<IntToPtrInst>(&I));
  if (Casts.empty())
    return;

  SmallVector<Constant *> Variables;
  for (GlobalVariable &Variable : F.getParent()->globals())
    Variables.push_back(&Variable);
  convertUsersOfConstantsToInstructions(Variables, &F);
  Recovery Pass(F);
  for (IntToPtrInst *Cast : Casts)
    Pass.recover(*Cast);
}

} // namespace waste
