// Follows undefined values through a kernel, much as MemorySanitizer does.
//
//   x = in[i];                    x = in[i];  x' = shadow of in[i];
//   y = x & 0xff;         =>      y = x & 0xff;  y' = x' & 0xff;
//   if (y) ...                    if (y') report;  if (y) ...
//
// They come from memory that nothing wrote, from variables that were not set (ir/Unset.h), and from
// shuffles with a lane that takes no part. They may be copied, computed with and thrown away. One
// is reported where it decides a branch or makes an address; the runtime judges what is stored.
//
// This runs on optimized code for one thread, so it serves every compiled engine, and values that
// cannot be undefined get no shadow. A function that is not inlined takes the shadows of its
// arguments as further ones, and returns that of its result beside it.
#include "rewriter/lower/UndefinedValues.h"

#include "devrt/ptx/UndefinedBits.h"
#include "rewriter/ir/LlvmRelease.h"
#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/StructCopies.h"
#include "rewriter/ir/Unset.h"
#include "rewriter/lower/MathCalls.h"
#include "rewriter/lower/Products.h"
#include "rewriter/lower/ShadowMemory.h"
#include "rewriter/lower/Steps.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace waste {
namespace {

using abi::OnlyMoved, abi::ValueRole;
namespace rules = ptx::undefined;

/// Both a Word and a Flag to the rules.
struct Word {
  IRBuilderBase *B;
  Value *V;

  Word operator&(Word Y) const { return {B, B->CreateAnd(V, Y.V)}; }
  Word operator|(Word Y) const { return {B, B->CreateOr(V, Y.V)}; }
  Word operator^(Word Y) const { return {B, B->CreateXor(V, Y.V)}; }
  Word operator+(Word Y) const { return {B, B->CreateAdd(V, Y.V)}; }
  Word operator*(Word Y) const { return {B, B->CreateMul(V, Y.V)}; }
  Word operator>>(Word Y) const { return {B, B->CreateLShr(V, Y.V)}; }
  Word operator~() const { return {B, B->CreateNot(V)}; }
  Word operator==(Word Y) const { return {B, B->CreateICmpEQ(V, Y.V)}; }
  Word operator<(Word Y) const { return {B, B->CreateICmpULT(V, Y.V)}; }
  Word operator!=(Word Y) const { return *this ^ Y; }
  Word operator&&(Word Y) const { return *this & Y; }
  Word operator!() const { return ~*this; }
  friend Word choose(Word Flag, Word X, Word Y) {
    return {Flag.B, Flag.B->CreateSelect(Flag.V, X.V, Y.V)};
  }
};

/// From each function that is called to the one that also takes shadows.
using Successors = DenseMap<const Function *, Function *>;

/// Whether its result is made of its operands alone.
bool isPure(const Instruction &I) {
  if (isa<CallInst>(I))
    return isSleefCall(I) || (isa<IntrinsicInst>(I) && !I.mayReadOrWriteMemory());
  return !I.mayReadOrWriteMemory() && !isa<AllocaInst>(I);
}

/// Such a factor repeats a byte, as the optimizer does for memset.
bool spreadsByte(const Instruction &Product) {
  const APInt *Factor = nullptr;
  return match(Product.getOperand(1), m_APInt(Factor)) && Factor->getBitWidth() % 8 == 0 &&
         Factor->isSubsetOf(APInt::getSplat(Factor->getBitWidth(), APInt(8, 1)));
}

class Follower {
public:
  Follower(KernelCopy &Kernel, Function &F, ValueSites &Sites, const Successors &Callees,
           bool TakesShadows)
      : F(F), Callees(Callees), TakesShadows(TakesShadows), B(F, Sites) {
    const ReversePostOrderTraversal Blocks(&F);
    for (BasicBlock *Block : Blocks)
      append_range(Original, make_pointer_range(*Block));
    Memory.emplace(Kernel, F, B);
  }

