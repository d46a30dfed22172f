#include "rewriter/frontend/LaunchShapes.h"

#include "devrt/base/abi/RowWidth.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace llvm;

namespace waste {
namespace {

/// An annotation on the kernel's first declaration for each shape: its sizes, with 0 for an unknown
/// one, and whether they are sure.
constexpr llvm::StringLiteral Prefix = "waste.block ";

struct Shape {
  abi::Dim3 Sizes{};
  bool IsSure = true;
};

bool onlyReads(const Stmt *Code, const VarDecl &Variable) {
  if (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Code);
      Cast && (Cast->getCastKind() == CK_LValueToRValue || Cast->getType().isConstQualified())) {
    const Expr *Read = Cast->getSubExpr()->IgnoreParens();
    const auto *Member = dyn_cast<MemberExpr>(Read);
    if (isa<DeclRefExpr>(Member ? Member->getBase() : Read))
      return true;
  }
  // A capture by reference changes nothing by itself, unless it gives the variable another name.
  if (const auto *Lambda = dyn_cast_or_null<LambdaExpr>(Code);
      Lambda &&
      none_of(Lambda->captures(), [&](auto &Each) { return Lambda->isInitCapture(&Each); }))
    return onlyReads(Lambda->getBody(), Variable);
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(Code))
    return Name->getDecl() != &Variable;
  return !Code ||
         all_of(Code->children(), [&](const Stmt *Part) { return onlyReads(Part, Variable); });
}

bool keepsFirstValue(const VarDecl &Variable) {
  const auto *Owner = dyn_cast_or_null<FunctionDecl>(Variable.getParentFunctionOrMethod());
  return Variable.getType().isConstQualified() ||
         (Owner && Owner->hasBody() && onlyReads(Owner->getBody(), Variable));
}

/// Null unless Use names a variable that has one.
const Expr *firstValueOf(const Expr &Use, Shape &Found) {
  const auto *Name = dyn_cast<DeclRefExpr>(Use.IgnoreParenImpCasts());
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if (!Variable || isa<ParmVarDecl>(Variable) || !Variable->getInit())
    return nullptr;
  Found.IsSure &= keepsFirstValue(*Variable);
  return Variable->getInit();
}

/// The `dim3(x, y, z)` that Sizes is, or is a copy of.
const CXXConstructExpr *constructionOf(const Expr *Sizes, Shape &Found, bool IsVariable = false) {
  Sizes = Sizes->IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
  if (const Expr *First = IsVariable ? nullptr : firstValueOf(*Sizes, Found))
    return constructionOf(First, Found, /*IsVariable=*/true);
  const auto *Made = dyn_cast<CXXConstructExpr>(Sizes);
  if (Made && Made->getNumArgs() == 1)
    return constructionOf(Made->getArg(0), Found, IsVariable);
  // One that starts with no sizes gets them later.
  return Made && Made->getNumArgs() == 3 && !isa<CXXDefaultArgExpr>(Made->getArg(0)) ? Made
                                                                                     : nullptr;
}

Shape shapeOf(const Expr &BlockDim, const ASTContext &Context) {
  Shape Found;
  const CXXConstructExpr *Made = constructionOf(&BlockDim, Found);
  auto ValueOf = [&](const Expr *Size) -> uint32_t {
    Expr::EvalResult Result;
    return Size && !Size->isValueDependent() && Size->EvaluateAsInt(Result, Context)
               ? Result.Val.getInt().getLimitedValue(UINT16_MAX)
               : 0;
  };
  auto SizeOf = [&](unsigned Index) -> uint32_t {
    if (const uint32_t Size = ValueOf(Made->getArg(Index)))
      return Size;
    Shape Own;
    const uint32_t Size = ValueOf(firstValueOf(*Made->getArg(Index), Own));
    return Own.IsSure ? Size : 0;
  };
  if (Made)
    Found.Sizes = {SizeOf(0), SizeOf(1), SizeOf(2)};
  Found.IsSure &= Found.Sizes.X && Found.Sizes.Y && Found.Sizes.Z;
  return Found;
}

SmallVector<Shape> notedShapes(const FunctionDecl &Kernel) {
  SmallVector<Shape> Shapes;
  for (const AnnotateAttr *Each : Kernel.getCanonicalDecl()->specific_attrs<AnnotateAttr>())
    if (StringRef Note = Each->getAnnotation(); Note.consume_front(Prefix)) {
      auto Next = [&] {
        uint32_t Number = 0;
        Note = Note.ltrim();
        return Note.consumeInteger(10, Number) ? 0 : Number;
      };
      Shapes.push_back({{Next(), Next(), Next()}, Next() != 0});
    }
  return Shapes;
}

} // namespace

void noteLaunch(const FunctionDecl &Kernel, const Expr &BlockDim) {
  ASTContext &Context = Kernel.getASTContext();
  const auto [Sizes, IsSure] = shapeOf(BlockDim, Context);
  const std::string Note =
      formatv("{0}{1} {2} {3} {4}", Prefix, Sizes.X, Sizes.Y, Sizes.Z, int{IsSure});
  auto &First = const_cast<FunctionDecl &>(*Kernel.getCanonicalDecl());
  if (none_of(First.specific_attrs<AnnotateAttr>(),
              [&](const AnnotateAttr *Each) { return Each->getAnnotation() == Note; }))
    First.addAttr(AnnotateAttr::CreateImplicit(Context, Note, nullptr, 0));
}

unsigned launchedRowWidths(const FunctionDecl &Kernel) {
  unsigned Widths = 0;
  for (const auto &[Sizes, IsSure] : notedShapes(Kernel)) {
    if (!Sizes.Y || !Sizes.Z || (!Sizes.X && Sizes.Y * Sizes.Z != 1))
      return 0;
    Widths |= abi::rowWidthFor(Sizes);
  }
  return Widths;
}

abi::Dim3 launchedBlock(const FunctionDecl &Kernel) {
  const SmallVector<Shape> Shapes = notedShapes(Kernel);
  return Shapes.size() == 1 && Shapes[0].IsSure ? Shapes[0].Sizes : abi::Dim3{};
}

} // namespace waste
