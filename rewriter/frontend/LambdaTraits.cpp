#include "rewriter/frontend/LambdaTraits.h"

#include "rewriter/frontend/Spaces.h"
#include "rewriter/source/Annotations.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace llvm;

namespace waste {
namespace {

/// An extended lambda is one for the device that is written in a function of the host's.
const CXXMethodDecl *bodyOfExtendedLambda(QualType Type) {
  const CXXRecordDecl *Closure = Type->getAsCXXRecordDecl();
  const CXXMethodDecl *Body = Closure ? Closure->getLambdaCallOperator() : nullptr;
  if (!Body || !findAnnotation(*Body, annotation::Device))
    return nullptr;
  std::optional<ExecutionSpace> Outer = enclosingSpace(*Body);
  return Outer == ExecutionSpace::Host || Outer == ExecutionSpace::HostDevice ? Body : nullptr;
}

/// Stops at a use of one of the function's parameters.
struct ParameterFinder : RecursiveASTVisitor<ParameterFinder> {
  bool VisitDeclRefExpr(DeclRefExpr *Use) const {
    return !is_contained(Function->parameters(), Use->getDecl());
  }

  const FunctionDecl *Function;
};

/// Whether a result type is written, and does not depend on the names of the parameters.
bool preservesResult(const CXXMethodDecl &Body) {
  // An `auto` that Clang supplies does not stand after the parameters.
  const FunctionTypeLoc Written = Body.getFunctionTypeLoc();
  return Written.getRParenLoc() < Written.getReturnLoc().getBeginLoc() &&
         ParameterFinder{{}, &Body}.TraverseType(Body.getDeclaredReturnType());
}

} // namespace

void answerLambdaTraits(TagDecl &Tag) {
  auto *Traits = dyn_cast<ClassTemplateSpecializationDecl>(&Tag);
  if (!Traits || Traits->getName() != "__waste_lambda_traits")
    return;
  const CXXMethodDecl *Body = bodyOfExtendedLambda(Traits->getTemplateArgs()[0].getAsType());
  if (!Body)
    return;
  bool ServesHost = findAnnotation(*Body, annotation::Host) != nullptr;
  bool NamesResult = preservesResult(*Body);
  for (Decl *Member : Traits->decls())
    if (auto *Answers = dyn_cast<EnumDecl>(Member))
      for (EnumConstantDecl *Answer : Answers->enumerators()) {
        APSInt Value = Answer->getInitVal();
        Value = StringSwitch<bool>(Answer->getName())
                    .Case("__on_device", !ServesHost)
                    .Case("__on_both", ServesHost)
                    .Default(!ServesHost && NamesResult);
        Answer->setInitVal(Tag.getASTContext(), Value);
      }
}

} // namespace waste
