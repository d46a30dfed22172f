#include "rewriter/frontend/Parse.h"

#include "rewriter/frontend/CudaRules.h"
#include "rewriter/frontend/LaunchShapes.h"
#include "rewriter/frontend/Spaces.h"
#include "rewriter/source/Annotations.h"

#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/CodeGen/CGFunctionInfo.h"
#include "clang/CodeGen/CodeGenABITypes.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Scope.h"
#include "clang/Sema/Sema.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

#include <map>

using namespace clang;
using namespace llvm;

namespace waste {
namespace {

/// Lambdas are usually numbered in order, which pairs a stub with the wrong kernel if one side has
/// a lambda that the other lacks. A position is the same on both.
auto numberLambdaByPosition(ASTContext &Context, const NamedDecl *Entity)
    -> std::invoke_result_t<ItaniumMangleContext::DiscriminatorOverrideTy, ASTContext &,
                            NamedDecl *> {
  const auto *Closure = dyn_cast<CXXRecordDecl>(Entity);
  if (!Closure || !Closure->isLambda())
    return std::nullopt;
  constexpr unsigned ColumnsInLine = 1000;
  PresumedLoc Place = Context.getSourceManager().getPresumedLoc(Closure->getLocation());
  return Place.getLine() * ColumnsInLine + Place.getColumn();
}

/// The arguments of an annotation, with 0 for any that is not a positive constant.
SmallVector<unsigned, 3> numbersOf(const FunctionDecl &Kernel, StringRef Name) {
  SmallVector<unsigned, 3> Numbers;
  const AnnotateAttr *Annotation = findAnnotation(Kernel, Name);
  if (!Annotation)
    return Numbers;
  for (const Expr *Argument : Annotation->args()) {
    std::optional<APSInt> Value;
    if (!Argument->isValueDependent())
      Value = Argument->getIntegerConstantExpr(Kernel.getASTContext());
    Numbers.push_back(Value && Value->isStrictlyPositive() ? Value->getLimitedValue(UINT32_MAX)
                                                           : 0);
  }
  return Numbers;
}

enum LaunchBound : uint8_t { MaxThreads = 0, MaxClusterSize = 2 };

unsigned boundOf(const FunctionDecl &Kernel, LaunchBound Which) {
  SmallVector<unsigned, 3> Bounds = numbersOf(Kernel, annotation::LaunchBounds);
  return Which < Bounds.size() ? Bounds[Which] : 0;
}

abi::Dim3 clusterOf(const FunctionDecl &Kernel) {
  SmallVector<unsigned, 3> Sizes = numbersOf(Kernel, annotation::ClusterDims);
  Sizes.resize(3, Sizes.empty() ? 0 : 1);
  return {Sizes[0], Sizes[1], Sizes[2]};
}

/// Records what the later stages need to know, which they cannot ask the AST: it is gone by then.
class Describer {
public:
  Describer(ASTContext &Context, CodeGenerator &Generator, const CompileJob &Job)
      : Context(Context), Generator(Generator), Job(Job), Code(*Generator.GetModule()),
        Mangler(ItaniumMangleContext::create(Context, Context.getDiagnostics(),
                                             numberLambdaByPosition)) {}

  Declarations run() {
    for (const GlobalObject &Symbol : Code.global_objects()) {
      const Decl *Entity = Generator.GetDeclForMangledName(Symbol.getName());
      if (const auto *Function = dyn_cast_or_null<FunctionDecl>(Entity))
        describeFunction(Symbol, *Function);
      else if (const auto *Variable = dyn_cast_or_null<VarDecl>(Entity))
        Result.Variables[Symbol.getName()] = describeVariable(Symbol, *Variable);
    }
    return std::move(Result);
  }

private:
  void describeFunction(const GlobalObject &Symbol, const FunctionDecl &Function) {
    FunctionTraits Traits = functionTraits(Function);
    bool IsRelaxed = Job.RelaxedConstexpr && Traits.IsConstexpr && !Traits.IsLambda;
    bool IsDefaulted = Traits.Space == ExecutionSpace::Host && isDeviceByDefault(Function);
    if (isDeviceLibraryFunction(Symbol.getName()) || IsRelaxed || IsDefaulted) {
      Traits.IsInferred |= Traits.Space == ExecutionSpace::Host;
      Traits.Space = ExecutionSpace::HostDevice;
    }
    Result.Functions[Symbol.getName()] = Traits;
    if (Traits.Space == ExecutionSpace::Kernel && !Symbol.isDeclarationForLinker())
      Result.Kernels.push_back({Symbol.getName().str(), pairingName(Function),
                                displayName(Function), parametersOf(*Function.getDefinition()),
                                boundOf(Function, MaxThreads), clusterOf(Function),
                                boundOf(Function, MaxClusterSize), launchedRowWidths(Function),
                                launchedBlock(Function)});
  }