  void run() {
    findDoubtful();
    for (Instruction *I : Original)
      visit(*I);
    for (Instruction *I : Original)
      if (auto *Phi = dyn_cast<PHINode>(I); Phi && Doubtful.contains(Phi))
        for (Use &Incoming : Phi->incoming_values()) {
          const Shadow Whole = of(Phi), Part = of(Incoming);
          cast<PHINode>(Whole.Bits)->addIncoming(Part.Bits, Phi->getIncomingBlock(Incoming));
          cast<PHINode>(Whole.From)->addIncoming(Part.From, Phi->getIncomingBlock(Incoming));
        }
    for (auto [Old, New] : Replaced) {
      if (New)
        Old->replaceAllUsesWith(New);
      Old->eraseFromParent();
    }
    Memory->finish();
  }

private:
  using Variable = ShadowMemory::Variable;

  bool isSource(Instruction &I) const {
    if (std::optional<Access> Found = Access::of(I))
      return !isa<StoreInst>(I) && ShadowMemory::mayReadUndefined(*Found);
    const std::optional<Primitive> Kind = primitiveCalledBy(I);
    const auto *Call = dyn_cast<CallInst>(&I);
    return Kind == Primitive::Unset || Kind == Primitive::Shuffle || Kind == Primitive::Ballot ||
           Kind == Primitive::ProductWord || (Call && Callees.contains(Call->getCalledFunction()));
  }

  void findDoubtful() {
    SmallVector<Value *> Work;
    const size_t Count = TakesShadows ? F.arg_size() / 3 : 0;
    for (size_t Index = 0; Index < Count; ++Index) {
      Work.push_back(F.getArg(Index));
      Shadows[Work.back()] = {F.getArg(Count + 2 * Index), F.getArg(Count + 2 * Index + 1)};
    }
    copy_if(Original, std::back_inserter(Work), [&](Instruction *I) { return isSource(*I); });
    while (!Work.empty())
      if (Value *Next = Work.pop_back_val(); Doubtful.insert(Next).second)
        copy_if(Next->users(), std::back_inserter(Work), [](User *Each) {
          return !Each->getType()->isVoidTy() && isPure(*cast<Instruction>(Each));
        });
  }

  Shadow of(Value *V) {
    const auto Found = Shadows.find(V);
    return Found == Shadows.end() ? B.defined(V->getType()) : Found->second;
  }

  Word word(Value *V) { return {&B, V}; }
  rules::Shadowed<Word> shadowed(Value *V) {
    const Shadow Own = of(V);
    Value *Number = isa<UndefValue>(V) ? Constant::getNullValue(V->getType()) : V;
    return {word(B.CreateBitOrPointerCast(Number, Own.Bits->getType())), word(Own.Bits)};
  }

  /// The origin of V once I has computed with it. A variable has no line of its own to report.
  Value *usedOrigin(Instruction &I, Value *V) {
    const Shadow Own = of(V);
    if (Own.isDefined())
      return Own.From;
    Value *Used = B.CreateAnd(Own.From, OnlyMoved - 1);
    if (const Variable Held = Variables.lookup(V); Held.From)
      Used = B.CreateSelect(B.CreateICmpEQ(Own.From, Held.From),
                            B.newOrigin({.Place = &I, .Role = ValueRole::Use, .Name = Held.Name}),
                            Used);
    return Used;
  }

  Value *usedOrigins(Instruction &I, iterator_range<Use *> Operands) {
    Value *From = B.getInt16(0);
    for (Value *Operand : Operands)
      if (Doubtful.contains(Operand))
        From = B.eitherOrigin(From, usedOrigin(I, Operand));
    return From;
  }

  Value *movedOrigins(Instruction &I, iterator_range<Use *> Operands) {
    Value *From = B.getInt16(0);
    for (Value *Operand : Operands) {
      From = B.eitherOrigin(From, of(Operand).From);
      if (const Variable Held = Variables.lookup(Operand); Held.From)
        Variables.try_emplace(&I, Held);
    }
    return From;
  }

