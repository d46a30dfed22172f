#include "rewriter/source/Preprocess.h"

#include "rewriter/source/Annotations.h"
#include "rewriter/source/Identity.h"

#include "clang/Basic/Builtins.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/StringSaver.h"

#include <map>

using namespace clang;
using namespace llvm;

namespace waste {
namespace {

/// Collects what Clang's lexer and preprocessor hand out.
class Recorder {
public:
  Recorder(Preprocessor &PP, StringRef ToolkitInclude, TokenizedSource &Result)
      : PP(PP), Sources(PP.getSourceManager()), ToolkitPrefix((ToolkitInclude + "/").str()),
        Result(Result), Saver(Result.Spellings) {
    constexpr size_t WithUsualHeaders = 500'000;
    Result.Tokens.reserve(WithUsualHeaders);
  }

  void addToken(const clang::Token &Lexed) {
    SmallString<64> Buffer;
    add(PP.getSpelling(Lexed, Buffer), categoryOf(Lexed), Lexed.getLocation());
    PreviousEnd = Lexed.getEndLoc();
    if (const Token &Added = Result.Tokens.back();
        Lexed.is(tok::identifier) && !Added.File->IsSystem &&
        Lexed.getIdentifierInfo()->getBuiltinID() >= Builtin::FirstTSBuiltin &&
        !Added.Text.starts_with("__builtin_") && !is_contained(Result.CpuBuiltins, Added.Text))
      Result.CpuBuiltins.push_back(Added.Text);
  }

  void addPragma(SourceLocation Location, const Twine &Text) {
    add(Text.str(), Token::Category::Pragma, Location);
    PreviousEnd = {};
  }

private:
  static Token::Category categoryOf(const clang::Token &Lexed) {
    if (Lexed.is(tok::identifier))
      return Token::Category::Identifier;
    if (tok::isStringLiteral(Lexed.getKind()))
      return Token::Category::String;
    return Lexed.getIdentifierInfo() ? Token::Category::Keyword : Token::Category::Other;
  }

  void add(StringRef Text, Token::Category Kind, SourceLocation Location) {
    SourceLocation InFile = Sources.getFileLoc(Location);
    Token Next{Saver.save(Text), nullptr, 0, 0, Kind, Location == PreviousEnd};
    // The tokens of a macro's body share a place, which is slow to find.
    if (InFile == PreviousPlace) {
      const Token &Previous = Result.Tokens.back();
      Next.File = Previous.File;
      Next.Line = Previous.Line;
      Next.Column = Previous.Column;
    } else {
      PresumedLoc Place = Sources.getPresumedLoc(InFile);
      Next.File = fileOf(InFile, Place);
      Next.Line = Place.getLine();
      Next.Column = visibleColumn(Sources, InFile);
    }
    PreviousPlace = InFile;
    Result.Tokens.push_back(Next);
  }

  const SourceFile *fileOf(SourceLocation Location, const PresumedLoc &Place) {
    bool InSystemHeader = Sources.isInSystemHeader(Location);
    const SourceFile *&Known =
        Files[{Sources.getFileID(Location), Place.getFilename(), InSystemHeader}];
    if (Known)
      return Known;

    StringRef Name = Place.getFilename();
    SourceFile File{Name.str(), nullptr, 0, InSystemHeader || Name.starts_with(ToolkitPrefix)};
    if (SourceLocation Include = Place.getIncludeLoc(); Include.isValid()) {
      PresumedLoc IncludePlace = Sources.getPresumedLoc(Include);
      File.Includer = fileOf(Sources.getExpansionLoc(Include), IncludePlace);
      File.IncludeLine = IncludePlace.getLine();
    }
    Known = &Result.Files.emplace_back(std::move(File));
    return Known;
  }

