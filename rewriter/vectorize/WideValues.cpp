#include "rewriter/vectorize/WideValues.h"

#include "devrt/base/abi/KernelABI.h"

using namespace llvm;

namespace waste {
namespace {

SmallVector<Type *> elementsOf(Type *Whole) {
  if (auto *Struct = dyn_cast<StructType>(Whole))
    return SmallVector<Type *>(Struct->elements());
  auto *Vector = dyn_cast<FixedVectorType>(Whole);
  size_t Count = Vector ? Vector->getNumElements() : Whole->getArrayNumElements();
  return SmallVector<Type *>(Count, Whole->getContainedType(0));
}

void visitParts(Type *Whole, SmallVectorImpl<unsigned> &Path,
                function_ref<void(PartPath, Type *)> Visit) {
  if (!hasParts(Whole)) {
    Visit(Path, Whole);
    return;
  }
  for (auto [Index, Element] : enumerate(elementsOf(Whole))) {
    Path.push_back(Index);
    visitParts(Element, Path, Visit);
    Path.pop_back();
  }
}

Value *elementOf(IRBuilderBase &B, Value *Whole, unsigned Index) {
  return Whole->getType()->isVectorTy() ? B.CreateExtractElement(Whole, Index)
                                        : B.CreateExtractValue(Whole, Index);
}

} // namespace

bool hasParts(const Type *Scalar) { return Scalar->isAggregateType() || Scalar->isVectorTy(); }

Type *wideTypeOf(Type *Scalar) {
  if (!hasParts(Scalar))
    return FixedVectorType::get(Scalar, abi::WarpSize);
  return StructType::get(Scalar->getContext(),
                         to_vector(map_range(elementsOf(Scalar), wideTypeOf)));
}

void forEachPart(Type *Scalar, function_ref<void(PartPath, Type *)> Visit) {
  SmallVector<unsigned> Path;
  visitParts(Scalar, Path, Visit);
}

Value *buildWide(IRBuilderBase &B, Type *Scalar, function_ref<Value *(PartPath, Type *)> Make) {
  Value *Wide = UndefValue::get(wideTypeOf(Scalar));
  forEachPart(Scalar,
              [&](PartPath Path, Type *Part) { Wide = withPart(B, Wide, Path, Make(Path, Part)); });
  return Wide;
}

Value *partOf(IRBuilderBase &B, Value *Whole, PartPath Path) {
  for (unsigned Index : Path)
    Whole = elementOf(B, Whole, Index);
  return Whole;
}

Value *withPart(IRBuilderBase &B, Value *Whole, PartPath Path, Value *Part) {
  if (Path.empty())
    return Part;
  if (Path.size() > 1)
    Part = withPart(B, elementOf(B, Whole, Path[0]), Path.drop_front(), Part);
  return Whole->getType()->isVectorTy() ? B.CreateInsertElement(Whole, Part, Path[0])
                                        : B.CreateInsertValue(Whole, Part, Path[0]);
}

} // namespace waste
