// A matrix product in vector code. Its sums are a local array, which is interleaved by lane, so
// they lie as the runtime wants them.
#include "rewriter/ir/RuntimeCalls.h"
#include "rewriter/lower/Products.h"
#include "rewriter/vectorize/WarpBuilder.h"
#include "rewriter/vectorize/WideValues.h"

using namespace llvm;

namespace waste {
namespace {

Value *sumsOf(WarpBuilder &B, CallInst &Call) {
  const Placement &Sums = B.Locals[Call.getOperand(PlacedSums)];
  assert(Sums.Scale == abi::WarpSize && "every access to the sums is a word at a fixed place");
  return Sums.Base;
}

Value *storeFactors(WarpBuilder &B, CallInst &Call, bool IsSlowPath) {
  Type *Tile = wideTypeOf(B.getInt32Ty());
  Value *Factors = B.scratch(0, ArrayType::get(Tile, Call.arg_size() - PlacedFactors));
  for (auto [Index, Word] : enumerate(drop_begin(Call.args(), PlacedFactors)))
    B.CreateAlignedStore(IsSlowPath ? B.coldVectorOf(Word) : B.vectorOf(Word),
                         B.CreateConstGEP1_32(Tile, Factors, Index), Align(64));
  return Factors;
}

} // namespace

void emitProduct(WarpBuilder &B, CallInst &Call) {
  WASTE_CALL(B, __wasteMultiply, Call.getOperand(PlacedRecord), B.Warp, B.Mask,
             storeFactors(B, Call, false), sumsOf(B, Call));
}

void emitProductInParts(WarpBuilder &B, CallInst &Call, function_ref<Value *()> Meet) {
  Value *Record = Call.getOperand(PlacedRecord);
  WASTE_CALL(B, __wasteOfferFactors, Record, B.Warp, B.Mask, storeFactors(B, Call, true),
             sumsOf(B, Call));
  Value *Lanes = B.CreateAnd(Meet(), B.Mask);
  WASTE_CALL(B, __wasteTakeSums, Record, B.Warp, Lanes, sumsOf(B, Call));
}

} // namespace waste
