// Joins matrix products, and keeps their sums in memory. Products.h shows the two forms.
//
// A GPU's kernel makes a warp's tile from many small products, each of one fragment of A with one
// of B. Those that follow each other in a block, and need nothing of each other, are joined into
// one, which unpacks each fragment once and has enough sums to keep the CPU busy:
//
//   a0 b0   a0 b1   a1 b0   a1 b1       =>       (a0 a1) (b0 b1)
//
// Sums outnumber the CPU's registers, so to pass them as values would copy each twice a product. So
// a product whose C is another's D, perhaps by way of phis, gets the same *slots* of the array. A
// word of D, and a phi that takes one, is then *kept* in its slot if nothing else is put there
// while it is live. It is read from there at each use, and the next product needs no copy. One that
// is not kept is read once, where it is defined. So how slots are shared decides only speed.
#include "rewriter/lower/Products.h"

#include "rewriter/ir/Primitives.h"
#include "rewriter/lower/KernelCopy.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace waste {
namespace {

using abi::MatrixForm;

Value *withoutCasts(Value *V) {
  while (auto *Cast = dyn_cast<BitCastInst>(V))
    V = Cast->getOperand(0);
  return V;
}

unsigned wordOf(const Value &Result) {
  return cast<ConstantInt>(cast<CallInst>(Result).getArgOperand(1))->getZExtValue();
}

/// Null unless V is a word of some product's D.
CallInst *productOf(Value *V) {
  return primitiveCalledBy(*V) == Primitive::ProductWord
             ? cast<CallInst>(cast<CallInst>(V)->getArgOperand(0))
             : nullptr;
}

struct Product {
  explicit Product(CallInst &Call)
      : Call(&Call), Form(std::bit_cast<MatrixForm>(
                         cast<ConstantInt>(Call.getArgOperand(ProductForm))->getZExtValue())) {}

  MutableArrayRef<Use> words(unsigned First, unsigned Count) const {
    return {Call->arg_begin() + ProductWords + First, Count};
  }
  MutableArrayRef<Use> ofA() const { return words(0, Form.wordsOfA()); }
  MutableArrayRef<Use> ofB() const { return words(Form.wordsOfA(), Form.wordsOfB()); }
  MutableArrayRef<Use> ofC() const { return words(Form.factorCount(), Form.wordsOfC()); }
  unsigned slotCount() const { return Form.squares() * Form.roomInSquare(); }

  CallInst *Call;
  MatrixForm Form;
  unsigned FirstSlot = 0;
  Instruction *Place = nullptr; ///< It is made just before this.
};

/// Products with the same A are a row, and those with the same B a column.
using Grid = SmallVector<SmallVector<Product *>>;

bool isLarger(size_t Bands, size_t Strips) {
  return Bands > abi::MaxBands || Strips > abi::MaxStrips || Bands * Strips > abi::MaxSquares;
}

/// The products of a batch have one form, and differ in A or in B.
SmallVector<Grid> joinIntoGrids(ArrayRef<Product *> Batch) {
  using Fragment = SmallVector<Value *>;
  using Row = SmallVector<std::pair<unsigned, Product *>>;
  MapVector<Fragment, Row, std::map<Fragment, unsigned>> Rows;
  std::map<Fragment, unsigned> Columns;
  for (Product *Each : Batch)
    Rows[Fragment(Each->ofA())].emplace_back(
        Columns.try_emplace(Fragment(Each->ofB()), Columns.size()).first->second, Each);

  const MatrixForm Form = Batch.front()->Form;
  SmallVector<Grid> Grids;
  std::map<SmallVector<unsigned>, size_t> GridWithColumns;
  for (auto &[A, Whole] : Rows) {
    sort(Whole);
    size_t Width = Whole.size();
    while (Width > 1 && isLarger(Form.Bands, Width * Form.Strips))
      Width = divideCeil(Width, 2);
    for (size_t First = 0; First < Whole.size(); First += Width) {
      const auto Part = ArrayRef(Whole).drop_front(First).take_front(Width);
      auto [Found, IsNew] =
          GridWithColumns.try_emplace(SmallVector<unsigned>(make_first_range(Part)));
      if (IsNew ||
          isLarger((Grids[Found->second].size() + 1) * Form.Bands, Part.size() * Form.Strips)) {
        Found->second = Grids.size();
        Grids.emplace_back();
      }
      Grids[Found->second].emplace_back(make_second_range(Part));
    }
  }
  return Grids;
}

class Placer {
public:
  Placer(KernelCopy &Kernel, Function &F) : Kernel(Kernel), F(F), B(F.getContext()) {}

