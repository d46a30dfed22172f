#include "rewriter/frontend/CudaRules.h"

#include "rewriter/frontend/LambdaTraits.h"
#include "rewriter/frontend/LargeConstants.h"
#include "rewriter/frontend/LaunchShapes.h"
#include "rewriter/frontend/PtxOperands.h"
#include "rewriter/frontend/Spaces.h"
#include "rewriter/job/Invocation.h"
#include "rewriter/source/Annotations.h"
#include "rewriter/source/Rewrite.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;

namespace waste {
namespace {

constexpr unsigned MaxParameterBytes = 32764;

StringRef qualifierOf(SymbolSpace Space) {
  switch (Space) {
  case SymbolSpace::Constant:
    return "__constant__";
  case SymbolSpace::Managed:
    return "__managed__";
  case SymbolSpace::Shared:
    return "__shared__";
  default:
    return "__device__";
  }
}

/// Whether the initializer is only a default constructor that has no effect.
bool doesNothing(const Expr *Initializer) {
  const auto *Construction = dyn_cast<CXXConstructExpr>(Initializer->IgnoreImplicit());
  if (!Construction || Construction->getNumArgs() != 0)
    return false;
  const FunctionDecl *Definition = Construction->getConstructor()->getDefinition();
  if (Construction->getConstructor()->isTrivial() || !Definition)
    return Construction->getConstructor()->isTrivial();
  const auto *Constructor = cast<CXXConstructorDecl>(Definition);
  return Constructor->hasTrivialBody() && !Constructor->getParent()->isDynamicClass() &&
         all_of(Constructor->inits(),
                [](const CXXCtorInitializer *Member) { return doesNothing(Member->getInit()); });
}

/// The call that a rewritten launch makes once its configuration is pushed.
const CallExpr *launchIn(const ConditionalOperator &Choice) {
  const auto *Push = dyn_cast<CallExpr>(Choice.getCond()->IgnoreImplicit());
  const FunctionDecl *Callee = Push ? Push->getDirectCallee() : nullptr;
  if (!Callee || !Callee->getIdentifier() || Callee->getName() != PushConfiguration)
    return nullptr;
  return dyn_cast<CallExpr>(Choice.getFalseExpr()->IgnoreParenCasts()->IgnoreImplicit());
}

class CudaRules : public ASTConsumer {
public:
  CudaRules(const CompileJob &Job, TextFor Sides, Diagnostics &Diags)
      : Job(Job), Sides(Sides), Diags(Diags) {}

  void Initialize(ASTContext &Ast) override { Context = &Ast; }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *Entity : Group)
      visitDeclaration(Entity);
    return true;
  }

  void HandleTagDeclDefinition(TagDecl *Tag) override { answerLambdaTraits(*Tag); }

  void HandleCXXStaticMemberVarInstantiation(VarDecl *Variable) override {
    visitDeclaration(Variable);
  }

