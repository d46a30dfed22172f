#include "rewriter/frontend/LaunchShapes.h"

#include "devrt/base/abi/RowWidth.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace waste {
namespace {

/// Annotations on the kernel's first declaration carry the widths, with 0 for an unknown one.
constexpr llvm::StringLiteral Prefix = "waste.rows.";

/// The `dim3(x, y, z)` that Shape is, or is a copy of. A variable is taken to keep its first value.
const CXXConstructExpr *constructionOf(const Expr *Shape, bool IsVariable = false) {
  Shape = Shape->IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Shape)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    return !IsVariable && Variable && !isa<ParmVarDecl>(Variable) && Variable->getInit()
               ? constructionOf(Variable->getInit(), /*IsVariable=*/true)
               : nullptr;
  }
  const auto *Made = dyn_cast<CXXConstructExpr>(Shape);
  if (Made && Made->getNumArgs() == 1)
    return constructionOf(Made->getArg(0), IsVariable);
  // One that starts with no sizes gets them later.
  return Made && Made->getNumArgs() == 3 && !isa<CXXDefaultArgExpr>(Made->getArg(0)) ? Made
                                                                                     : nullptr;
}

unsigned rowWidthOf(const Expr &BlockDim, const ASTContext &Context) {
  const CXXConstructExpr *Made = constructionOf(&BlockDim);
  if (!Made)
    return 0;
  auto SizeOf = [&](unsigned Index) -> uint32_t {
    Expr::EvalResult Result;
    const Expr *Size = Made->getArg(Index);
    return !Size->isValueDependent() && Size->EvaluateAsInt(Result, Context)
               ? Result.Val.getInt().getLimitedValue(UINT16_MAX)
               : 0;
  };
  const abi::Dim3 Sizes{SizeOf(0), SizeOf(1), SizeOf(2)};
  return Sizes.Y && Sizes.Z && (Sizes.X || Sizes.Y * Sizes.Z == 1) ? abi::rowWidthFor(Sizes) : 0;
}

} // namespace

void noteLaunch(const FunctionDecl &Kernel, const Expr &BlockDim) {
  ASTContext &Context = Kernel.getASTContext();
  const std::string Note = (Prefix + Twine(rowWidthOf(BlockDim, Context))).str();
  auto &First = const_cast<FunctionDecl &>(*Kernel.getCanonicalDecl());
  if (none_of(First.specific_attrs<AnnotateAttr>(),
              [&](const AnnotateAttr *Each) { return Each->getAnnotation() == Note; }))
    First.addAttr(AnnotateAttr::CreateImplicit(Context, Note, nullptr, 0));
}

unsigned launchedRowWidths(const FunctionDecl &Kernel) {
  unsigned Widths = 0;
  for (const AnnotateAttr *Each : Kernel.getCanonicalDecl()->specific_attrs<AnnotateAttr>())
    if (StringRef Note = Each->getAnnotation(); Note.consume_front(Prefix)) {
      unsigned Width = 0;
      if (Note.getAsInteger(10, Width) || Width == 0)
        return 0;
      Widths |= Width;
    }
  return Widths;
}

} // namespace waste