  Preprocessor &PP;
  const SourceManager &Sources;
  std::string ToolkitPrefix;
  TokenizedSource &Result;
  StringSaver Saver;
  std::map<std::tuple<FileID, const void *, bool>, const SourceFile *> Files;
  SourceLocation PreviousEnd;
  std::optional<SourceLocation> PreviousPlace;
};

/// Passes on the pragmas that are meant for the parser, with their macros expanded.
class PragmaRecorder : public PragmaHandler {
public:
  PragmaRecorder(Recorder &Output, StringRef Namespace) : Output(Output), Namespace(Namespace) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer Introducer, clang::Token &Next) override {
    std::string Text = Namespace.str();
    for (; Next.isNot(tok::eod); PP.Lex(Next))
      Text += (Text.empty() ? "" : " ") + PP.getSpelling(Next);
    Output.addPragma(Introducer.Loc, Text);
  }

private:
  Recorder &Output;
  StringRef Namespace;
};

/// nvcc reads its preprocessor's output as source, so a macro can expand to a `#pragma` line.
bool takeExpandedPragma(Preprocessor &PP, const clang::Token &Hash, Recorder &Output) {
  if (Hash.isNot(tok::hash) || PP.LookAhead(0).isNot(tok::identifier) ||
      PP.LookAhead(0).getIdentifierInfo()->getName() != "pragma")
    return false;
  clang::Token Next;
  PP.Lex(Next);
  std::string Text;
  auto IsOnLine = [&](const clang::Token &Later) {
    return !Later.isAtStartOfLine() && !Later.isAnnotation() && Later.isNot(tok::eof);
  };
  while (IsOnLine(PP.LookAhead(0))) {
    PP.Lex(Next);
    Text += (Text.empty() ? "" : " ") + PP.getSpelling(Next);
  }
  Output.addPragma(Hash.getLocation(), Text);
  return true;
}

/// The preprocessor consumes `#pragma GCC diagnostic`, but the parser needs it as well.
class DiagnosticPragmaRecorder : public PPCallbacks {
public:
  explicit DiagnosticPragmaRecorder(Recorder &Output) : Output(Output) {}

  void PragmaDiagnosticPush(SourceLocation Location, StringRef Namespace) override {
    Output.addPragma(Location, Namespace + " diagnostic push");
  }
  void PragmaDiagnosticPop(SourceLocation Location, StringRef Namespace) override {
    Output.addPragma(Location, Namespace + " diagnostic pop");
  }
  void PragmaDiagnostic(SourceLocation Location, StringRef Namespace, diag::Severity Level,
                        StringRef Option) override {
    StringRef Word = Level == diag::Severity::Ignored ? "ignored"
                     : Level < diag::Severity::Error  ? "warning"
                                                      : "error";
    Output.addPragma(Location, Namespace + " diagnostic " + Word + " \"" + Option + "\"");
  }

private:
  Recorder &Output;
};

/// Gathers the headers of several preprocessor runs into one rule.
class DependencyRule : public DependencyFileGenerator {
public:
  using DependencyFileGenerator::DependencyFileGenerator;
  void finishedMainFile(DiagnosticsEngine &) override {}

  std::string text() {
    std::string Text;
    raw_string_ostream Out(Text);
    outputDependencyFile(Out);
    return Text;
  }
};

void noteCpuConstraints(const TargetInfo &Cpu, TokenizedSource &Source) {
  for (char Letter : annotation::PtxLetters) {
    TargetInfo::ConstraintInfo Input(std::string{Letter}, ""), Output(std::string{'=', Letter}, "");
    if (Cpu.validateInputConstraint({}, Input))
      Source.CpuInputLetters += Letter;
    if (Cpu.validateOutputConstraint(Output))
      Source.CpuOutputLetters += Letter;
  }
}

struct SideResult {
  std::unique_ptr<TokenizedSource> Source = std::make_unique<TokenizedSource>();
  bool UsesDeviceMacros = false, HidClang = false;
};

class RecordAction : public PreprocessorFrontendAction {
public:
  RecordAction(const CompileJob &Job, DependencyRule &Dependencies, SideResult &Result)
      : Job(Job), Dependencies(Dependencies), Result(Result) {}

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    Output.emplace(PP, Job.ToolkitInclude, *Result.Source);
    for (StringRef Namespace : {"", "GCC", "clang"})
      PP.AddPragmaHandler(Namespace, new PragmaRecorder(*Output, Namespace));
    PP.addPPCallbacks(std::make_unique<DiagnosticPragmaRecorder>(*Output));
    adaptMacrosToFiles(PP, Job, Result.HidClang);
    Dependencies.attachToPreprocessor(PP);
    noteCpuConstraints(PP.getTargetInfo(), *Result.Source);

