#include "rewriter/frontend/PtxOperands.h"

#include "rewriter/job/ClangRelease.h"
#include "rewriter/job/Invocation.h"
#include "rewriter/source/Annotations.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace waste {
namespace {

struct RegisterKind {
  StringRef Letter;
  unsigned Bits;
  bool IsFloating;
  StringRef Takes;
};

constexpr RegisterKind RegisterKinds[] = {{"h", 16, false, "a 16-bit integer"},
                                          {"r", 32, false, "a 32-bit integer"},
                                          {"l", 64, false, "a 64-bit integer or a pointer"},
                                          {"q", 128, false, "a 128-bit integer"},
                                          {"f", 32, true, "a float"},
                                          {"d", 64, true, "a double"}};

/// Empty for a constant, a tie to an output, or a constraint that is not PTX's.
StringRef lettersOf(StringRef Constraint) {
  Constraint = Constraint.ltrim(annotation::ConstraintModifiers);
  Constraint.consume_front(annotation::PtxConstraint);
  return Constraint.size() == 1 && annotation::PtxLetters.contains(Constraint) ? Constraint : "";
}

std::optional<std::string> objectionTo(QualType Type, StringRef Letters, ASTContext &Context) {
  const RegisterKind *Kind =
      find_if(RegisterKinds, [&](auto &Row) { return Row.Letter == Letters; });
  if (Kind == std::end(RegisterKinds))
    return ("'" + Letters + "' is not a constraint that PTX has for this operand").str();
  if (Type->isArrayType())
    Type = Context.getArrayDecayedType(Type);
  if (Type->isScalarType() && Context.getTypeSize(Type) == Kind->Bits &&
      Type->isFloatingType() == Kind->IsFloating)
    return std::nullopt;
  return ("the constraint '" + Letters + "' takes " + Kind->Takes +
          ", and this operand has type '" + Type.getAsString(Context.getPrintingPolicy()) + "'")
      .str();
}

/// Replaces `%Number`.
std::string paste(StringRef Template, unsigned Number, StringRef Piece) {
  std::string Text;
  while (!Template.empty()) {
    StringRef Rest = Template;
    if (unsigned Named = 0;
        Rest.consume_front("%") && !Rest.consumeInteger(10, Named) && Named == Number) {
      for (char Letter : Piece)
        Text += StringRef("%{}").contains(Letter) ? std::string{'%', Letter} : std::string{Letter};
      Template = Rest;
      continue;
    }
    size_t Length = Template.starts_with("%%") ? 2 : 1;
    Text += Template.take_front(Length);
    Template = Template.drop_front(Length);
  }
  return Text;
}

std::optional<std::string> stringOf(Expr &Operand, ASTContext &Context) {
  // In a template, `static constexpr char text[]` gets its length only after its first use is
  // typed.
  if (auto *Name = dyn_cast<DeclRefExpr>(Operand.IgnoreParenImpCasts());
      Name && Name->getType()->isIncompleteArrayType())
    if (const auto *Array = dyn_cast<VarDecl>(Name->getDecl());
        Array && Array->getInitializingDeclaration())
      Name->setType(Array->getInitializingDeclaration()->getType());
  return Operand.getType()->isPointerType() ? Operand.tryEvaluateString(Context) : std::nullopt;
}

/// Returns false if the input is not a constant string. It leaves a number in the input's place,
/// since the instances of a template may share the statement.
bool pasteInput(GCCAsmStmt &Statement, unsigned Input, ASTContext &Context) {
  Expr &Operand = *Statement.getInputExpr(Input);
  if (isa<ImplicitValueInitExpr>(Operand))
    return true;
  std::optional<std::string> Piece = stringOf(Operand, Context);
  if (!Piece)
    return false;
  std::string Text = paste(textOf(Statement), Statement.getNumOutputs() + Input, *Piece);
  setText(Statement, clang::StringLiteral::Create(
                         Context, Text, StringLiteralKind::Ordinary, /*Pascal=*/false,
                         Context.getStringLiteralArrayType(Context.CharTy, Text.size()),
                         placeOfText(Statement)));
  Statement.setInputExpr(Input, new (Context) ImplicitValueInitExpr(Context.IntTy));
  return true;
}

} // namespace

void applyPtxConstraints(GCCAsmStmt &Statement, ASTContext &Context, Diagnostics &Diags) {
  // A statement with no text may be meant for the CPU, whose registers take any scalar.
  if (StringRef(textOf(Statement)).trim().empty())
    return;
  auto Refuse = [&](const Expr &Operand, const Twine &Why) {
    Diags.error(messageAt(Context.getSourceManager(), Operand.getExprLoc(), "inline PTX: " + Why));
  };
  auto Check = [&](const Expr &Operand, StringRef Letters) {
    if (Letters.empty() || Operand.isTypeDependent())
      return;
    if (std::optional<std::string> Why = objectionTo(Operand.getType(), Letters, Context))
      Refuse(Operand, *Why);
  };
  for (unsigned I = 0; I < Statement.getNumOutputs(); ++I)
    Check(*Statement.getOutputExpr(I), lettersOf(Statement.getOutputConstraint(I)));
  for (unsigned I = 0; I < Statement.getNumInputs(); ++I) {
    const Expr &Operand = *Statement.getInputExpr(I);
    const std::string Constraint(Statement.getInputConstraint(I));
    if (StringRef Letters = lettersOf(Constraint); Letters != "C")
      Check(Operand, Letters);
    else if (!Operand.isValueDependent() && !pasteInput(Statement, I, Context))
      Refuse(Operand, "the constraint 'C' takes a string that is known at compile time");
  }
}

} // namespace waste
