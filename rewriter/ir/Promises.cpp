#include "rewriter/ir/Promises.h"

#include "rewriter/ir/DeviceModule.h"
#include "rewriter/ir/Primitives.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <map>

using namespace llvm;

namespace waste {
namespace {

using abi::Promise;

constexpr StringLiteral RestrictedMark = "waste.restricted", PromiseMark = "waste.promise";
/// On each function of a kernel that has promises.
constexpr StringLiteral PromisesAttribute = "waste.promises";

/// The accesses through a pointer and through those made from it.
struct Accesses {
  explicit Accesses(Value &Base) {
    SmallSetVector<Value *, 16> Pointers;
    Pointers.insert(&Base);
    for (size_t Next = 0; Next < Pointers.size(); ++Next)
      for (Use &U : Pointers[Next]->uses()) {
        auto *User = cast<Instruction>(U.getUser());
        if (isa<GetElementPtrInst, PHINode, SelectInst>(User))
          Pointers.insert(User);
        else if (isa<LoadInst>(User) || (isa<MemTransferInst>(User) && U.getOperandNo() == 1))
          Reads.push_back(&U);
        else if (!isa<ICmpInst>(User))
          Others.push_back(&U);
      }
  }

  SmallVector<Use *> Reads, Others;
};

Instruction &userOf(const Use *U) { return *cast<Instruction>(U->getUser()); }

bool isPlain(const Use *Read) { return !userOf(Read).isVolatile() && !userOf(Read).isAtomic(); }

/// Gives values that are computed alike the same number.
class Numbering {
public:
  const Value *of(const Value *V) {
    if (!isComputed(V))
      return V;
    if (const Value *Known = Numbers.lookup(V))
      return Known;
    const auto *I = cast<Instruction>(V);
    std::vector<const void *> Operands{I->getType()};
    for (const Value *Operand : I->operands())
      Operands.push_back(of(Operand));
    const Value *First = Firsts.try_emplace({I->getOpcode(), std::move(Operands)}, V).first->second;
    return Numbers[V] = First;
  }