    PP.EnterMainSourceFile();
    clang::Token Next;
    for (PP.Lex(Next); Next.isNot(tok::eof); PP.Lex(Next))
      if (!Next.isAnnotation() && !takeExpandedPragma(PP, Next, *Output))
        Output->addToken(Next);

    Result.UsesDeviceMacros = any_of(deviceMacros(Job), [&](StringRef Definition) {
      const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Definition.split('=').first));
      return !Macro || Macro->isUsed();
    });
  }

private:
  const CompileJob &Job;
  DependencyRule &Dependencies;
  SideResult &Result;
  std::optional<Recorder> Output;
};

class PrintAction : public PreprocessorFrontendAction {
public:
  PrintAction(const CompileJob &Job, std::string &Text) : Job(Job), Out(Text) {}

  void ExecuteAction() override {
    adaptMacrosToFiles(getCompilerInstance().getPreprocessor(), Job, HidClang);
    PreprocessorOutputOptions Options = getCompilerInstance().getPreprocessorOutputOpts();
    Options.ShowCPP = true;
    DoPrintPreprocessedInput(getCompilerInstance().getPreprocessor(), &Out, Options);
  }

private:
  const CompileJob &Job;
  raw_string_ostream Out;
  bool HidClang = false;
};

Invocation withMacros(const Invocation &Settings, ArrayRef<std::string> Macros) {
  auto Copy = std::make_shared<CompilerInvocation>(*Settings);
  Copy->getDependencyOutputOpts() = {};
  for (const std::string &Macro : Macros)
    Copy->getPreprocessorOpts().addMacroDef(Macro);
  return Copy;
}

} // namespace

PreprocessedSides preprocess(const CompileJob &Job, const Invocation &Settings,
                             Diagnostics &Diags) {
  const DependencyOutputOptions &DependencyOptions = Settings->getDependencyOutputOpts();
  DependencyRule Dependencies(DependencyOptions);
  PreprocessedSides Result;
  auto RunSide = [&](const CompileJob &For, ArrayRef<std::string> Macros, Diagnostics &Said) {
    SideResult Side;
    runAction(withMacros(Settings, Macros), std::make_unique<RecordAction>(For, Dependencies, Side),
              Said);
    Result.HidClang |= Side.HidClang;
    return Side;
  };

  SideResult Device = RunSide(Job, deviceMacros(Job), Diags);
  Result.Device = std::move(Device.Source);
  size_t DeviceHeaderCount = Dependencies.getDependencies().size();
  if (Device.UsesDeviceMacros && !Job.isForDeviceOnly() && !Diags.hasErrors())
    Result.Host = RunSide(Job, {}, Diags).Source;
  for (const DeviceOptions &Other : Job.ForOtherCards) {
    // The macros of a variant were not there to be asked for.
    if (Diags.hasErrors() || (!Result.Host && !Other.Variant)) {
      Result.ForOtherCards.push_back({Other, nullptr});
      continue;
    }
    const CompileJob Variant = Job.withDevice(Other);
    Diagnostics Said = Diags.deferred();
    std::unique_ptr<TokenizedSource> Source = RunSide(Variant, deviceMacros(Variant), Said).Source;
    Diags.leaveOut(Other.Architecture, Said);
    if (!Said.hasErrors())
      Result.ForOtherCards.push_back({Other, std::move(Source)});
  }
  Result.HostOnlyHeaders = Dependencies.getDependencies().drop_front(DeviceHeaderCount);
  Result.DependencyFile = DependencyOptions.OutputFile;
  if (!Result.DependencyFile.empty())
    Result.DependencyRule = Dependencies.text();
  return Result;
}

std::string preprocessToText(const CompileJob &Job, const Invocation &Settings,
                             Diagnostics &Diags) {
  std::string Text;
  runAction(withMacros(Settings, deviceMacros(Job)), std::make_unique<PrintAction>(Job, Text),
            Diags);
  return Text;
}

} // namespace waste