  /// Makes all of a result undefined if any of these operands is.
  Shadow spoiltBy(Instruction &I, Shadow Result, iterator_range<Use *> Operands) {
    Value *From = usedOrigins(I, Operands);
    if (From == B.getInt16(0))
      return Result;
    Value *IsSpoilt = B.CreateIsNotNull(From);
    return {B.CreateSelect(IsSpoilt, B.wholly(I.getType(), B.getInt16(1)).Bits, Result.Bits),
            B.CreateSelect(IsSpoilt, From, Result.From)};
  }

  /// Repeats I on the bits of its first operands.
  Shadow ofMove(Instruction &I, unsigned Count) {
    const auto Operands = isa<CallInst>(I) ? cast<CallInst>(I).args() : I.operands();
    const auto Moved = make_range(Operands.begin(), Operands.begin() + Count);
    Instruction *Copy = I.clone();
    for (Use &Operand : Moved)
      Copy->setOperand(Operand.getOperandNo(), of(Operand).Bits);
    Copy->mutateType(B.shadowTypeOf(I.getType()));
    Copy->dropPoisonGeneratingAnnotations();
    B.Insert(Copy);
    return spoiltBy(I, B.settled(Copy, movedOrigins(I, Moved)), drop_begin(Operands, Count));
  }

  Shadow ofCast(CastInst &Cast) {
    Value *Bits = of(Cast.getOperand(0)).Bits, *From = movedOrigins(Cast, Cast.operands());
    Type *Wanted = B.shadowTypeOf(Cast.getType());
    Value *Result = isa<BitCastInst>(Cast) ? B.CreateBitCast(Bits, Wanted)
                                           : B.CreateIntCast(Bits, Wanted, isa<SExtInst>(Cast));
    return Wanted->getPrimitiveSizeInBits() < Bits->getType()->getPrimitiveSizeInBits()
               ? B.settled(Result, From)
               : Shadow{Result, From};
  }

  Shadow ofSelect(SelectInst &Choice) {
    Value *Condition = Choice.getCondition();
    Value *X = Choice.getTrueValue(), *Y = Choice.getFalseValue();
    movedOrigins(Choice, drop_begin(Choice.operands()));
    const Shadow Chosen{B.CreateSelect(Condition, of(X).Bits, of(Y).Bits),
                        B.CreateSelect(Condition, of(X).From, of(Y).From)};
    if (!Choice.getType()->isIntegerTy() || of(Condition).isDefined())
      return spoiltBy(Choice, Chosen, drop_end(Choice.operands(), 2));
    const Shadow Either =
        B.settled(rules::ofEither(shadowed(X), shadowed(Y)).V, usedOrigin(Choice, Condition));
    Value *IsOpen = of(Condition).Bits;
    return {B.CreateSelect(IsOpen, Either.Bits, Chosen.Bits),
            B.CreateSelect(IsOpen, Either.From, Chosen.From)};
  }

  Shadow ofComparison(ICmpInst &Compare) {
    rules::Shadowed<Word> X = shadowed(Compare.getOperand(0)), Y = shadowed(Compare.getOperand(1));
    const unsigned Width = X.Bits.V->getType()->getIntegerBitWidth();
    const Word Zero = word(B.getIntN(Width, 0));
    if (ICmpInst::isGT(Compare.getPredicate()) || ICmpInst::isLE(Compare.getPredicate()))
      std::swap(X, Y);
    const Word IsOpen =
        Compare.isEquality()
            ? rules::ofEquality(X, Y, Zero)
            : rules::ofLess(X, Y,
                            Compare.isSigned() ? word(B.getInt(APInt::getSignMask(Width))) : Zero);
    return B.settled(IsOpen.V, usedOrigins(Compare, Compare.operands()));
  }

  std::optional<Shadow> ofIntegers(Instruction &I) {
    auto X = [&] { return shadowed(I.getOperand(0)); };
    auto Y = [&] { return shadowed(I.getOperand(1)); };
    switch (I.getOpcode()) {
    case Instruction::And:
      return B.settled(rules::ofAnd(X(), Y()).V, movedOrigins(I, I.operands()));
    case Instruction::Or:
      return B.settled(rules::ofOr(X(), Y()).V, movedOrigins(I, I.operands()));
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Xor:
      return Shadow{rules::ofSum(X(), Y()).V, usedOrigins(I, I.operands())};
    case Instruction::Mul:
      if (spreadsByte(I))
        return ofMove(I, 1);
      return B.settled(rules::ofProduct(X(), Y(), word(Constant::getNullValue(I.getType()))).V,
                       usedOrigins(I, I.operands()));
    case Instruction::ICmp:
      return ofComparison(cast<ICmpInst>(I));
    default:
      return std::nullopt;
    }
  }

