#include "rewriter/frontend/Spaces.h"

#include "rewriter/source/Annotations.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace waste {
namespace {

const AnnotateAttr *findOnRedeclarations(const Decl *Entity, StringRef Name) {
  if (!Entity)
    return nullptr;
  for (const Decl *Redeclaration : Entity->redecls())
    for (const auto *Attribute : Redeclaration->specific_attrs<AnnotateAttr>())
      if (Attribute->getAnnotation() == Name)
        return Attribute;
  return nullptr;
}

bool isInSystemHeader(const Decl &Entity) {
  return Entity.getASTContext().getSourceManager().isInSystemHeader(Entity.getLocation());
}

/// The parts of the C and C++ libraries that device code may use as they are.
bool isSharedLibraryFunction(const FunctionDecl &Function) {
  if (Function.isReplaceableGlobalAllocationFunction() ||
      (Function.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
       Function.isReservedGlobalPlacementOperator()))
    return true;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function))
    return Method->getParent()->isInStdNamespace() &&
           Method->getParent()->getName() == "initializer_list";
  if (!Function.getIdentifier())
    return false;

  StringRef Name = Function.getName();
  if (Function.isExternC())
    return isDeviceLibraryFunction(Name);
  if (!Function.isInStdNamespace())
    return false;
  static constexpr StringRef Utilities[] = {"move", "forward", "addressof", "__addressof"};
  static constexpr StringRef Classifications[] = {
      "fpclassify", "isfinite", "isinf",          "isnan",       "isnormal",      "signbit",
      "isgreater",  "isless",   "isgreaterequal", "islessequal", "islessgreater", "isunordered"};
  if (is_contained(Utilities, Name))
    return Function.getNumParams() == 1;
  return (isDeviceLibraryFunction(Name) || is_contained(Classifications, Name)) &&
         all_of(Function.parameters(),
                [](const ParmVarDecl *Parameter) { return Parameter->getType()->isScalarType(); });
}

bool isCompilerWritten(const FunctionDecl &Function) {
  return !isLambdaCallOperator(&Function) && !Function.getBuiltinID() &&
         (Function.getCanonicalDecl()->isImplicit() || Function.getCanonicalDecl()->isDefaulted());
}

std::optional<ExecutionSpace> writtenSpace(const FunctionDecl &Function) {
  if (findAnnotation(Function, annotation::Global))
    return ExecutionSpace::Kernel;
  bool OnHost = findAnnotation(Function, annotation::Host);
  if (!findAnnotation(Function, annotation::Device))
    return OnHost ? std::optional(ExecutionSpace::Host) : std::nullopt;

  // A host function that is declared again with __device__ gains that side.
  const FunctionDecl &First = *Function.getFirstDecl();
  bool BeganOnHost = !First.hasAttr<AnnotateAttr>() && !First.isImplicit() &&
                     !First.getFriendObjectKind() && !First.isTemplateInstantiation() &&
                     !First.isFunctionTemplateSpecialization();
  return OnHost || BeganOnHost ? ExecutionSpace::HostDevice : ExecutionSpace::Device;
}

/// Returns nothing for a function that goes wherever it is called.
std::optional<ExecutionSpace> chosenSpace(const FunctionDecl &Function) {
  if (isCompilerWritten(Function) || isSharedLibraryFunction(Function))
    return std::nullopt;
  if (std::optional<ExecutionSpace> Written = writtenSpace(Function))
    return Written;
  // Lambdas and the members of local classes run where the function around them does.
  if (std::optional<ExecutionSpace> Outer = enclosingSpace(Function);
      Outer && isa<CXXMethodDecl>(Function))
    return *Outer == ExecutionSpace::Kernel ? ExecutionSpace::Device : *Outer;
  if (isLambdaCallOperator(&Function))
    return std::nullopt;
  return ExecutionSpace::Host;
}

StringRef apiNameOf(const FunctionDecl &Function) {
  StringRef Name = Function.getIdentifier() ? Function.getName() : "";
  bool IsOfApi = Name.ltrim('_').starts_with("cuda") &&
                 isInSystemHeader(*Function.getFirstDecl()) &&
                 Function.getDeclContext()->getRedeclContext()->isTranslationUnit();
  return IsOfApi ? Name : "";
}

const FunctionDecl *enclosingFunction(const Decl &Entity) {
  return dyn_cast_or_null<FunctionDecl>(Entity.getParentFunctionOrMethod());
}

} // namespace

const AnnotateAttr *findAnnotation(const Decl &Entity, StringRef Name) {
  if (const AnnotateAttr *Own = findOnRedeclarations(&Entity, Name))
    return Own;
  if (const auto *Function = dyn_cast<FunctionDecl>(&Entity))
    return findOnRedeclarations(Function->getTemplateInstantiationPattern(), Name);
  if (const auto *Variable = dyn_cast<VarDecl>(&Entity))
    return findOnRedeclarations(Variable->getTemplateInstantiationPattern(), Name);
  return nullptr;
}

FunctionTraits functionTraits(const FunctionDecl &Function) {
  std::optional<ExecutionSpace> Chosen = chosenSpace(Function);
  const FunctionDecl *Outer = enclosingFunction(Function);
  const FunctionDecl *Definition = Function.getDefinition();
  return {.Space = Chosen.value_or(ExecutionSpace::HostDevice),
          .IsInferred = !Chosen,
          .IsConstexpr = Function.isConstexpr(),
          .IsLambda = isLambdaCallOperator(&Function),
          .IsInSystemHeader = isInSystemHeader(Definition ? *Definition : Function),
          .IsUnchecked = findAnnotation(Function, annotation::Unchecked) ||
                         (Outer && functionTraits(*Outer).IsUnchecked),
          .ApiName = apiNameOf(Function).str()};
}

std::optional<ExecutionSpace> enclosingSpace(const Decl &Entity) {
  const FunctionDecl *Outer = enclosingFunction(Entity);
  if (!Outer)
    return std::nullopt;
  return chosenSpace(*Outer).value_or(ExecutionSpace::HostDevice);
}

std::optional<SymbolSpace> memorySpace(const VarDecl &Variable) {
  // __device__ may accompany any of the others, so it comes last.
  static constexpr std::pair<StringRef, SymbolSpace> Spaces[] = {
      {annotation::Shared, SymbolSpace::Shared},
      {annotation::Managed, SymbolSpace::Managed},
      {annotation::Constant, SymbolSpace::Constant},
      {annotation::Device, SymbolSpace::Global}};
  for (const auto &[Name, Space] : Spaces)
    if (findAnnotation(Variable, Name))
      return Space;
  // A texture reference has no qualifier; its type has one.
  if (const CXXRecordDecl *Class = Variable.getType()->getAsCXXRecordDecl();
      Class && Variable.isFileVarDecl() && findAnnotation(*Class, annotation::Managed))
    return SymbolSpace::Managed;
  return std::nullopt;
}

} // namespace waste