  VariableTraits describeVariable(const GlobalObject &Symbol, const VarDecl &Variable) const {
    using Role = VariableTraits::Role;
    std::optional<SymbolSpace> Space = memorySpace(Variable);
    if (!Space && Variable.isFileVarDecl() && isDeviceByDefault(Variable))
      Space = SymbolSpace::Global;
    Role Kind = Role::Host;
    if (isBuiltinVariable(Symbol.getName()))
      Kind = Role::Builtin;
    else if (Space)
      Kind = Role::Device;
    else if (Variable.isStaticLocal() && enclosingSpace(Variable) != ExecutionSpace::Host)
      Kind = Role::EachSideOwn;
    return {Kind,
            {Space.value_or(SymbolSpace::Global),
             Variable.isLocalVarDecl() ? Variable.getNameAsString() : displayName(Variable)}};
  }

  bool isDeviceByDefault(const Decl &Entity) const {
    return Job.DeviceByDefault && !findAnnotation(Entity, annotation::Host) &&
           !Context.getSourceManager().isInSystemHeader(Entity.getLocation());
  }

  std::string displayName(const NamedDecl &Entity) const {
    PrintingPolicy Policy = Context.getPrintingPolicy();
    Policy.SuppressUnwrittenScope = true;
    std::string Name;
    raw_string_ostream Out(Name);
    Entity.getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
    return Name;
  }

  std::string pairingName(const FunctionDecl &Kernel) {
    std::string Name;
    raw_string_ostream Out(Name);
    if (Mangler->shouldMangleDeclName(&Kernel))
      Mangler->mangleName(GlobalDecl(&Kernel), Out);
    else
      Out << Kernel.getName();
    // The lambdas of one macro expansion share a position.
    if (unsigned Earlier = PairingNameUses[Name]++)
      Out << '.' << Earlier;
    return Name;
  }

  std::vector<ParameterPassing> parametersOf(const FunctionDecl &Kernel) const {
    const CodeGen::CGFunctionInfo &Convention = CodeGen::arrangeFreeFunctionType(
        Generator.CGM(), Context.getCanonicalType(Kernel.getType()).castAs<FunctionProtoType>());
    std::vector<ParameterPassing> Parameters;
    for (auto [Parameter, Argument] : zip(Kernel.parameters(), Convention.arguments())) {
      QualType Type = Parameter->getType();
      TypeInfoChars Layout = Context.getTypeInfoInChars(Type);
      const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
      Parameters.push_back({unsigned(Layout.Width.getQuantity()),
                            unsigned(Layout.Align.getQuantity()),
                            Type.isConstQualified() && !(Class && Class->hasMutableFields()),
                            Argument.info.isIndirect(), piecesOf(Argument.info)});
    }
    return Parameters;
  }

  SmallVector<unsigned, 2> piecesOf(const CodeGen::ABIArgInfo &Passing) const {
    if (!Passing.isDirect() && !Passing.isExtend())
      return {};
    auto *Parts = dyn_cast<StructType>(Passing.getCoerceToType());
    if (!Parts || !Passing.isDirect() || !Passing.getCanBeFlattened())
      return {Passing.getDirectOffset()};
    SmallVector<unsigned, 2> Offsets;
    for (TypeSize Offset : Code.getDataLayout().getStructLayout(Parts)->getMemberOffsets())
      Offsets.push_back(Passing.getDirectOffset() + Offset.getFixedValue());
    return Offsets;
  }

  ASTContext &Context;
  CodeGenerator &Generator;
  const CompileJob &Job;
  const llvm::Module &Code;
  std::unique_ptr<ItaniumMangleContext> Mangler;
  StringMap<unsigned> PairingNameUses;
  Declarations Result;
};

/// Programs delete objects through an abstract class whose destructor is not virtual, and GCC then
/// runs that destructor. Clang makes its complete form a trap, so calls go to its base form.
class AbstractDestructors : public ASTConsumer {
public:
  explicit AbstractDestructors(CodeGenerator &Generator) : Generator(Generator) {}

  void HandleTagDeclDefinition(TagDecl *Tag) override {
    const auto *Class = dyn_cast<CXXRecordDecl>(Tag);
    if (Class && !Class->isInvalidDecl() && !Class->isTemplated() && Class->isAbstract() &&
        Class->getNumVBases() == 0)
      Classes.push_back(Class);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Context.getDiagnostics().hasErrorOccurred())
      return;
    for (const CXXRecordDecl *Class : Classes) {
      const CXXDestructorDecl *Destructor = Class->getDestructor();
      if (!Destructor || !Destructor->isUsed() || Destructor->isVirtual() ||
          Destructor->isTrivial())
        continue;
      Generator.GetAddrOfGlobal({Destructor, Dtor_Base}, /*isForDefinition=*/false);
      Forms.emplace_back(Generator.GetMangledName({Destructor, Dtor_Complete}),
                         Generator.GetMangledName({Destructor, Dtor_Base}));
    }
  }