  void run() {
    for (Instruction &I : instructions(F))
      if (primitiveCalledBy(I) == Primitive::Product) {
        Numbers[&I] = Products.size();
        Products.emplace_back(cast<CallInst>(I));
      }
    if (Products.empty())
      return;
    shareSlots();
    for (BasicBlock &Block : F)
      findBatches(Block);
    findResidents();
    for (auto &[Resident, Slot] : Slots)
      if (isKept(*Resident, Slot))
        Kept.insert(Resident);

    readKeptValuesAtUses();
    for (ArrayRef<Product *> Batch : Batches)
      emit(Batch);
    for (auto &[Resident, Slot] : Slots)
      if (auto *Phi = dyn_cast<PHINode>(Resident))
        fillOnEdges(*Phi, Slot);
    eraseValues();
  }

private:
  /// Follows the first word of C back.
  void shareSlots() {
    IntEqClasses Chains(Products.size());
    for (auto [Number, Each] : enumerate(Products)) {
      SmallSetVector<Value *, 8> Sources;
      Sources.insert(withoutCasts(Each.ofC().front()));
      for (size_t Next = 0; Next < Sources.size(); ++Next)
        if (auto *Phi = dyn_cast<PHINode>(Sources[Next]))
          for (Value *Incoming : Phi->incoming_values())
            Sources.insert(withoutCasts(Incoming));
        else if (CallInst *Call = productOf(Sources[Next]);
                 Call && Products[Numbers[Call]].slotCount() == Each.slotCount())
          Chains.join(Number, Numbers[Call]);
    }
    unsigned Count = 0;
    for (auto [Number, Each] : enumerate(Products)) {
      const unsigned Leader = Chains.findLeader(Number);
      Each.FirstSlot = Leader == Number ? std::exchange(Count, Count + Each.slotCount())
                                        : Products[Leader].FirstSlot;
    }
    B.SetInsertPoint(&F.getEntryBlock(), F.getEntryBlock().begin());
    Sums = B.CreateAlloca(ArrayType::get(B.getInt32Ty(), Count), nullptr, "sums");
  }

  /// A batch is made where its last product was.
  void findBatches(BasicBlock &Block) {
    SmallVector<Product *> Open;
    SmallPtrSet<Value *, 32> Pending;
    DenseSet<unsigned> Taken;
    auto Close = [&] {
      for (Product *Each : Open)
        Each->Place = Open.back()->Call;
      if (!Open.empty())
        Batches.push_back(std::exchange(Open, {}));
      Pending.clear();
      Taken.clear();
    };
    for (Instruction &I : Block) {
      if (any_of(I.operands(), [&](Value *Operand) { return Pending.contains(Operand); })) {
        if (productOf(&I) || isa<BitCastInst>(I))
          Pending.insert(&I);
        else
          Close();
      }
      auto Found = Numbers.find(&I);
      if (Found == Numbers.end())
        continue;
      Product &Next = Products[Found->second];
      if (!Open.empty() && (I.getOperand(ProductForm) != Open[0]->Call->getOperand(ProductForm) ||
                            Taken.contains(Next.FirstSlot)))
        Close();
      Open.push_back(&Next);
      Pending.insert(&I);
      Taken.insert(Next.FirstSlot);
      if (Next.Form.Traits & (MatrixForm::IsSparse | MatrixForm::BIsShared |
                              MatrixForm::InQuadPairs | MatrixForm::IsScaled))
        Close();
    }
    Close();
  }