  /// How many of its first operands have their bits moved to the result, if that is all it does.
  static unsigned movedOperandsOf(const Instruction &I) {
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    const Intrinsic::ID Id = Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
    if (I.isShift() || isa<ExtractValueInst, ExtractElementInst, FreezeInst>(I) ||
        Id == Intrinsic::bswap || Id == Intrinsic::bitreverse)
      return 1;
    const bool Joins = isa<InsertValueInst, InsertElementInst, ShuffleVectorInst>(I) ||
                       Id == Intrinsic::fshl || Id == Intrinsic::fshr;
    return Joins ? 2 : 0;
  }

  Shadow ofPure(Instruction &I) {
    if (const unsigned Count = movedOperandsOf(I))
      return ofMove(I, Count);
    if (isa<TruncInst, ZExtInst, SExtInst, BitCastInst, PtrToIntInst, IntToPtrInst>(I))
      return ofCast(cast<CastInst>(I));
    if (auto *Choice = dyn_cast<SelectInst>(&I);
        Choice && !Choice->getCondition()->getType()->isVectorTy())
      return ofSelect(*Choice);
    if (std::optional<Shadow> Exact = I.getType()->isIntegerTy() ? ofIntegers(I) : std::nullopt)
      return *Exact;
    return B.wholly(I.getType(), usedOrigins(I, I.operands()));
  }

  // Lanes may meet from different places, so each shuffle and vote is followed by as many more.

  Shadow ofShuffle(CallInst &Call) {
    constexpr uint32_t IsThere = 1 << 16;
    Value *Mask = Call.getOperand(0), *Source = Call.getOperand(2);
    const Shadow Offered = of(Call.getOperand(1));
    auto Pass = [&](Value *Own) {
      return createPrimitive(B, Primitive::Shuffle, {Mask, Own, Source});
    };
    Value *Bits = Pass(Offered.Bits);
    Value *From = Pass(B.CreateOr(B.CreateZExt(Offered.From, B.getInt32Ty()), IsThere));
    Value *IsNamed =
        B.CreateTrunc(B.CreateLShr(Mask, B.CreateAnd(Source, abi::WarpSize - 1)), B.getInt1Ty());
    Value *TookPart = B.CreateAnd(B.CreateIsNotNull(From), IsNamed);
    movedOrigins(Call, drop_end(drop_begin(Call.args())));
    return spoiltBy(Call,
                    {B.CreateSelect(TookPart, Bits, B.getInt32(UINT32_MAX)),
                     B.CreateSelect(TookPart, B.CreateTrunc(From, B.getInt16Ty()),
                                    B.newOrigin({&Call, ValueRole::Shuffle}))},
                    drop_begin(Call.args(), 2));
  }

  Shadow ofBallot(CallInst &Call) {
    Value *Own = usedOrigin(Call, Call.getOperand(1)), *IsOwn = B.CreateIsNotNull(Own);
    Value *Bits = createPrimitive(B, Primitive::Ballot,
                                  {Call.getOperand(0), B.CreateZExt(IsOwn, B.getInt32Ty())});
    return B.settled(Bits, B.CreateSelect(IsOwn, Own, B.newOrigin({&Call, ValueRole::Vote})));
  }