  static bool isComputed(const Value *V) {
    const auto *Call = dyn_cast<CallInst>(V);
    return isa<GetElementPtrInst, CastInst, BinaryOperator>(V) ||
           (Call && Call->doesNotAccessMemory());
  }

private:
  DenseMap<const Value *, const Value *> Numbers;
  std::map<std::pair<unsigned, std::vector<const void *>>, const Value *> Firsts;
};

bool isFixedIn(const Loop &L, const Value *V, unsigned Depth = 8) {
  return L.isLoopInvariant(V) || (Depth != 0 && Numbering::isComputed(V) &&
                                  all_of(cast<User>(V)->operand_values(), [&](const Value *Part) {
                                    return isFixedIn(L, Part, Depth - 1);
                                  }));
}

bool synchronizes(const Instruction &I) {
  const std::optional<Primitive> Kind = primitiveCalledBy(I);
  return isa<FenceInst>(I) || (Kind && isMeeting(*Kind));
}

/// With no writes through it, all reads go through the read-only cache. Otherwise the compiler may
/// leave out a read of what the thread has already read or written, before a barrier or the like.
void followRestricted(Instruction &Parameter) {
  const Accesses Found(Parameter);
  const DominatorTree Dominators(*Parameter.getFunction());
  const LoopInfo Loops(Dominators);
  Numbering Addresses;
  DenseMap<const Value *, SmallVector<Instruction *, 2>> ByAddress;
  for (const Use *Each : concat<Use *const>(Found.Reads, Found.Others))
    if (isa<LoadInst, StoreInst, MemTransferInst>(Each->getUser()))
      ByAddress[Addresses.of(*Each)].push_back(&userOf(Each));

  SmallVector<const Instruction *> Barriers;
  for (const Instruction &I : instructions(*Parameter.getFunction()))
    if (synchronizes(I))
      Barriers.push_back(&I);

  for (const Use *Each : make_filter_range(Found.Reads, isPlain)) {
    Instruction &Read = userOf(Each);
    SmallVector<const Value *> Bases;
    getUnderlyingObjects(*Each, Bases, nullptr, 0);
    if (Bases.size() != 1 || promiseOf(Read, abi::Event::Read) == Promise::ReadOnly)
      continue;
    if (Found.Others.empty()) {
      setPromise(Read, Promise::ReadOnly);
      continue;
    }
    const Loop *L = Loops.getLoopFor(Read.getParent());
    while (L && none_of(Barriers, [&](const Instruction *At) { return L->contains(At); }))
      L = L->getParentLoop();
    if (L && isFixedIn(*L, *Each))
      setPromise(Read, Promise::Unshared);
    for (Instruction *Earlier : ByAddress[Addresses.of(*Each)])
      if (Dominators.dominates(Earlier, &Read) && any_of(Barriers, [&](const Instruction *At) {
            return Dominators.dominates(Earlier, At) && Dominators.dominates(At, &Read);
          })) {
        setPromise(Read, Promise::Unshared);
        if (!Earlier->hasMetadata(PromiseMark))
          setPromise(*Earlier, Promise::Remembered);
        break;
      }
  }
}

} // namespace

void markRestrictedParameters(Module &M) {
  for (Function &Entry : M) {
    if (Entry.isDeclaration() || !kernelInfo(Entry))
      continue;
    for (Instruction &I : Entry.getEntryBlock())
      if (auto *Call = dyn_cast<CallInst>(&I); Call && !isa<IntrinsicInst>(Call))
        for (auto [Index, Argument] : enumerate(Call->args()))
          if (isa<LoadInst>(Argument) && Call->paramHasAttr(Index, Attribute::NoAlias))
            cast<LoadInst>(Argument)->setMetadata(RestrictedMark, MDNode::get(M.getContext(), {}));
  }
}

/// A mark on the load itself would be lost as a struct's copy is taken apart.
void markReadOnlyLoads(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration() || !F.getName().contains("5__ldgI") || F.arg_empty())
      continue;
    Argument *Address = F.getArg(F.arg_size() - 1);
    SmallVector<Use *> Uses(make_pointer_range(Address->uses()));
    IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value *Marked = B.CreateLaunderInvariantGroup(Address);
    cast<Instruction>(Marked)->setMetadata(PromiseMark, MDNode::get(M.getContext(), {}));
    for (Use *U : Uses)
      U->set(Marked);
  }
}

void findPromises(Module &M) {
  bool HasAny = false;
  for (Function &F : M) {
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (I.isLaunderOrStripInvariantGroup() && I.hasMetadata(PromiseMark)) {
        for (const Use *Read : Accesses(I).Reads)
          setPromise(userOf(Read), Promise::ReadOnly);
        I.replaceAllUsesWith(I.getOperand(0));
        I.eraseFromParent();
      }
    for (Instruction &I : instructions(F)) {
      if (isa<LoadInst>(I) && I.hasMetadata(RestrictedMark))
        followRestricted(I);
      HasAny = HasAny || I.hasMetadata(PromiseMark);
    }
  }
  for (Function &F : M)
    if (HasAny && !F.isDeclaration())
      F.addFnAttr(PromisesAttribute);
}

void setPromise(Instruction &Read, Promise Made) {
  Constant *Number = ConstantInt::get(Type::getInt8Ty(Read.getContext()), uint8_t(Made));
  Read.setMetadata(PromiseMark, MDNode::get(Read.getContext(), ConstantAsMetadata::get(Number)));
}

Promise promiseOf(const Instruction &I, abi::Event Raised) {
  if (Raised > abi::Event::Update)
    return Promise::None;
  const MDNode *Mark = I.getMetadata(PromiseMark);
  const Promise Made =
      Mark
          ? static_cast<Promise>(mdconst::extract<ConstantInt>(Mark->getOperand(0))->getZExtValue())
          : Promise::None;
  if (Raised == abi::Event::Read || Made == Promise::Remembered)
    return Made;
  return I.getFunction()->hasFnAttribute(PromisesAttribute) ? Promise::MayBreak : Promise::None;
}

} // namespace waste
