// One access of a thread becomes 30 to 100 instructions of a warp, with its check, its cases and
// its slow path. A large kernel has hundreds, but of few kinds. So each is emitted as usual, and
// then those with the same instructions become calls of one function:
//
//   check p, window 1, site A; load                a = shared(p, window 1, site A)
//   check q, window 2, site B; load         =>     b = shared(q, window 2, site B)
//
// Each operand from outside a stretch, and each constant, has a column: its values in all stretches
// of that kind. A column of one constant stays in the code, and any other is a parameter. So the
// emitters need to know nothing of this.
#include "rewriter/vectorize/Repeats.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/vectorize/WarpBuilder.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

#include <map>

using namespace llvm;

namespace waste {
namespace {

/// How many accesses and calls a function has in line. A shared one costs a running warp a call,
/// and the vectors that it must save round that.
constexpr size_t MaxInlineOperations = 96, MoreForLoops = 160;
/// A function of its own costs as much compile time as this many instructions.
constexpr size_t MinSavedInstructions = 30;

/// Such an access needs no check, and is a move.
bool isLocalAtFixedPlace(const Instruction &I) {
  const auto *Step = dyn_cast_or_null<GetElementPtrInst>(getLoadStorePointerOperand(&I));
  return Step && isa<AllocaInst>(Step->getPointerOperand()) && Step->hasAllConstantIndices();
}

size_t operationsIn(const BasicBlock &Block) {
  return count_if(Block, [](const Instruction &I) {
    if (std::optional<Primitive> Kind = primitiveCalledBy(I); Kind && isWarpFunction(*Kind))
      return false;
    if (isLocalAtFixedPlace(I))
      return false;
    const auto *Read = dyn_cast<LoadInst>(&I);
    return Read ? !isa<Argument>(Read->getPointerOperand()->stripInBoundsConstantOffsets())
                : I.mayReadOrWriteMemory() && !isa<IntrinsicInst>(I);
  });
}

bool isScratch(const Value *V) {
  const auto *Local = dyn_cast<AllocaInst>(V);
  return Local && Local->hasMetadata(WarpBuilder::ScratchMark);
}

/// Whether code would be much worse, or invalid, with a variable for this constant.
bool mustStayConstant(const Use &U) {
  const auto *I = cast<Instruction>(U.getUser());
  if (const auto *Call = dyn_cast<CallInst>(I))
    return Call->isCallee(&U) || Call->paramHasAttr(U.getOperandNo(), Attribute::ImmArg);
  return (I->isIntDivRem() && U.getOperandNo() == 1) ||
         !canReplaceOperandWithVariable(I, U.getOperandNo());
}

/// A stretch, taken apart.
struct Instance {
  explicit Instance(const Stretch &Whole) : After(Whole.After) {
    Blocks.insert(Whole.First);
    for (size_t Next = 0; Next < Blocks.size(); ++Next)
      for (BasicBlock *Successor : successors(Blocks[Next]))
        if (Successor != After)
          Blocks.insert(Successor);
    for (BasicBlock *Block : Blocks)
      append_range(Instructions, make_pointer_range(*Block));
  }