  /// Whether the thread's row of each band of A, or its two columns of each strip of B, are
  /// undefined.
  SmallVector<Value *> linesOf(CallInst &Call, abi::MatrixForm Form, bool IsA) {
    Use *Words = Call.arg_begin() + ProductWords + (IsA ? 0 : Form.wordsOfA());
    const unsigned Count = IsA ? Form.Bands : Form.Strips,
                   Depth = IsA ? Form.depthOfA() : Form.Depth;
    SmallVector<Value *> Lines;
    if (Form.has(IsA ? abi::MatrixForm::AIsShared : abi::MatrixForm::BIsShared)) {
      Value *Descriptor = B.CreateOr(B.CreateZExt(Words[0], B.getInt64Ty()),
                                     B.CreateShl(B.CreateZExt(Words[1], B.getInt64Ty()), 32));
      // The answer differs by lane, so the call must not seem uniform.
      Value *Varying = B.CreateTrunc(createRegisterRead(B, LaneId), B.getInt16Ty());
      Value *Bits = B.follow({&Call, IsA ? ValueRole::SharedRows : ValueRole::SharedColumns},
                             B.CreateIntToPtr(Descriptor, B.getPtrTy()),
                             {Call.getArgOperand(ProductForm), Varying}, B.getTrue())
                        .Bits;
      for (unsigned Index = 0; Index < (IsA ? Count : 2 * Count); ++Index)
        Lines.push_back(B.CreateIsNotNull(B.CreateAnd(Bits, uint64_t{1} << Index)));
      return Lines;
    }
    auto Number = [&](uint32_t N) { return word(B.getInt32(N)); };
    const Word Lane = word(createRegisterRead(B, LaneId));
    for (unsigned Index = 0; Index < Count; ++Index, Words += Depth) {
      Value *IsUndefined = B.CreateIsNotNull(movedOrigins(Call, {Words, Words + Depth}));
      const Word Lanes = word(createPrimitive(
          B, Primitive::Ballot, {Call.getOperand(0), B.CreateZExt(IsUndefined, B.getInt32Ty())}));
      if (IsA)
        Lines.push_back(rules::isInRow(Lanes, Lane, Number).V);
      for (unsigned Column = 0; !IsA && Column < 2; ++Column)
        Lines.push_back(rules::isInColumn(Lanes, Lane, Column, Number).V);
    }
    return Lines;
  }

  /// All of this comes first, so that products which follow each other can still be joined.
  void visitProduct(CallInst &Call) {
    const auto Form = std::bit_cast<abi::MatrixForm>(
        cast<ConstantInt>(Call.getArgOperand(ProductForm))->getZExtValue());
    if (Form.has(abi::MatrixForm::InQuadPairs))
      return;
    B.placeBefore(Call);
    const SmallVector<Value *> Rows = linesOf(Call, Form, true),
                               Columns = linesOf(Call, Form, false);
    Value *Own = B.newOrigin({&Call, ValueRole::Product});
    Use *OfC = Call.arg_begin() + ProductWords + Form.factorCount();
    Value *AddsC = Form.has(abi::MatrixForm::BIsShared) ? B.CreateIsNotNull(OfC[-1]) : B.getTrue();
    for (User *Result : Call.users()) {
      const unsigned Index = cast<ConstantInt>(Result->getOperand(1))->getZExtValue();
      const rules::Sources From = rules::sourcesOf(Form, Index);
      Value *Bits = B.getInt32(0), *Origin = B.getInt16(0);
      if (From.HasWordOfC) {
        Bits = B.CreateSelect(AddsC, of(OfC[Index]).Bits, Bits);
        Origin = B.CreateSelect(AddsC, usedOrigin(Call, OfC[Index]), Origin);
      }
      for (auto [Half, Column] : enumerate(From.Columns)) {
        Value *IsSpoilt = B.CreateOr(Rows[From.Band], Columns[Column]);
        Bits = B.CreateSelect(IsSpoilt, B.CreateOr(Bits, uint64_t{UINT16_MAX} << 16 * Half), Bits);
        if (Half == 0 || Column != From.Columns[0])
          Origin = B.CreateSelect(IsSpoilt, Own, Origin);
      }
      Shadows[Result] = {Bits, Origin};
    }
  }

  void require(Instruction &I, Value *V, ValueRole How) {
    const Shadow Own = of(V);
    if (Own.isDefined() || !Required.insert({I.getParent(), Own.From}).second)
      return;
    B.placeBefore(I);
    B.follow({&I, How}, nullptr, {B.getInt32(0), Own.From}, B.CreateIsNotNull(Own.From));
  }