  /// Only now are the constructors of templates instantiated.
  void HandleTranslationUnit(ASTContext &) override {
    for (auto [Variable, Initializer] : DroppedInitializers) {
      if (doesNothing(Initializer))
        continue;
      SymbolSpace Space = memorySpace(*Variable).value_or(SymbolSpace::Global);
      if (Space != SymbolSpace::Shared)
        error(Variable->getLocation(), "dynamic initialization is not supported for " +
                                           qualifierOf(Space) + " variable " + quoted(*Variable));
      else if (!isInSystemHeader(*Variable))
        Diags.warn("shared-constructor",
                   at(Variable->getLocation(), "the constructor of __shared__ variable " +
                                                   quoted(*Variable) + " is never run"));
    }
  }

private:
  /// Templates are passed over: each instantiation arrives on its own.
  void visitDeclaration(Decl *Entity) {
    if (!Entity || Entity->isInvalidDecl() || Entity->isTemplated())
      return;
    if (auto *Function = dyn_cast<FunctionDecl>(Entity)) {
      visitFunction(*Function);
    } else if (auto *Variable = dyn_cast<VarDecl>(Entity)) {
      if (!Variable->isLocalVarDecl())
        visitCode(Variable->getInit(), ExecutionSpace::Host);
      visitVariable(*Variable);
    } else if (auto *Field = dyn_cast<FieldDecl>(Entity)) {
      visitCode(Field->getInClassInitializer(), ExecutionSpace::Host);
    } else if (auto *Friend = dyn_cast<FriendDecl>(Entity)) {
      visitDeclaration(Friend->getFriendDecl());
    } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(Entity)) {
      for (Decl *Member : cast<DeclContext>(Entity)->decls())
        visitDeclaration(Member);
    }
  }

  void visitFunction(FunctionDecl &Function) {
    if (findAnnotation(Function, annotation::Global))
      visitKernel(Function);
    if (!Function.doesThisDeclarationHaveABody())
      return;
    for (ParmVarDecl *Parameter : Function.parameters())
      visitParameter(*Parameter);
    ExecutionSpace Where = functionTraits(Function).Space;
    if (auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
      for (CXXCtorInitializer *Member : Constructor->inits())
        visitCode(Member->getInit(), Where);
    visitCode(Function.getBody(), Where);
  }

  void visitParameter(ParmVarDecl &Parameter) {
    if (!findAnnotation(Parameter, annotation::GridConstant))
      return;
    if (!Parameter.getType().isConstant(*Context) && !Job.DeviceEmulation)
      error(Parameter.getLocation(),
            "__grid_constant__ parameter " + quoted(Parameter) + " must be const");
    // Clang would make a call of the annotation.
    Parameter.dropAttr<AnnotateAttr>();
  }

  void visitKernel(FunctionDecl &Kernel) {
    auto Refuse = [&](const Twine &Reason) {
      error(Kernel.getLocation(), "__global__ function " + quoted(Kernel) + " " + Reason);
    };
    if (!Kernel.getReturnType()->isVoidType() && !Kernel.getReturnType()->isUndeducedType())
      Refuse("must return void");
    if (Kernel.isCXXInstanceMember())
      Refuse("cannot be a non-static member");
    if (Kernel.isVariadic())
      Refuse("cannot take a variable number of arguments");
    if (findAnnotation(Kernel, annotation::Host))
      Refuse("cannot also be __host__");
    if (any_of(Kernel.parameters(),
               [](auto *Each) { return Each->getType()->isRValueReferenceType(); }))
      Refuse("cannot take an rvalue reference");
    if (!Kernel.doesThisDeclarationHaveABody() ||
        any_of(Kernel.parameters(), std::mem_fn(&Decl::isInvalidDecl)))
      return;

    uint64_t Bytes = 0;
    for (const ParmVarDecl *Parameter : Kernel.parameters()) {
      TypeInfoChars Type = Context->getTypeInfoInChars(Parameter->getType());
      Bytes = alignTo(Bytes, Type.Align.getAsAlign()) + Type.Width.getQuantity();
    }
    if (Bytes > MaxParameterBytes)
      Refuse("has " + Twine(Bytes) + " bytes of parameters, and the limit is " +
             Twine(MaxParameterBytes));
    keepEvenIfUnused(Kernel);
  }

  void visitVariable(VarDecl &Variable) {
    std::optional<SymbolSpace> Space = memorySpace(Variable);
    std::optional<ExecutionSpace> Outer = enclosingSpace(Variable);
    bool IsDeviceStatic = Variable.isStaticLocal() &&
                          (Outer == ExecutionSpace::Device || Outer == ExecutionSpace::Kernel);
    if (!Space && !IsDeviceStatic)
      return;
    if (Space && !checkPlace(Variable, *Space, Outer))
      return;

    // Nothing runs constructors or destructors for the device's variables.
    Variable.addAttr(NoDestroyAttr::CreateImplicit(*Context));
    if (Space == SymbolSpace::Shared) {
      adjustShared(Variable);
      return;
    }
    if (Variable.hasInit() && !hasStaticInitializer(Variable) && !foldLargeInitializer(Variable))
      dropInitializer(Variable);
    if (!Outer && !isInSystemHeader(Variable))
      keepEvenIfUnused(Variable);
  }

  /// Returns false if a variable of this space cannot be declared here.
  bool checkPlace(VarDecl &Variable, SymbolSpace Space, std::optional<ExecutionSpace> Outer) {
    auto Refuse = [&](StringRef Reason) {
      error(Variable.getLocation(),
            qualifierOf(Space) + " variable " + quoted(Variable) + " " + Reason);
      return false;
    };
    if (Outer == ExecutionSpace::Host && !Variable.hasExternalStorage())
      return Refuse("cannot be declared in a host function");
    if (Space == SymbolSpace::Shared && Variable.isStaticDataMember())
      return Refuse("cannot be a member of a class");
    if (findAnnotation(Variable, annotation::Managed) && Variable.getType().isConstant(*Context))
      return Refuse("cannot be const");
    if (!Variable.hasLocalStorage())
      return true;
    if (Space != SymbolSpace::Constant)
      return Refuse("must be static or extern inside a function");
    Variable.setStorageClass(SC_Static);
    return true;
  }

  void adjustShared(VarDecl &Variable) {
    // With this spelling, no use goes through a function that would initialize the variable.
    Variable.setTSCSpec(TSCS___thread);
    if (!Variable.hasInit())
      return;
    const auto *Construction = dyn_cast<CXXConstructExpr>(Variable.getInit()->IgnoreImplicit());
    if (Construction && Construction->getParenOrBraceRange().isInvalid() &&
        Variable.getInitStyle() == VarDecl::CallInit)
      dropInitializer(Variable);
    else
      error(Variable.getLocation(),
            "__shared__ variable " + quoted(Variable) + " cannot have an initializer");
  }

  bool hasStaticInitializer(const VarDecl &Variable) const {
    const Expr *Initializer = Variable.getInit();
    return Initializer->containsErrors() || Variable.hasConstantInitialization() ||
           Initializer->isConstantInitializer(*Context, Variable.getType()->isReferenceType()) ||
           Variable.evaluateValue();
  }

  void dropInitializer(VarDecl &Variable) {
    DroppedInitializers.emplace_back(&Variable, Variable.getInit());
    Variable.setInit(nullptr);
  }

  void keepEvenIfUnused(Decl &Entity) { Entity.addAttr(UsedAttr::CreateImplicit(*Context)); }

  /// Not recursive, since generated code can have expressions that are thousands deep.
  void visitCode(Stmt *Root, ExecutionSpace Where) {
    SmallVector<Stmt *, 32> Pending{Root};
    while (!Pending.empty()) {
      Stmt *Next = Pending.pop_back_val();
      if (!Next)
        continue;
      if (auto *Lambda = dyn_cast<LambdaExpr>(Next)) {
        visitLambda(*Lambda);
        append_range(Pending, Lambda->capture_inits());
        continue;
      }
      if (auto *Region = dyn_cast<CapturedStmt>(Next))
        Pending.push_back(Region->getCapturedStmt());
      size_t FirstChild = Pending.size();
      append_range(Pending, Next->children());
      std::reverse(Pending.begin() + FirstChild, Pending.end());
      visitStatement(*Next, Where);
    }
  }

  void visitStatement(Stmt &Statement, ExecutionSpace Where) {
    if (Where == ExecutionSpace::Device || Where == ExecutionSpace::Kernel)
      refuseOnDevice(Statement);
    if (auto *Declaration = dyn_cast<DeclStmt>(&Statement))
      for (Decl *Entity : Declaration->decls())
        visitDeclaration(Entity);
    else if (auto *Choice = dyn_cast<ConditionalOperator>(&Statement))
      visitLaunch(*Choice);
    else if (auto *Call = dyn_cast<CallExpr>(&Statement))
      visitCall(*Call);
    else if (auto *Operation = dyn_cast<BinaryOperator>(&Statement))
      clampConstantShift(*Operation);
    else if (auto *Assembly = dyn_cast<GCCAsmStmt>(&Statement);
             Assembly && Where != ExecutionSpace::Host && Sides != TextFor::Host)
      applyPtxConstraints(*Assembly, *Context, Diags);
  }

  void refuseOnDevice(const Stmt &Statement) {
    if (isa<CXXThrowExpr, CXXTryStmt>(Statement))
      error(Statement.getBeginLoc(), "device code does not support exceptions");
    else if (isa<CXXTypeidExpr, CXXDynamicCastExpr>(Statement))
      error(Statement.getBeginLoc(), "device code has no run-time type information");
    if (Job.DeviceEmulation)
      return;
    if (const auto *Declaration = dyn_cast<DeclStmt>(&Statement))
      for_each(Declaration->decls(), [&](const Decl *Entity) { refuseVariableLength(*Entity); });
    else if (const auto *Binary = dyn_cast<BinaryOperator>(&Statement);
             Binary && Binary->isAssignmentOp())
      refuseWriteToConstant(*Binary->getLHS());
    else if (const auto *Unary = dyn_cast<UnaryOperator>(&Statement);
             Unary && Unary->isIncrementDecrementOp())
      refuseWriteToConstant(*Unary->getSubExpr());
  }

  /// nvcc takes more for a constant than C++ does, so a length that can be computed now passes.
  void refuseVariableLength(const Decl &Entity) {
    const auto *Variable = dyn_cast<VarDecl>(&Entity);
    if (!Variable)
      return;
    for (const auto *Array = Context->getAsVariableArrayType(Variable->getType()); Array;
         Array = Context->getAsVariableArrayType(Array->getElementType()))
      if (const Expr *Length = Array->getSizeExpr();
          Length && !Length->isValueDependent() && !Length->isEvaluatable(*Context))
        return error(Variable->getLocation(), "in device code, the length of array " +
                                                  quoted(*Variable) + " must be a constant");
  }

  /// As in nvcc, a write to only a part of the variable compiles.
  void refuseWriteToConstant(const Expr &Target) {
    const auto *Name = dyn_cast<DeclRefExpr>(Target.IgnoreParens());
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    if (Variable && memorySpace(*Variable) == SymbolSpace::Constant)
      error(Target.getExprLoc(),
            "device code cannot assign to __constant__ variable " + quoted(*Variable));
  }

  void visitLambda(LambdaExpr &Lambda) {
    CXXMethodDecl *Body = Lambda.getCallOperator();
    if (!Job.ExtendedLambda && enclosingSpace(*Body) == ExecutionSpace::Host &&
        findAnnotation(*Body, annotation::Device))
      error(Lambda.getBeginLoc(), "a __device__ lambda in host code needs --extended-lambda");
    visitDeclaration(Body);
  }

  void visitLaunch(const ConditionalOperator &Choice) {
    const CallExpr *Launch = launchIn(Choice);
    if (!Launch)
      return;
    Launches.insert(Launch);
    const FunctionDecl *Callee = Launch->getDirectCallee();
    if (Callee && !findAnnotation(*Callee, annotation::Global)) {
      error(Launch->getExprLoc(),
            quoted(*Callee) + " is not a __global__ function, so it cannot be launched");
      Diags.note(at(Callee->getLocation(), "it is declared here"));
    } else if (Callee) {
      noteLaunch(*Callee, *cast<CallExpr>(Choice.getCond()->IgnoreImplicit())->getArg(1));
    }
  }

  void visitCall(const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (Callee && !Launches.contains(&Call) && findAnnotation(*Callee, annotation::Global))
      error(Call.getExprLoc(), "a call of __global__ function " + quoted(*Callee) +
                                   " must be configured with <<<grid, block>>>");
  }

  /// A GPU shifts every bit out when the count is too large. Clang would fold `1u << 32` to poison
  /// before the lowering could see it, so such a shift becomes an operation with the GPU's result.
  void clampConstantShift(BinaryOperator &Shift) {
    QualType Type = Shift.getType();
    Expr::EvalResult Count;
    if (!Shift.isShiftOp() || Shift.isValueDependent() || !Type->isIntegerType() ||
        !Shift.getRHS()->EvaluateAsInt(Count, *Context))
      return;
    unsigned Width = Context->getIntWidth(Type);
    if (Count.Val.getInt().ult(Width))
      return;
    bool KeepsSign = Shift.getOpcode() == BO_Shr && Type->isSignedIntegerType();
    if (!KeepsSign)
      Shift.setOpcode(BO_And);
    Shift.setRHS(IntegerLiteral::Create(*Context, APInt(Width, KeepsSign ? Width - 1 : 0), Type,
                                        Shift.getOperatorLoc()));
  }

  static std::string quoted(const NamedDecl &Entity) {
    return "'" + Entity.getNameAsString() + "'";
  }

  bool isInSystemHeader(const Decl &Entity) const {
    return Context->getSourceManager().isInSystemHeader(Entity.getLocation());
  }

  SourceMessage at(SourceLocation Location, const Twine &Text) const {
    return messageAt(Context->getSourceManager(), Location, Text);
  }

  void error(SourceLocation Location, const Twine &Text) { Diags.error(at(Location, Text)); }

  const CompileJob &Job;
  const TextFor Sides;
  Diagnostics &Diags;
  ASTContext *Context = nullptr;
  DenseSet<const CallExpr *> Launches;
  std::vector<std::pair<const VarDecl *, const Expr *>> DroppedInitializers;
};

} // namespace

std::unique_ptr<ASTConsumer> makeCudaRules(const CompileJob &Job, TextFor Sides,
                                           Diagnostics &Diags) {
  return std::make_unique<CudaRules>(Job, Sides, Diags);
}

} // namespace waste