  /// Equal for stretches that differ only in Inputs, and perhaps in what isSameOperationAs sees.
  std::vector<uintptr_t> describe() {
    enum Tag : uint8_t { Inner, Scratch, Fixed, Input };
    DenseMap<const Value *, uintptr_t> Numbers{{After, 0}}, Scratches;
    for (const BasicBlock *Block : Blocks)
      Numbers.try_emplace(Block, Numbers.size());
    for (const Instruction *I : Instructions)
      Numbers.try_emplace(I, Numbers.size());

    std::vector<uintptr_t> Text;
    auto Add = [&](uintptr_t Kind, const void *What) {
      Text.insert(Text.end(), {Kind, reinterpret_cast<uintptr_t>(What)});
    };
    for (Instruction *I : Instructions) {
      const bool IsOutput = any_of(I->users(), [&](User *U) { return !Numbers.contains(U); });
      if (IsOutput)
        Outputs.push_back(I);
      Add(I->getOpcode() << 1 | unsigned{IsOutput}, I->getType());
      if (auto *Phi = dyn_cast<PHINode>(I))
        for (BasicBlock *From : Phi->blocks())
          Text.push_back(Numbers.lookup(From));
      for (Use &U : I->operands()) {
        if (auto Found = Numbers.find(U); Found != Numbers.end()) {
          Text.insert(Text.end(), {Inner, Found->second});
        } else if (isScratch(U)) {
          Add(Scratch, cast<AllocaInst>(U)->getAllocatedType());
          Text.push_back(Scratches.try_emplace(U, Scratches.size()).first->second);
        } else if (!isa<Instruction, Argument>(U) && mustStayConstant(U)) {
          Add(Fixed, U);
        } else {
          Add(Input, U->getType());
          Inputs.push_back(&U);
        }
      }
    }
    return Text;
  }

  bool hasOperationsOf(const Instance &Other) const {
    return all_of(zip(Instructions, Other.Instructions), [](auto Pair) {
      auto [X, Y] = Pair;
      return X->isSameOperationAs(Y) && X->hasSameSubclassOptionalData(Y);
    });
  }

  BasicBlock *After;
  SmallSetVector<BasicBlock *, 8> Blocks;
  SmallVector<Instruction *> Instructions, Outputs;
  SmallVector<Use *> Inputs;
};

class SharedCode {
public:
  explicit SharedCode(ArrayRef<Instance> Instances) : Model(Instances.front()) {
    std::map<std::vector<Value *>, unsigned> Columns;
    for (size_t Input = 0; Input < Model.Inputs.size(); ++Input) {
      std::vector<Value *> Column;
      for (const Instance &Each : Instances)
        Column.push_back(Each.Inputs[Input]->get());
      if (isa<Constant>(Column.front()) && all_equal(Column))
        continue;
      auto [Found, IsNew] = Columns.try_emplace(std::move(Column), Passed.size());
      if (IsNew)
        Passed.push_back(Input);
      ParameterOf[Model.Inputs[Input]] = Found->second;
    }
    declare();
    define();
  }

  Function *code() const { return Code; }

  void replace(const Instance &Old) const {
    SmallVector<Value *> Arguments;
    for (size_t Input : Passed)
      Arguments.push_back(Old.Inputs[Input]->get());
    BasicBlock *First = Old.Blocks.front();
    IRBuilder<> B(BasicBlock::Create(First->getContext(), "", First->getParent(), First));
    B.SetCurrentDebugLocation(First->back().getDebugLoc());
    CallInst *Call = B.CreateCall(Code, Arguments);
    for (auto [Index, Output] : enumerate(Old.Outputs))
      Output->replaceAllUsesWith(B.CreateExtractValue(Call, Index));
    B.CreateBr(Old.After);
    First->getSinglePredecessor()->getTerminator()->setSuccessor(0, B.GetInsertBlock());
    for (BasicBlock *Block : Old.Blocks)
      Block->dropAllReferences();
    for (BasicBlock *Block : Old.Blocks)
      Block->eraseFromParent();
  }

private:
  void declare() {
    Function &Caller = *Model.After->getParent();
    LLVMContext &Context = Caller.getContext();
    SmallVector<Type *> Parameters, Results;
    for (size_t Input : Passed)
      Parameters.push_back(Model.Inputs[Input]->get()->getType());
    for (const Instruction *Output : Model.Outputs)
      Results.push_back(Output->getType());
    Type *Result = Results.empty() ? Type::getVoidTy(Context) : StructType::get(Context, Results);
    Code = createHelper(Caller, "shared", FunctionType::get(Result, Parameters, false));
    if (none_of(Model.Instructions, std::mem_fn(&Instruction::mayReadOrWriteMemory))) {
      Code->setDoesNotAccessMemory();
      Code->setWillReturn();
    }
  }