  void visitStore(StoreInst &Store, const Access &A) {
    const Value *Stored = Store.getValueOperand();
    while (isa<CastInst>(Stored))
      Stored = cast<CastInst>(Stored)->getOperand(0);
    // The variable has stayed in memory, so its marks have no further use.
    if (primitiveCalledBy(*Stored) == Primitive::Unset && isa_and_nonnull<AllocaInst>(A.Object))
      Replaced.emplace_back(&Store, nullptr);
    else
      Memory->write(A, of(Store.getValueOperand()), isStructCopy(Store));
  }

  void visitAccess(Instruction &I, const Access &A) {
    require(I, A.Address, ValueRole::Address);
    if (auto *Store = dyn_cast<StoreInst>(&I))
      return visitStore(*Store, A);
    if (isa<LoadInst>(I)) {
      if (Doubtful.contains(&I) && !I.use_empty()) {
        Shadows[&I] = Memory->read(A);
        Variables[&I] = Memory->variableOf(A);
      }
      return;
    }
    const Shadow Operand = of(I.getOperand(I.getNumOperands() - 1));
    if (const auto *Update = dyn_cast<AtomicRMWInst>(&I);
        Update && is_contained({AtomicRMWInst::Xchg, AtomicRMWInst::And}, Update->getOperation()))
      return Memory->write(A, Operand, /*MayBePadding=*/true);
    Value *From = Memory->update(A, Operand).From;
    if (Doubtful.contains(&I))
      Shadows[&I] = B.wholly(I.getType(), From);
  }

  void visitCall(CallInst &Call) {
    if (Function *Callee = Callees.lookup(Call.getCalledFunction())) {
      SmallVector<Value *> Arguments(Call.args());
      for (Value *Argument : Call.args())
        Arguments.append({of(Argument).Bits, of(Argument).From});
      B.placeBefore(Call);
      CallInst *Made = B.CreateCall(Callee, Arguments);
      Made->setCallingConv(Callee->getCallingConv());
      const bool Returns = !Call.getType()->isVoidTy();
      if (Returns)
        Shadows[&Call] = {B.CreateExtractValue(Made, 1), B.CreateExtractValue(Made, 2)};
      Replaced.emplace_back(&Call, Returns ? B.CreateExtractValue(Made, 0) : nullptr);
    } else if (const std::optional<Primitive> Kind = primitiveCalledBy(Call)) {
      visitPrimitive(Call, *Kind);
    } else if (!isa<IntrinsicInst>(Call) || isa<VAStartInst, VACopyInst>(Call)) {
      for (Value *Argument : Call.args())
        if (Argument->getType()->isPointerTy())
          Memory->lend(Call, Argument);
    }
  }

  void visitPrimitive(CallInst &Call, Primitive Kind) {
    if (Kind == Primitive::Unset) {
      const StringRef Name = nameOfVariable(Call);
      Constant *From =
          B.newOrigin({.Place = nullptr, .Role = ValueRole::Variable, .Name = Name}, OnlyMoved);
      Shadows[&Call] = {B.getInt64(UINT64_MAX), From};
      Variables[&Call] = {From, Name};
      Replaced.emplace_back(&Call, B.getInt64(0));
    } else if (Kind == Primitive::Shuffle || Kind == Primitive::Ballot) {
      B.placeAfter(Call);
      const Shadow Result = Kind == Primitive::Shuffle ? ofShuffle(Call) : ofBallot(Call);
      Shadows[&Call] = Result;
    } else if (Kind == Primitive::Product) {
      visitProduct(Call);
    } else if (isBarrier(Kind)) {
      for (Value *Argument : Call.args())
        require(Call, Argument, ValueRole::Branch);
    }
  }

  void visitReturn(ReturnInst &Return) {
    Value *Result = Return.getReturnValue(), *All = PoisonValue::get(F.getReturnType());
    B.placeBefore(Return);
    for (auto [Index, Part] : enumerate(std::array{Result, of(Result).Bits, of(Result).From}))
      All = B.CreateInsertValue(All, Part, Index);
    Return.setOperand(0, All);
  }