  void redirectCalls(llvm::Module &Code) const {
    for (auto [Complete, Base] : Forms)
      if (llvm::Function *Trap = Code.getFunction(Complete))
        Trap->replaceAllUsesWith(Code.getFunction(Base));
  }

private:
  CodeGenerator &Generator;
  std::vector<const CXXRecordDecl *> Classes;
  std::vector<std::pair<StringRef, StringRef>> Forms;
};

/// Clang gives a variable debug information where it is defined, and a dynamic shared array never
/// is.
class DynamicSharedArrays : public ASTConsumer {
public:
  explicit DynamicSharedArrays(CodeGenerator &Generator) : Generator(Generator) {}

  void HandleTranslationUnit(ASTContext &) override {
    // After an error there is no module.
    if (!Generator.GetModule())
      return;
    for (const GlobalVariable &Symbol : Generator.GetModule()->globals())
      if (const auto *Variable =
              dyn_cast_or_null<VarDecl>(Generator.GetDeclForMangledName(Symbol.getName()));
          Variable && Symbol.isDeclaration() && memorySpace(*Variable) == SymbolSpace::Shared)
        Generator.CompleteExternalDeclaration(const_cast<VarDecl *>(Variable));
  }

private:
  CodeGenerator &Generator;
};

struct Attempt {
  /// Notes an error of the parser or of semantic analysis that comes up as a template is read.
  void notice(const Diagnostic &Info) {
    unsigned Id = Info.getID();
    bool IsOfLanguage = (Id > diag::DIAG_START_PARSE && Id < diag::NUM_BUILTIN_PARSE_DIAGNOSTICS) ||
                        (Id > diag::DIAG_START_SEMA && Id < diag::NUM_BUILTIN_SEMA_DIAGNOSTICS);
    if (!IsOfLanguage || !Running || !Running->hasSema() ||
        Info.getDiags()->getDiagnosticLevel(Id, Info.getLocation()) < DiagnosticsEngine::Error)
      return;
    const Scope *Reading = Running->getSema().getCurScope();
    if (!Reading || !Reading->getTemplateParamParent())
      return;
    FailsInTemplate = true;
    StringRef Wording = Info.getDiags()->getDiagnosticIDs()->getDescription(Id);
    TemplateLacksType |= Wording.contains("incomplete") || Wording.contains("undefined template");
  }

  Unit Parsed;
  bool FailsInTemplate = false;
  bool TemplateLacksType = false; ///< It may be complete by the time of the instantiation.
  CompilerInstance *Running = nullptr;
};

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(const CompileJob &Job, TextFor Sides, LLVMContext &Context, Diagnostics &Diags,
              Attempt &Result)
      : Job(Job), Sides(Sides), Context(Context), Diags(Diags), Result(Result) {}

  void ExecuteAction() override {
    SaveAndRestore Running(Result.Running, &getCompilerInstance());
    ASTFrontendAction::ExecuteAction();
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    Generator =
        CreateLLVMCodeGen(Compiler.getDiagnostics(), Job.Input, &Compiler.getVirtualFileSystem(),
                          Compiler.getHeaderSearchOpts(), Compiler.getPreprocessorOpts(),
                          Compiler.getCodeGenOpts(), Context);
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(makeCudaRules(Job, Sides, Diags));
    Destructors = new AbstractDestructors(*Generator);
    Consumers.emplace_back(Destructors);
    Consumers.emplace_back(Generator);
    if (Job.Device.Debug)
      Consumers.push_back(std::make_unique<DynamicSharedArrays>(*Generator));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  void EndSourceFileAction() override {
    if (Diags.hasErrors() || getCompilerInstance().getDiagnostics().hasErrorOccurred())
      return;
    Destructors->redirectCalls(*Generator->GetModule());
    Result.Parsed.Declared =
        Describer(getCompilerInstance().getASTContext(), *Generator, Job).run();
    Result.Parsed.Code.reset(Generator->ReleaseModule());
  }

private:
  const CompileJob &Job;
  const TextFor Sides;
  LLVMContext &Context;
  Diagnostics &Diags;
  Attempt &Result;
  CodeGenerator *Generator = nullptr;
  AbstractDestructors *Destructors = nullptr;
};

/// The last of a diagnostic's arguments that is a name.
std::string lastNameIn(const Diagnostic &Info) {
  std::string Last;
  for (unsigned Index = 0; Index < Info.getNumArgs(); ++Index) {
    DiagnosticsEngine::ArgumentKind Kind = Info.getArgKind(Index);
    std::string Name;
    if (Kind == DiagnosticsEngine::ak_std_string)
      Name = Info.getArgStdStr(Index);
    else if (Kind == DiagnosticsEngine::ak_c_string)
      Name = Info.getArgCStr(Index);
    else if (Kind == DiagnosticsEngine::ak_declarationname)
      Name = DeclarationName::getFromOpaqueInteger(Info.getRawArg(Index)).getAsString();
    if (!Name.empty())
      Last = Name;
  }
  return Last;
}

/// nvcc takes `A<T>::get<0>()` and `cast<A<T>::type>(x)` without the `template` and the `typename`
/// that C++ asks for. Clang finds such places.
class MissingKeywords {
public:
  explicit MissingKeywords(StringRef Text) : Text(Text) {}