  void define() {
    IRBuilder<> B(BasicBlock::Create(Code->getContext(), "entry", Code));
    ValueToValueMapTy Copies;
    SmallVector<BasicBlock *> Blocks;
    for (BasicBlock *Block : Model.Blocks)
      Copies[Block] = Blocks.emplace_back(CloneBasicBlock(Block, Copies, "", Code));
    for (Instruction *I : Model.Instructions) {
      auto *Copy = cast<Instruction>(Copies[I]);
      Copy->dropUnknownNonDebugMetadata(LLVMContext::MD_prof);
      Copy->setDebugLoc({});
      for (Use &U : I->operands()) {
        if (auto Found = ParameterOf.find(&U); Found != ParameterOf.end())
          Copy->setOperand(U.getOperandNo(), Code->getArg(Found->second));
        else if (isScratch(U) && !Copies.count(U))
          Copies[U] = B.Insert(cast<Instruction>(U)->clone());
      }
    }
    B.CreateBr(Blocks.front());

    B.SetInsertPoint(BasicBlock::Create(Code->getContext(), "done", Code));
    Copies[Model.After] = B.GetInsertBlock();
    remapInstructionsInBlocks(Blocks, Copies);
    SmallVector<Value *> Results;
    for (Instruction *Output : Model.Outputs)
      Results.push_back(Copies[Output]);
    if (Results.empty())
      B.CreateRetVoid();
    else
      B.CreateAggregateRet(Results.data(), Results.size());
  }

  const Instance &Model;
  SmallVector<size_t> Passed; ///< For each parameter, the index of an input.
  DenseMap<const Use *, unsigned> ParameterOf;
  Function *Code = nullptr;
};

} // namespace

DenseSet<const BasicBlock *> chooseCompactBlocks(ArrayRef<BasicBlock *> All,
                                                 const LoopInfo &Loops) {
  MapVector<const Loop *, size_t> Operations;
  for (const BasicBlock *Block : All)
    Operations[Loops.getLoopFor(Block)] += operationsIn(*Block);
  std::multimap<unsigned, const Loop *, std::greater<>> ByDepth;
  for (const Loop *Each : make_first_range(Operations))
    ByDepth.emplace(Each ? Each->getLoopDepth() : 0, Each);
  DenseSet<const Loop *> Compact;
  size_t Used = 0;
  for (const Loop *Each : make_second_range(ByDepth)) {
    if (Used + Operations[Each] > MaxInlineOperations + (Each ? MoreForLoops : 0))
      Compact.insert(Each);
    else
      Used += Operations[Each];
  }
  DenseSet<const BasicBlock *> Blocks;
  for (const BasicBlock *Block : All)
    if (Compact.contains(Loops.getLoopFor(Block)))
      Blocks.insert(Block);
  return Blocks;
}

SmallVector<Function *> shareRepeats(ArrayRef<Stretch> Stretches) {
  std::vector<std::vector<Instance>> Kinds;
  std::map<std::vector<uintptr_t>, SmallVector<size_t, 1>> KindsByText;
  for (const Stretch &Whole : Stretches) {
    Instance Next(Whole);
    // Later passes look for the barriers.
    if (any_of(Next.Instructions, [](Instruction *I) { return primitiveCalledBy(*I); }))
      continue;
    SmallVector<size_t, 1> &Alike = KindsByText[Next.describe()];
    const size_t *Same =
        find_if(Alike, [&](size_t Kind) { return Next.hasOperationsOf(Kinds[Kind].front()); });
    if (Same == Alike.end()) {
      Same = &Alike.emplace_back(Kinds.size());
      Kinds.emplace_back();
    }
    Kinds[*Same].push_back(std::move(Next));
  }

  SmallVector<Function *> Made;
  for (const std::vector<Instance> &Instances : Kinds) {
    if ((Instances.size() - 1) * Instances.front().Instructions.size() < MinSavedInstructions)
      continue;
    const SharedCode Shared(Instances);
    for (const Instance &Each : Instances)
      Shared.replace(Each);
    Made.push_back(Shared.code());
  }
  return Made;
}

} // namespace waste
