// The calls of the runtime about undefined values (lower/Shadows.h), for a warp. All that the usual
// case costs is one test for the whole warp.
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/lower/Shadows.h"
#include "rewriter/vectorize/WarpBuilder.h"
#include "rewriter/vectorize/WideValues.h"

using namespace llvm;

namespace waste {
namespace {

/// Adds the conditions under which the call's window holds the addresses of all lanes.
void testWindow(WarpBuilder &B, CallInst &Call, SmallVectorImpl<Value *> &Conditions) {
  if (cast<ConstantInt>(Call.getArgOperand(FollowWindow))->getZExtValue() == abi::NoWindow)
    return;
  Value *Address = Call.getArgOperand(FollowAddress);
  const Shape Form = B.Values.of(Address);
  auto Holds = [&](Value *Tested) { return emitWindowTest(B, B.Block, Call, Tested); };
  if (Form.IsVarying) {
    Conditions.push_back(B.CreateIsNull(B.activeBitsOf(B.CreateNot(Holds(B.vectorOf(Address))))));
    return;
  }
  Value *All = B.guardOf(Address);
  for (unsigned Row = 0; Row < B.rowsOf(Address); ++Row) {
    All = B.CreateAnd(Holds(B.rowOf(Address, Row)), All);
    if (const int64_t Reach = Form.Stride * (B.Values.rowWidth() - 1))
      All = B.CreateAnd(Holds(B.CreatePtrAdd(B.rowOf(Address, Row), B.getInt64(Reach))), All);
  }
  Conditions.push_back(B.CreateFreeze(All));
}

Value *callRuntime(WarpBuilder &B, CallInst &Call) {
  auto Spill = [&](FollowOperand Which, Type *Element) {
    Value *Lanes = B.coldVectorOf(Call.getArgOperand(Which));
    Type *Wide = wideTypeOf(Element);
    Value *Array = B.scratch(Which, Wide);
    B.CreateAlignedStore(Which == FollowAddress ? B.CreatePtrToInt(Lanes, Wide)
                                                : B.CreateZExt(Lanes, Wide),
                         Array, Align(64));
    return std::pair(Array, Wide);
  };
  Value *Addresses = Spill(FollowAddress, B.getInt64Ty()).first;
  const std::array Parts{Spill(FollowBits, B.getInt64Ty()), Spill(FollowOrigin, B.getInt16Ty())};
  WASTE_CALL(B, __wasteFollowLanes, Call.getArgOperand(FollowSite), B.Warp, B.Mask, Addresses,
             Parts[0].first, Parts[1].first);
  if (Call.use_empty())
    return nullptr;
  const bool IsUniform = B.Values.of(&Call).isUniform();
  Value *Result = PoisonValue::get(IsUniform ? Call.getType() : wideTypeOf(Call.getType()));
  for (auto [Index, Part] : enumerate(Parts)) {
    Value *Found = B.CreateAlignedLoad(Part.second, Part.first, Align(64));
    if (IsUniform)
      Found = B.CreateExtractElement(Found, B.firstLane(B.Mask));
    Result = B.CreateInsertValue(
        Result, B.CreateTrunc(Found, Result->getType()->getStructElementType(Index)), Index);
  }
  return Result;
}

} // namespace

void emitFollow(WarpBuilder &B, CallInst &Call) {
  Value *Needed = Call.getArgOperand(FollowCondition);
  SmallVector<Value *> Conditions{B.Values.of(Needed).isUniform()
                                      ? B.CreateNot(B.rowOf(Needed))
                                      : B.CreateIsNull(lanesWhere(B, Needed))};
  testWindow(B, Call, Conditions);
  const bool IsUniform = B.Values.of(&Call).isUniform();
  Value *Result = emitFastOrSlow(
      B, Conditions,
      [&]() -> Value * {
        Type *Given = IsUniform ? Call.getType() : wideTypeOf(Call.getType());
        return Call.use_empty() ? nullptr : Constant::getNullValue(Given);
      },
      [&] {
        Value *Found = nullptr;
        B.emitOperation([&] { Found = callRuntime(B, Call); }, /*IsSlowPath=*/true);
        return Found;
      });
  if (Result && IsUniform)
    B.defineUniform(&Call, Result);
  else if (Result)
    B.defineVarying(&Call, Result);
}

} // namespace waste
