// Clang runs the constructor of each element of an array, and gives up after a million steps:
//
//   struct Particle { float mass = 1; };
//   __device__ Particle particles[1 << 22];
//
// Here a large value is put together from its parts, and one element stands for all that have the
// same initializer. Each part is evaluated alone, so one that looks at another, or at its own
// address, does not count as constant.
#include "rewriter/frontend/LargeConstants.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace waste {
namespace {

/// Smaller values are left to Clang, which is slower but lets their parts look at each other.
constexpr int64_t LeastLargeSize = 4096;

class Folder {
public:
  explicit Folder(ASTContext &Context) : Context(Context) {}

  bool isLarge(const Expr &Initializer) const {
    return Initializer.isPRValue() &&
           Context.getTypeSizeInChars(Initializer.getType()).getQuantity() >= LeastLargeSize;
  }

  bool fold(const Expr &Initializer, APValue &Result) {
    if (isLarge(Initializer)) {
      if (const auto *Full = dyn_cast<ExprWithCleanups>(&Initializer))
        return fold(*Full->getSubExpr(), Result);
      if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&Initializer))
        return fold(*Default->getExpr(), Result);
      if (const auto *List = dyn_cast<InitListExpr>(&Initializer); List && foldList(*List, Result))
        return true;
      if (const auto *Call = dyn_cast<CXXConstructExpr>(&Initializer))
        return foldConstruction(*Call, Result);
    }
    return evaluate(Initializer, Result);
  }

private:
  bool evaluate(const Expr &Initializer, APValue &Result) const {
    Expr::EvalResult Outcome;
    if (!Initializer.EvaluateAsConstantExpr(Outcome, Context))
      return false;
    Result = std::move(Outcome.Val);
    return true;
  }

  bool foldList(const InitListExpr &List, APValue &Result) {
    if (List.isTransparent() || List.isStringLiteralInit())
      return fold(*List.getInit(0), Result);
    if (const ConstantArrayType *Array = Context.getAsConstantArrayType(List.getType()))
      return foldArray(*Array, List.inits(), List.getArrayFiller(), Result);
    const CXXRecordDecl *Class = List.getType()->getAsCXXRecordDecl();
    return Class && foldObject(*Class, List.inits(), Result);
  }

  bool foldConstruction(const CXXConstructExpr &Call, APValue &Result) {
    if (const ConstantArrayType *Array = Context.getAsConstantArrayType(Call.getType()))
      return foldArray(*Array, {}, constructionOf(Array->getElementType(), Call), Result);

    const auto *Constructor =
        cast_or_null<CXXConstructorDecl>(Call.getConstructor()->getDefinition());
    if (Constructor && Constructor->isConstexpr() && Constructor->hasTrivialBody() &&
        Call.getNumArgs() == 0 && !Constructor->isDelegatingConstructor()) {
      SmallVector<Expr *> Parts;
      for (const CXXCtorInitializer *Member : Constructor->inits())
        if (!Member->isIndirectMemberInitializer())
          Parts.push_back(Member->getInit());
      if (foldObject(*Constructor->getParent(), Parts, Result))
        return true;
    }
    return evaluate(Call, Result);
  }

  const Expr *constructionOf(QualType Element, const CXXConstructExpr &OfArray) const {
    SmallVector<Expr *> Arguments;
    for (const Expr *Argument : OfArray.arguments())
      Arguments.push_back(const_cast<Expr *>(Argument));
    return CXXConstructExpr::Create(
        Context, Element, OfArray.getLocation(), OfArray.getConstructor(),
        /*Elidable=*/false, Arguments, /*HadMultipleCandidates=*/false,
        OfArray.isListInitialization(), /*StdInitListInitialization=*/false,
        OfArray.requiresZeroInitialization(), OfArray.getConstructionKind(), {});
  }

  bool foldArray(const ConstantArrayType &Array, ArrayRef<Expr *> First, const Expr *Rest,
                 APValue &Result) {
    if (Array.getZExtSize() > UINT32_MAX || First.size() > Array.getZExtSize())
      return false;
    Result = APValue(APValue::UninitArray(), First.size(), Array.getZExtSize());
    for (auto [Index, Element] : enumerate(First))
      if (!fold(*Element, Result.getArrayInitializedElt(Index)))
        return false;
    return !Result.hasArrayFiller() || (Rest && fold(*Rest, Result.getArrayFiller()));
  }

  /// Parts initializes the bases, and then the members.
  bool foldObject(const CXXRecordDecl &Class, ArrayRef<Expr *> Parts, APValue &Result) {
    if (Class.isUnion())
      return false;
    Result = APValue(APValue::UninitStruct(), Class.getNumBases(), range_size(Class.fields()));
    SmallVector<APValue *> Slots;
    for (unsigned Base = 0; Base < Class.getNumBases(); ++Base)
      Slots.push_back(&Result.getStructBase(Base));
    for (const FieldDecl *Field : Class.fields())
      if (!Field->isUnnamedBitField())
        Slots.push_back(&Result.getStructField(Field->getFieldIndex()));
    return Slots.size() == Parts.size() && all_of(zip(Parts, Slots), [&](auto Pair) {
             return fold(*std::get<0>(Pair), *std::get<1>(Pair));
           });
  }

  ASTContext &Context;
};

} // namespace

bool foldLargeInitializer(VarDecl &Variable) {
  Folder Parts(Variable.getASTContext());
  APValue Value;
  if (!Parts.isLarge(*Variable.getInit()) || !Parts.fold(*Variable.getInit(), Value))
    return false;
  Variable.setInit(
      clang::ConstantExpr::Create(Variable.getASTContext(), Variable.getInit(), Value));
  return true;
}

} // namespace waste