  void findResidents() {
    for (Product &Each : Products) {
      for (unsigned Slot = 0; Slot < Each.slotCount(); ++Slot)
        Writes[{Each.Place->getParent(), Each.FirstSlot + Slot}].push_back(Each.Place);
      for (User *Word : Each.Call->users())
        Slots[cast<Instruction>(Word)] =
            Each.FirstSlot + Each.Form.placeOf(Each.Form.D, wordOf(*Word));
    }
    for (size_t Next = 0; Next < Slots.size(); ++Next) {
      const auto [Resident, Slot] = Slots.begin()[Next];
      for (Use *U : usesOf(*Resident)) {
        auto *Phi = dyn_cast<PHINode>(U->getUser());
        if (!Phi || Slots.contains(Phi))
          continue;
        SmallVector<Instruction *, 1> &InBlock = Writes[{Phi->getParent(), Slot}];
        if (InBlock.empty() || !isa<PHINode>(InBlock.front())) {
          InBlock.insert(InBlock.begin(), Phi);
          Slots[Phi] = Slot;
        }
      }
    }
  }

  /// Those through casts too.
  static SmallVector<Use *> usesOf(Instruction &Resident) {
    SmallVector<Use *> Uses;
    for (SmallVector<Value *> Aliases{&Resident}; !Aliases.empty();)
      for (Use &U : Aliases.pop_back_val()->uses())
        if (isa<BitCastInst>(U.getUser()))
          Aliases.push_back(U.getUser());
        else
          Uses.push_back(&U);
    return Uses;
  }

  Instruction *placeOf(Instruction &Resident) {
    CallInst *Call = productOf(&Resident);
    return Call ? Products[Numbers[Call]].Place : &Resident;
  }

  Instruction *placeOf(const Use &U) {
    auto *User = cast<Instruction>(U.getUser());
    if (auto *Phi = dyn_cast<PHINode>(User))
      return Phi->getIncomingBlock(U)->getTerminator();
    auto Found = Numbers.find(User);
    return Found == Numbers.end() ? User : Products[Found->second].Place;
  }

  /// Whether, on every way back from a use, the first write of the slot is the resident's own.
  bool isKept(Instruction &Resident, unsigned Slot) {
    SmallSetVector<Instruction *, 8> Points;
    for (Use *U : usesOf(Resident))
      Points.insert(placeOf(*U));
    for (size_t Next = 0; Next < Points.size(); ++Next) {
      Instruction *Point = Points[Next];
      auto Found = Writes.find({Point->getParent(), Slot});
      ArrayRef<Instruction *> Before;
      if (Found != Writes.end())
        Before = {Found->second.begin(), partition_point(Found->second, [&](Instruction *Write) {
                    return Write != Point && Write->comesBefore(Point);
                  })};
      if (Before.empty())
        for (BasicBlock *From : predecessors(Point->getParent()))
          Points.insert(From->getTerminator());
      else if (Before.back() != placeOf(Resident))
        return false;
    }
    return true;
  }

  Value *addressOf(unsigned Slot) {
    return B.CreateConstGEP1_64(B.getInt8Ty(), Sums, Slot * sizeof(uint32_t));
  }
  Value *read(unsigned Slot, Type *As) {
    return B.CreateBitCast(B.CreateLoad(B.getInt32Ty(), addressOf(Slot)), As);
  }

  bool isInPlace(Value *Word, unsigned Slot) {
    auto *Resident = dyn_cast<Instruction>(withoutCasts(Word));
    return isa<UndefValue>(Word) || (Kept.contains(Resident) && Slots[Resident] == Slot);
  }

  /// The slot that this use would write its value to.
  std::optional<unsigned> targetOf(const Use &U) {
    auto *User = cast<Instruction>(U.getUser());
    if (isa<PHINode>(User) && Slots.contains(User))
      return Slots[User];
    auto Found = Numbers.find(User);
    if (Found == Numbers.end() || &U < Products[Found->second].ofC().begin())
      return std::nullopt;
    const Product &Taker = Products[Found->second];
    return Taker.FirstSlot + Taker.Form.placeOf(Taker.Form.C, &U - Taker.ofC().begin());
  }

  /// These reads come before the writes at the same place.
  void readKeptValuesAtUses() {
    DenseMap<std::tuple<Instruction *, Instruction *, Type *>, Value *> Reads;
    for (Instruction *Resident : Kept)
      for (Use *U : usesOf(*Resident)) {
        if (targetOf(*U) == Slots[Resident])
          continue;
        Value *&Read = Reads[{Resident, placeOf(*U), U->get()->getType()}];
        B.SetInsertPoint(placeOf(*U));
        if (!Read)
          Read = read(Slots[Resident], U->get()->getType());
        U->set(Read);
      }
  }

