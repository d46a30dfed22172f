// The events of a warp. A call costs more than most accesses and meetings do, so a test in line
// leaves out those that the runtime has said it can do without (abi/EventABI.h).
#include "devrt/base/abi/EventABI.h"
#include "rewriter/ir/Primitives.h"
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/vectorize/WarpBuilder.h"
#include "rewriter/vectorize/WideValues.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace waste {
namespace {

class EventEmitter {
public:
  EventEmitter(WarpBuilder &B, CallInst &Call)
      : B(B), Call(Call), Site(B.Kernel.program().EventSites[primitiveIndex(Call)]),
        First(Call.getOperand(1)), Base(commonValueOf(B, Call.getOperand(3))),
        Kind(static_cast<abi::Event>(
            fieldOfSite(offsetof(abi::EventSite, Kind), sizeof(abi::EventSite::Kind)))),
        Traits(fieldOfSite(offsetof(abi::EventSite, Traits), sizeof(abi::EventSite::Traits))) {}

  void emit() {
    if (B.Kernel.program().Way.RaisesBranches)
      return raise();
    if (Kind <= abi::Event::Update &&
        (Traits & (abi::AloneInShared | abi::AloneInGlobal | abi::OwnsElement)))
      return emitLoneAccess();
    if (Kind == abi::Event::Barrier)
      return emitBarrier();
    if (Kind == abi::Event::Vote || Kind == abi::Event::Shuffle)
      return emitWarpFunction();
    raise();
  }

private:
  uint64_t fieldOfSite(size_t Offset, size_t Size) const {
    return cast<ConstantInt>(ConstantFoldLoadFromConstPtr(Site, B.getIntNTy(8 * Size),
                                                          APInt(64, Offset), Call.getDataLayout()))
        ->getZExtValue();
  }

  void raise(bool IsCold = false) {
    Value *Arrays[2];
    for (auto [Index, Array] : enumerate(Arrays)) {
      Value *Operand = Call.getOperand(Index + 1);
      Array = B.scratch(Index, wideTypeOf(Operand->getType()));
      if (!isa<UndefValue>(Operand))
        B.CreateAlignedStore(IsCold ? B.coldVectorOf(Operand) : B.vectorOf(Operand), Array,
                             Align(64));
    }
    if (Kind > abi::Event::Update) {
      WASTE_CALL(B, __wasteWarpEvent, Site, B.Warp, B.Mask, Arrays[0], Arrays[1], Base);
      return;
    }
    const Shape Address = B.Values.of(First);
    Value *RowWidth = B.getInt32(0);
    if (!Address.IsVarying)
      RowWidth = B.CreateSelect(B.CreateFreeze(B.guardOf(First)), B.getInt32(B.Values.rowWidth()),
                                RowWidth);
    WASTE_CALL(B, __wasteAccessEvent, Site, B.Warp, B.Mask, Arrays[0], Arrays[1], Base,
               B.getInt64(Address.Stride), RowWidth, Quiet);
  }

  void raiseUnless(ArrayRef<Value *> Conditions, function_ref<void()> Instead = {}) {
    emitFastOrSlow(
        B, Conditions,
        [&]() -> Value * {
          if (Instead)
            Instead();
          return nullptr;
        },
        [&]() -> Value * {
          B.emitOperation([&] { raise(/*IsCold=*/true); }, /*IsSlowPath=*/true);
          return nullptr;
        });
  }

  void emitLoneAccess() {
    Quiet = windowAddress(B, B.Block, B.Kernel.windowFor(Site, {}));
    Value *Size = loadField(B, B.getInt64Ty(), Quiet, offsetof(abi::Window, Limit));
    // Lanes that leave a known variable are the business of the access's own check.
    if (auto *Cast = dyn_cast<PtrToIntInst>(First);
        Cast && isKnownObject(*getUnderlyingObject(Cast->getOperand(0), 0)))
      return raiseUnless(B.CreateIsNotNull(Size));

    Value *Begin = loadField(B, B.getInt64Ty(), Quiet, offsetof(abi::Window, Begin));
    const Shape Address = B.Values.of(First);
    if (Address.IsVarying) {
      Value *Offsets = B.CreateSub(B.vectorOf(First), B.CreateVectorSplat(abi::WarpSize, Begin));
      return raiseUnless(B.CreateIsNull(
          B.activeBitsOf(B.CreateICmpUGE(Offsets, B.CreateVectorSplat(abi::WarpSize, Size)))));
    }
    // No two allocations are this near, so the rest of a short row is in the same one or in none.
    constexpr int64_t LeastGap = 256;
    const int64_t Reach = Address.Stride * (B.Values.rowWidth() - 1);
    SmallVector<Value *> Conditions;
    if (Address.IsGuarded)
      Conditions.push_back(B.CreateFreeze(B.guardOf(First)));
    for (unsigned Row = 0; Row < B.rowsOf(First); ++Row) {
      Value *Offset = B.CreateSub(B.CreateFreeze(B.rowOf(First, Row)), Begin);
      Conditions.push_back(B.CreateICmpULT(Offset, Size));
      if (std::abs(Reach) > LeastGap)
        Conditions.push_back(B.CreateICmpULT(B.CreateAdd(Offset, B.getInt64(Reach)), Size));
    }
    raiseUnless(Conditions);
  }

  Value *attendance() {
    return loadFixedField(B, B.getPtrTy(), B.Block, offsetof(abi::Block, Attending));
  }
  Value *warpIndex() {
    return loadFixedField(B, B.getInt32Ty(), B.Warp, offsetof(abi::Warp, Index));
  }
  Value *isAmong(size_t WarpSet) {
    Value *Warps = loadField(B, B.getInt32Ty(), attendance(), WarpSet);
    return B.CreateTrunc(B.CreateLShr(Warps, warpIndex()), B.getInt1Ty());
  }

  void emitBarrier() {
    Value *All = fieldAddress(B, attendance(), offsetof(abi::Attendance, AtBarrier));
    Value *Own = B.CreateGEP(B.getInt32Ty(), All, warpIndex());
    Value *Waiting = B.CreateLoad(B.getInt32Ty(), Own);
    if (Traits & abi::Leaves)
      return raiseUnless(B.CreateIsNull(B.CreateAnd(Waiting, B.Mask)));
    Value *Awaited = loadField(B, B.getPtrTy(), attendance(), offsetof(abi::Attendance, Awaited));
    raiseUnless(
        {B.CreateICmpEQ(Awaited, Site), B.CreateNot(isAmong(offsetof(abi::Attendance, Heeded)))},
        [&] { B.CreateStore(B.CreateOr(Waiting, B.Mask), Own); });
  }

  void emitWarpFunction() {
    if (!B.Values.of(First).isUniform())
      return raise();
    Value *Named = B.CreateTrunc(B.rowOf(First), B.getInt32Ty());
    raiseUnless({B.CreateICmpEQ(B.CreateAnd(Named, B.Mask), B.getInt32(UINT32_MAX)),
                 isAmong(offsetof(abi::Attendance, HaveJustMet))});
  }

  WarpBuilder &B;
  CallInst &Call;
  Constant *const Site;
  Value *const First, *const Base;
  const abi::Event Kind;
  const uint64_t Traits;
  Value *Quiet = ConstantPointerNull::get(B.getPtrTy());
};

} // namespace

void emitEvent(WarpBuilder &B, CallInst &Call) { EventEmitter(B, Call).emit(); }

} // namespace waste
