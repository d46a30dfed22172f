#include "rewriter/job/Invocation.h"

#include "rewriter/job/ClangRelease.h"
#include "rewriter/job/CudaRelease.h"

#include "clang/Driver/Options.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/Utils.h"
#include "clang/Serialization/PCHContainerOperations.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace llvm;

namespace waste {
namespace {

using ArgumentList = std::vector<std::string>;

/// These come before the user's arguments, which may override them.
const ArgumentList Defaults = {
    "-std=gnu++17",
    "-fPIC",
    // The newest GCC for which the C library keeps to the types that Clang has.
    "-fgnuc-version=12.2.0",
    // As in GCC.
    "-fsized-deallocation",
    "-fbracket-depth=2048",
    // Debian's valgrind gives up on Clang's DWARF 5.
    "-fdebug-default-version=4",
    "-Qunused-arguments",
    "-Wno-unknown-warning-option",
    // Clang gives these unasked, and GCC only on request.
    "-Wno-format-security",
    "-Wno-parentheses",
    "-Wno-switch",
};

/// Clang's objections to code that nvcc and GCC take quietly, or that only the rewritten text has.
const ArgumentList Leniencies = {
    "-Wno-absolute-value",
    "-Wno-asm-operand-widths",
    "-Wno-c++11-narrowing",
    "-Wno-c++17-extensions",
    "-Wno-c++20-extensions",
    "-Wno-c++23-extensions",
    "-Wno-c++98-compat-extra-semi",
    "-Wno-c99-designator",
    "-Wno-constant-logical-operand",
    "-Wno-deprecated-ofast",
    "-Wno-duplicate-decl-specifier",
    "-Wno-dynamic-exception-spec",
    "-Wno-empty-body",
    "-Wno-enum-constexpr-conversion",
    "-Wno-expansion-to-defined",
    "-Wno-extern-c-compat",
    "-Wno-gnu-line-marker",
    "-Wno-implicit-const-int-float-conversion",
    "-Wno-inconsistent-missing-override",
    "-Wno-instantiation-after-specialization",
    "-Wno-invalid-constexpr",
    "-Wno-invalid-source-encoding",
    "-Wno-literal-conversion",
    "-Wno-macro-redefined",
    "-Wno-misleading-indentation",
    "-Wno-mismatched-tags",
    "-Wno-missing-braces",
    "-Wno-missing-template-arg-list-after-template-kw",
    "-Wno-nan-infinity-disabled",
    "-Wno-non-pod-varargs",
    "-Wno-parentheses-equality",
    "-Wno-register",
    "-Wno-reserved-user-defined-literal",
    "-Wno-return-type-c-linkage",
    "-Wno-self-assign",
    "-Wno-tautological-compare",
    "-Wno-undefined-internal",
    "-Wno-undefined-var-template",
    "-Wno-unknown-attributes",
    "-Wno-unknown-pragmas",
    "-Wno-unneeded-internal-declaration",
    "-Wno-unqualified-std-cast-call",
    "-Wno-unused-const-variable",
    "-Wno-unused-lambda-capture",
    "-Wno-unused-private-field",
    "-Wno-unused-value",
    "-Wno-vla-cxx-extension",
};

/// The IR that both sides start from. No pass runs on it yet: -O2 only chooses the form that has
/// lifetime markers and no `optnone`, so that device code is the same at every host level.
const ArgumentList IrForm = {
    "-O2",
    "-fno-math-errno",
    "-fno-strict-aliasing",
    "-fno-strict-float-cast-overflow",
    "-fno-strict-return",
    "-fno-discard-value-names",
    "-Xclang",
    "-ffp-contract=fast-honor-pragmas",
};

/// Whether an option says what the text means or how its types are laid out, which the two sides
/// must agree on, or cannot reach the device's IR. Any other `-f` option is for the host alone.
bool isForBothSides(StringRef Argument) {
  static const Regex Language(
      "^(access-control|aligned-(new|allocation)|bracket-depth|char8_t|clang-abi-compat|concepts|"
      "constexpr-|coroutines|declspec|delayed-template-parsing|dollars-in-identifiers|"
      "elide-constructors|error-limit|(cxx-)?exceptions|(exec|input)-charset|gnu|asm$|lax-vector-"
      "conversions|"
      "ms-|new-alignment|operator-names|pack-struct|permissive|rtti|short-|(un)?signed-(char|"
      "bitfields)|"
      "sized-deallocation|template-|threadsafe-statics|(debug|file|macro)-prefix-map)");
  static const Regex Harmless(
      "^(PIC|pic|PIE|pie|color-diagnostics|diagnostics-|(data|function)-sections|max-errors|"
      "message-length|omit-frame-pointer|plt|stack-|strict-aliasing|visibility)");
  if (!Argument.consume_front("-f"))
    return Argument != "-pg" && Argument != "-p" && !Argument.starts_with("-mfpmath");
  Argument.consume_front("no-");
  return Language.match(Argument) || Harmless.match(Argument);
}

std::string architectureList(const DeviceOptions &Device) {
  if (Device.Architectures.empty())
    return utostr(Device.Architecture) + "0";
  SmallVector<std::string> Numbers;
  for (StringRef Target : split(Device.Architectures, ','))
    Numbers.push_back(Target.take_while(llvm::isDigit).str());
  Numbers.erase(unique(Numbers), Numbers.end());
  return join(Numbers, "0,") + "0";
}

ArgumentList nvccMacros(const CompileJob &Job) {
  ArgumentList Macros = identityMacros();
  append_values(Macros, "-D__CUDACC__", "-D__CUDACC_DEVICE_ATOMIC_BUILTINS__",
                "-D__NVCC_DIAG_PRAGMA_SUPPORT__",
                "-D__CUDA_ARCH_LIST__=" + architectureList(Job.Device));
  const std::pair<bool, const char *> Switches[] = {
      {Job.Relocatable, "-D__CUDACC_RDC__"},
      {Job.Device.Debug, "-D__CUDACC_DEBUG__"},
      {Job.ExtendedLambda, "-D__CUDACC_EXTENDED_LAMBDA__"},
      {Job.RelaxedConstexpr, "-D__CUDACC_RELAXED_CONSTEXPR__"},
      {Job.DeviceEmulation, "-D__DEVICE_EMULATION__"},
      {Job.PerThreadStream, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"}};
  for (auto [IsOn, Macro] : Switches)
    if (IsOn)
      Macros.emplace_back(Macro);
  return Macros;
}

std::vector<const char *> pointersTo(const ArgumentList &Arguments) {
  std::vector<const char *> Pointers;
  for (const std::string &Argument : Arguments)
    Pointers.push_back(Argument.c_str());
  return Pointers;
}

/// Leaves out what only GCC knows.
ArgumentList knownArguments(const ArgumentList &Arguments, Diagnostics &Diags) {
  namespace options = clang::driver::options;
  unsigned MissingIndex = 0, MissingCount = 0;
  opt::InputArgList Parsed = clang::driver::getDriverOptTable().ParseArgs(
      pointersTo(Arguments), MissingIndex, MissingCount, opt::Visibility(options::ClangOption));
  if (MissingCount != 0)
    Diags.error(unplaced("host compiler option '" + Arguments[MissingIndex] + "' needs a value"));

  ArgumentList Known;
  for (const opt::Arg *Argument : Parsed) {
    const opt::Option &Option = Argument->getOption();
    if (Option.matches(options::OPT_UNKNOWN) || Option.matches(options::OPT_INPUT) ||
        Option.hasFlag(options::Unsupported)) {
      Diags.report(Severity::Warning,
                   unplaced("host compiler option '" + Argument->getAsString(Parsed) +
                            "' is ignored for CUDA files"));
      continue;
    }
    // An object holds machine code, whatever the link does with the other objects.
    if (Option.matches(options::OPT_flto_EQ))
      continue;
    opt::ArgStringList Words;
    Argument->render(Parsed, Words);
    Known.insert(Known.end(), Words.begin(), Words.end());
    // In C++, GCC's option does not include this one.
    if (Known.back() == "-Wconversion" && !is_contained(Arguments, "-Wsign-conversion"))
      Known.emplace_back("-Wno-sign-conversion");
  }
  return Known;
}

Invocation invocationFor(std::initializer_list<ArgumentList> Parts, Diagnostics &Diags) {
  // No such program is run. Unless it is told the system's folders, Clang seeks them from its
  // place.
  ArgumentList Arguments = {"/usr/bin/clang++", "-c", "-x", "c++"};
  for (const ArgumentList &Part : Parts)
    append_range(Arguments, Part);

  CreateInvocationOptions Options;
  Options.Diags = makeDiagnosticsEngine(forwardTo(Diags));
  Invocation Settings = createInvocation(pointersTo(Arguments), Options);
  if (!Settings || Diags.hasErrors())
    return nullptr;
  Settings->getFrontendOpts().DisableFree = false;
  Settings->getCodeGenOpts().DisableFree = false;
  // Otherwise Clang prints a count of its own for each side.
  Settings->getDiagnosticOpts().ShowCarets = false;
  return Settings;
}

Invocation parseInvocation(const CompileJob &Job, const ArgumentList &User, Diagnostics &Diags) {
  Invocation Settings = invocationFor({Defaults, User, Leniencies, IrForm, {Job.Input}}, Diags);
  if (!Settings)
    return nullptr;
  Settings->getDependencyOutputOpts() = {};
  CodeGenOptions &CodeGen = Settings->getCodeGenOpts();
  // An alias would hide which constructor a call means.
  CodeGen.CXXCtorDtorAliases = false;
  CodeGen.DebugColumnInfo = true;
  CodeGen.setDebugInfo(std::max(CodeGen.getDebugInfo(), Job.Device.Debug
                                                            ? codegenoptions::FullDebugInfo
                                                            : codegenoptions::DebugLineTablesOnly));
  if (CodeGen.DwarfVersion == 0)
    CodeGen.DwarfVersion = 4;
  return Settings;
}

class Forwarder : public DiagnosticConsumer {
public:
  explicit Forwarder(Diagnostics &Diags, DiagnosticFilter Takes = nullptr)
      : Diags(Diags), Takes(Takes) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Info) override {
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    // Notes go the way of what they explain.
    if (Level != DiagnosticsEngine::Note)
      IsTaken = Takes && Takes(Info);
    if (IsTaken)
      return;
    SmallString<128> Text;
    Info.FormatDiagnostic(Text);
    StringRef Flag = Info.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(Info.getID());
    if (!Flag.empty())
      Text.append({" [-W", Flag, "]"});
    if (Info.getLocation().isInvalid()) {
      Diags.report(severityOf(Level), unplaced(Text));
      return;
    }

    const SourceManager &Sources = Info.getSourceManager();
    std::vector<SourceMessage> IncludedFrom;
    if (Level != DiagnosticsEngine::Note)
      IncludedFrom = includeChain(Sources, Info.getLocation());
    Diags.report(severityOf(Level), messageAt(Sources, Info.getLocation(), Text), IncludedFrom);
  }

private:
  static Severity severityOf(DiagnosticsEngine::Level Level) {
    switch (Level) {
    case DiagnosticsEngine::Note:
      return Severity::Note;
    case DiagnosticsEngine::Remark:
      return Severity::Remark;
    case DiagnosticsEngine::Warning:
      return Severity::Warning;
    default:
      return Severity::Error;
    }
  }

  static std::vector<SourceMessage> includeChain(const SourceManager &Sources,
                                                 SourceLocation Location) {
    std::vector<SourceMessage> Chain;
    PresumedLoc Place = Sources.getPresumedLoc(Sources.getFileLoc(Location));
    while (Place.isValid() && Place.getIncludeLoc().isValid()) {
      Place = Sources.getPresumedLoc(Place.getIncludeLoc());
      if (Place.isValid() && !StringRef(Place.getFilename()).starts_with("<"))
        Chain.insert(Chain.begin(), {Place.getFilename(), Place.getLine(), 0, ""});
    }
    return Chain;
  }

  Diagnostics &Diags;
  DiagnosticFilter Takes;
  bool IsTaken = false;
};

class SingleActionFactory : public tooling::FrontendActionFactory {
public:
  explicit SingleActionFactory(std::unique_ptr<FrontendAction> Action)
      : Action(std::move(Action)) {}
  std::unique_ptr<FrontendAction> create() override { return std::move(Action); }

private:
  std::unique_ptr<FrontendAction> Action;
};

} // namespace

std::optional<Invocations> makeInvocations(const CompileJob &Job, Diagnostics &Diags) {
  ArgumentList User = knownArguments(Job.CompilerArguments, Diags);
  const std::string Root = sys::path::parent_path(Job.ToolkitInclude).str();
  User.insert(User.begin(), {"--target=" + Job.Triple, "-resource-dir", Root + "/lib64/clang"});
  if (!Job.SystemFolders.empty())
    User.insert(User.begin(), "-nostdinc");
  for (const std::string &Folder : reverse(Job.SystemFolders))
    User.insert(User.begin(), "-idirafter" + Folder);
  ArgumentList Prelude = {"-include", Job.ToolkitInclude + "/cuda_runtime.h"};
  // A fortified C library would send a kernel's printf and memcpy to functions of its own.
  ArgumentList Toolkit = {"-U_FORTIFY_SOURCE", "-isystem", Job.ToolkitInclude, Job.Input};

  Invocations Result;
  Result.AsAsked =
      invocationFor({Defaults, nvccMacros(Job), Prelude, User, Leniencies, Toolkit}, Diags);
  Result.ParseHost = Result.ParseDevice = parseInvocation(Job, User, Diags);
  if (!all_of(User, isForBothSides)) {
    // <omp.h> still needs its directives understood, though none may start a thread.
    bool UsesOpenMp = Result.ParseHost && Result.ParseHost->getLangOpts().OpenMP != 0;
    erase_if(User, std::not_fn(isForBothSides));
    if (UsesOpenMp)
      User.emplace_back("-fopenmp-simd");
    Result.ParseDevice = parseInvocation(Job, User, Diags);
  }
  if (!Result.AsAsked || !Result.ParseHost || !Result.ParseDevice)
    return std::nullopt;
  return Result;
}

Invocation makePlainInvocation(const std::string &Triple, Diagnostics &Diags) {
  return invocationFor({Defaults, {"--target=" + Triple, "-"}}, Diags);
}

std::vector<std::string> deviceMacros(const CompileJob &Job) {
  std::string Number = std::to_string(Job.Device.Architecture);
  std::vector<std::string> Macros = {"__CUDA_ARCH__=" + Number + "0"};
  if (Job.Device.Variant)
    Macros.push_back("__CUDA_ARCH_FAMILY_SPECIFIC__=" + Number + "0");
  if (Job.Device.Variant == 'a')
    append_values(Macros, "__CUDA_ARCH_SPECIFIC__=" + Number + "0",
                  "__CUDA_ARCH_FEAT_SM" + Number + "_ALL=1");
  return Macros;
}

bool runAction(Invocation Settings, std::unique_ptr<FrontendAction> Action, Diagnostics &Diags,
               DiagnosticFilter Takes) {
  IntrusiveRefCntPtr<FileManager> Files = new FileManager(Settings->getFileSystemOpts());
  Forwarder Consumer(Diags, Takes);
  SingleActionFactory(std::move(Action))
      .runInvocation(std::move(Settings), Files.get(), std::make_shared<PCHContainerOperations>(),
                     &Consumer);
  return !Diags.hasErrors();
}

std::unique_ptr<DiagnosticConsumer> forwardTo(Diagnostics &Diags) {
  return std::make_unique<Forwarder>(Diags);
}

SourceMessage messageAt(const SourceManager &Sources, SourceLocation Location, const Twine &Text) {
  SourceLocation InFile = Sources.getFileLoc(Location);
  PresumedLoc Place = Sources.getPresumedLoc(InFile);
  if (Place.isInvalid())
    return unplaced(Text);
  return {Place.getFilename(), Place.getLine(), visibleColumn(Sources, InFile), Text.str()};
}

unsigned visibleColumn(const SourceManager &Sources, SourceLocation FileLocation) {
  auto [File, Offset] = Sources.getDecomposedLoc(FileLocation);
  unsigned Column = Sources.getColumnNumber(File, Offset);
  bool IsAfterMark = Column == Offset + 1 && Offset >= ByteOrderMark.size() &&
                     Sources.getBufferData(File).starts_with(ByteOrderMark);
  return IsAfterMark ? Column - ByteOrderMark.size() : Column;
}

} // namespace waste