  void emit(ArrayRef<Product *> Batch) {
    B.SetInsertPoint(Batch.front()->Place);
    for (const Product *Each : Batch)
      for (const Use &Word : Each->ofC())
        if (const unsigned Slot = targetOf(Word).value_or(0); !isInPlace(Word, Slot))
          B.CreateStore(Word, addressOf(Slot));
    for (const Grid &Joined : joinIntoGrids(Batch))
      emit(Joined);
  }

  void emit(const Grid &Joined) {
    const Product &First = *Joined[0][0];
    const MatrixForm Part = First.Form;
    MatrixForm Whole = Part;
    Whole.Bands *= Joined.size();
    Whole.Strips *= Joined[0].size();
    SmallVector<uint32_t> Starts;
    for (unsigned Strip = 0; Strip < Whole.Strips; ++Strip)
      for (unsigned Band = 0; Band < Whole.Bands; ++Band)
        Starts.push_back(Joined[Band / Part.Bands][Strip / Part.Strips]->FirstSlot +
                         (Strip % Part.Strips * Part.Bands + Band % Part.Bands) *
                             Part.roomInSquare());
    RecordBuilder &Records = Kernel.program().Records;
    Constant *Record = Records.data(Records.record<abi::Product>(
        Kernel.site(*First.Call), Records.data(ConstantDataArray::get(F.getContext(), Starts)),
        std::bit_cast<uint64_t>(Whole)));

    SmallVector<Value *> Operands{First.Call->getOperand(0), First.Call->getOperand(1), Record,
                                  Sums};
    for (ArrayRef<Product *> Row : Joined)
      append_range(Operands, Row[0]->ofA());
    for (const Product *Column : Joined[0])
      append_range(Operands, Column->ofB());
    const unsigned Used = Part.wordsOfA() + Part.wordsOfB();
    append_range(Operands, First.words(Used, Part.factorCount() - Used));
    createPrimitive(B, Primitive::PlacedProduct, Operands);
  }

  void fillOnEdges(PHINode &Phi, unsigned Slot) {
    for (BasicBlock *From : SmallSetVector<BasicBlock *, 4>(Phi.block_begin(), Phi.block_end())) {
      Value *Incoming = Phi.getIncomingValueForBlock(From);
      if (isInPlace(Incoming, Slot))
        continue;
      if (!From->getUniqueSuccessor())
        From = SplitBlockPredecessors(Phi.getParent(), From, ".sums");
      B.SetInsertPoint(From->getTerminator());
      B.CreateStore(Incoming, addressOf(Slot));
    }
  }

  void eraseValues() {
    for (auto &[Resident, Slot] : Slots) {
      Instruction *Place = placeOf(*Resident);
      B.SetInsertPoint(Place->getParent(), isa<PHINode>(Place)
                                               ? Place->getParent()->getFirstInsertionPt()
                                               : Place->getIterator());
      B.SetCurrentDebugLocation(Resident->getDebugLoc());
      if (!Kept.contains(Resident)) {
        Value *Read = read(Slot, Resident->getType());
        for (Use *U : usesOf(*Resident))
          U->set(B.CreateBitCast(Read, U->get()->getType()));
      }
      Resident->replaceAllUsesWith(PoisonValue::get(Resident->getType()));
    }
    for (Instruction *Resident : make_first_range(Slots))
      Resident->eraseFromParent();
    for (const Product &Each : Products)
      Each.Call->eraseFromParent();
  }

  KernelCopy &Kernel;
  Function &F;
  IRBuilder<> B;
  AllocaInst *Sums = nullptr;
  std::vector<Product> Products;
  DenseMap<const Value *, unsigned> Numbers; ///< Of their calls.
  std::vector<SmallVector<Product *>> Batches;
  /// The *residents*: the values that are put in a slot as they are defined.
  MapVector<Instruction *, unsigned> Slots;
  SetVector<Instruction *> Kept;
  /// Where a block writes a slot, in order.
  DenseMap<std::pair<const BasicBlock *, unsigned>, SmallVector<Instruction *, 1>> Writes;
};

} // namespace

void placeProducts(KernelCopy &Kernel) {
  for (Function *F : Kernel.functions())
    Placer(Kernel, *F).run();
}

} // namespace waste