  void visit(Instruction &I) {
    if (std::optional<Access> Found = Access::of(I)) {
      visitAccess(I, *Found);
    } else if (isa<BranchInst, SwitchInst>(I)) {
      if (I.getNumSuccessors() > 1)
        require(I, I.getOperand(0), ValueRole::Branch);
    } else if (isa<ReturnInst>(I)) {
      if (TakesShadows && I.getNumOperands() != 0)
        visitReturn(cast<ReturnInst>(I));
    } else if (!isPure(I)) {
      if (auto *Call = dyn_cast<CallInst>(&I))
        visitCall(*Call);
    } else if (Doubtful.contains(&I)) {
      B.placeAfter(I);
      const Shadow Result = isa<PHINode>(I) ? startPhi(cast<PHINode>(I)) : ofPure(I);
      Shadows[&I] = Result;
    }
  }

  Shadow startPhi(PHINode &Phi) {
    for (Value *Incoming : Phi.incoming_values())
      if (const Variable Held = Variables.lookup(Incoming); Held.From)
        Variables.try_emplace(&Phi, Held);
    B.placeBefore(Phi);
    return {B.CreatePHI(B.shadowTypeOf(Phi.getType()), Phi.getNumIncomingValues()),
            B.CreatePHI(B.getInt16Ty(), Phi.getNumIncomingValues())};
  }

  Function &F;
  const Successors &Callees;
  const bool TakesShadows;
  ShadowBuilder B;
  std::optional<ShadowMemory> Memory;
  SmallVector<Instruction *> Original;
  DenseSet<const Value *> Doubtful; ///< All that may be undefined.
  DenseMap<const Value *, Shadow> Shadows;
  /// A variable whose unset bits a value may hold just as they were.
  DenseMap<const Value *, Variable> Variables;
  DenseSet<std::pair<const BasicBlock *, const Value *>> Required;
  SmallVector<std::pair<Instruction *, Value *>> Replaced;
};

/// Moves Old's body into a function that also takes and returns shadows.
Function *addShadowParameters(Function &Old, ValueSites &Sites) {
  ShadowBuilder B(Old, Sites);
  SmallVector<Type *> Parameters(Old.getFunctionType()->params());
  for (Type *Each : Old.getFunctionType()->params())
    Parameters.append({B.shadowTypeOf(Each), B.getInt16Ty()});
  Type *Result = Old.getReturnType();
  if (!Result->isVoidTy())
    Result = StructType::get(Result, B.shadowTypeOf(Result), B.getInt16Ty());
  Function *New = Function::Create(FunctionType::get(Result, Parameters, false), Old.getLinkage(),
                                   "", Old.getParent());
  New->takeName(&Old);
  New->addFnAttrs(AttrBuilder(Old.getContext(), Old.getAttributes().getFnAttrs()));
  New->setSubprogram(Old.getSubprogram());
  Old.setSubprogram(nullptr);
  copyDebugFormat(*New, Old);
  New->splice(New->end(), &Old);
  for (auto [From, To] : zip_first(Old.args(), New->args()))
    From.replaceAllUsesWith(&To);
  return New;
}

} // namespace

void followUndefinedValues(KernelCopy &Kernel) {
  ValueSites Sites(Kernel);
  Successors Callees;
  SmallVector<Function *> Emptied;
  for (Function *F : Kernel.functions()) {
    removeUnreachableBlocks(*F);
    exposeOffsets(*F);
  }
  for (Function *F : SmallVector<Function *>(Kernel.callees()))
    if (!F->isVarArg()) {
      Kernel.replace(*F, *(Callees[F] = addShadowParameters(*F, Sites)));
      Emptied.push_back(F);
    }
  for (Function *F : Kernel.functions())
    Follower(Kernel, *F, Sites, Callees, F != &Kernel.body() && !F->isVarArg()).run();
  for (Function *F : Emptied)
    F->eraseFromParent();
  Sites.finish();
}

} // namespace waste