  bool take(const Diagnostic &Info) {
    switch (Info.getID()) {
    case diag::fatal_too_many_errors:
      return !Insertions.empty();
    case diag::err_missing_dependent_template_keyword:
    case diag::err_template_kw_missing:
      return insertBefore(templateNameOf(Info), "template ");
    case diag::err_typename_missing:
    case diag::err_typename_missing_template:
      return insertBefore(textFrom(Info).data(), "typename ");
    default:
      return false;
    }
  }

  bool empty() const { return Insertions.empty(); }

  std::string completedText() const {
    std::string Completed = Text.str();
    for (auto [Offset, Keyword] : reverse(Insertions))
      Completed.insert(Offset, Keyword);
    return Completed;
  }

private:
  StringRef textFrom(const Diagnostic &Info) const {
    return Text.substr(Info.getSourceManager().getFileOffset(Info.getLocation()));
  }

  /// The name stands at or after the diagnostic's location.
  const char *templateNameOf(const Diagnostic &Info) const {
    constexpr size_t Reach = 4096;
    std::string Name = lastNameIn(Info);
    SmallVector<StringRef> Parts;
    if (Name.empty() || !Regex("(^|[^[:alnum:]_])(" + Regex::escape(Name) + ")[[:space:]]*[<#]")
                             .match(textFrom(Info).take_front(Reach), &Parts))
      return nullptr;
    return Parts[2].data();
  }

  bool insertBefore(const char *Place, StringRef Keyword) {
    if (!Place || Text.take_front(Place - Text.data()).ends_with(Keyword))
      return false;
    Insertions.emplace(Place - Text.data(), Keyword);
    return true;
  }

  StringRef Text;
  std::map<size_t, StringRef> Insertions;
};

Attempt tryToParse(StringRef Text, TextFor Sides, const Invocation &Settings, const CompileJob &Job,
                   LLVMContext &Context, Diagnostics &Diags) {
  auto OnText = std::make_shared<CompilerInvocation>(*Settings);
  PreprocessorOptions &Macros = OnText->getPreprocessorOpts();
  Macros.UsePredefines = false;
  Macros.Macros.clear();
  Macros.Includes.clear();
  Macros.MacroIncludes.clear();
  InputKind Kind = InputKind(Language::CXX).getPreprocessed();
  OnText->getFrontendOpts().Inputs = {FrontendInputFile(MemoryBufferRef(Text, Job.Input), Kind)};
  // Clang's sanitizers crash unless the text stands for a file.
  if (!OnText->getLangOpts().Sanitize.empty()) {
    Macros.addRemappedFile(Job.Input, MemoryBuffer::getMemBuffer(Text, Job.Input).release());
    OnText->getFrontendOpts().Inputs = {FrontendInputFile(Job.Input, Kind)};
  }

  Attempt Result;
  MissingKeywords Missing(Text);
  runAction(OnText, std::make_unique<ParseAction>(Job, Sides, Context, Diags, Result), Diags,
            [&](const Diagnostic &Info) {
              if (Missing.take(Info))
                return true;
              Result.notice(Info);
              return false;
            });
  if (Missing.empty() || Diags.hasErrors())
    return Result;
  return tryToParse(Missing.completedText(), Sides, Settings, Job, Context, Diags);
}

} // namespace

Unit parse(StringRef Text, TextFor Sides, const Invocation &Settings, const CompileJob &Job,
           LLVMContext &Context, Diagnostics &Diags) {
  Diagnostics Said = Diags.deferred();
  Attempt First = tryToParse(Text, Sides, Settings, Job, Context, Said);
  if (!(Sides == TextFor::Device ? First.FailsInTemplate : First.TemplateLacksType)) {
    Diags.takeOver(Said);
    return std::move(First.Parsed);
  }
  // Putting templates off can change what a name means, so it is only the second choice.
  auto Lenient = std::make_shared<CompilerInvocation>(*Settings);
  Lenient->getLangOpts().DelayedTemplateParsing = true;
  return tryToParse(Text, Sides, Lenient, Job, Context, Diags).Parsed;
}

} // namespace waste
