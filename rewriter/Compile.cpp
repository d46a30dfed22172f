#include "rewriter/Compile.h"

#include "rewriter/Backend.h"
#include "rewriter/frontend/Coverage.h"
#include "rewriter/frontend/DemoteDoubles.h"
#include "rewriter/frontend/Editing.h"
#include "rewriter/frontend/HostSide.h"
#include "rewriter/frontend/NameRequests.h"
#include "rewriter/frontend/Parse.h"
#include "rewriter/frontend/Relocatable.h"
#include "rewriter/ir/ModuleFile.h"
#include "rewriter/job/TimeTrace.h"
#include "rewriter/source/Preprocess.h"
#include "rewriter/source/Rewrite.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace waste {
namespace {

constexpr StringLiteral OwnImage = "__waste_image";

template <class Step> auto timed(StringRef Name, Step Run) {
  TimeTraceScope Timed(Name);
  return Run();
}

/// Parses on a thread of its own, since with Thrust or CUB each side takes seconds.
class BackgroundParse {
public:
  BackgroundParse(StringRef Text, const Invocation &Settings, const CompileJob &Job,
                  const Diagnostics &Diags)
      : Said(Diags.deferred()), Parser(startThread([&, Text] {
          TimeTraceScope Timed("Parse", "device");
          LLVMContext OwnContext;
          Unit Parsed = parse(Text, TextFor::Device, Settings, Job, OwnContext, Said);
          Declared = std::move(Parsed.Declared);
          if (raw_string_ostream Out(Bitcode); Parsed.Code)
            WriteBitcodeToFile(*Parsed.Code, Out);
        })) {}

  /// Says nothing if Diags has an error already, since most would be there twice.
  Unit finish(LLVMContext &Context, Diagnostics &Diags) {
    Parser.join();
    if (!Diags.hasErrors())
      Diags.takeOver(Said);
    if (Diags.hasErrors())
      return {};
    return {cantFail(parseBitcodeFile({Bitcode, "device"}, Context)), std::move(Declared)};
  }

private:
  Diagnostics Said;
  std::string Bitcode;
  Declarations Declared;
  llvm::thread Parser;
};

/// Each step stops early once Diags has an error; an Error is a failure of another kind.
class Compilation {
public:
  Compilation(const CompileJob &Job, Invocations Settings, Diagnostics &Diags)
      : Job(Job), Settings(std::move(Settings)), Diags(Diags) {
    reportThrough(Context, Diags);
    if (Job.Coverage && Job.Wanted == CompileJob::Product::Object)
      Covered = std::make_unique<Coverage>(*Job.Coverage);
  }

  Error run() {
    Sides = timed("Preprocess", [&] { return preprocess(Job, Settings.AsAsked, Diags); });
    if (Diags.hasErrors())
      return Error::success();
    Expected<std::string> Product = makeProduct();
    if (!Product || Diags.hasErrors())
      return Product.takeError();

    bool RuleIsProduct = Job.Wanted == CompileJob::Product::Dependencies;
    if (!Sides.DependencyFile.empty() && !(RuleIsProduct && Sides.DependencyFile == "-"))
      if (Error Failure = writeFile(Sides.DependencyFile, Sides.DependencyRule);
          Failure || RuleIsProduct)
        return Failure;
    return writeFile(Job.Output, *Product);
  }

  bool hidClang() const { return Sides.HidClang; }
  bool failedToParse() const { return FailedToParse; }

private:
  Expected<std::string> makeProduct() {
    if (Job.Wanted == CompileJob::Product::Dependencies)
      return Sides.DependencyRule;
    if (Job.Wanted == CompileJob::Product::Preprocessed)
      return preprocessToText(Job, Settings.AsAsked, Diags) + summarizeOtherViews();

    rewriteSides();
    if (Error Failure =
            joinErrors(keepSource("device.ii", *Sides.Device), keepSource("host.ii", hostSource())))
      return Failure;
    if (Job.Wanted == CompileJob::Product::PlainCpp || Diags.hasErrors())
      return printTokens(hostSource().Tokens, Job.Input, Layout::Readable);

    if (Job.isForDeviceOnly())
      return makeModuleFile();
    splitIntoSides();
    if (Diags.hasErrors())
      return "";
    if (Error Failure =
            joinErrors(keepIr("device.ll", *Devices[0].Code), keepIr("host.ll", *Host.Code)))
      return Failure;
    if (Error Failure = finishCoverage())
      return Failure;
    return makeObject();
  }

  void rewriteSides() {
    TimeTraceScope Timed("Rewrite");
    for (TokenizedSource *Side : {Sides.Device.get(), Sides.Host.get()})
      if (Side)
        rewriteToPlainCpp(*Side, Job.CompilerArguments,
                          Job.KeepsUnused || Job.Wanted == CompileJob::Product::PlainCpp, Diags);
  }

  Error finishCoverage() {
    if (!Covered)
      return Error::success();
    for (Function &Subject : *Host.Code)
      Covered->instrument(Subject, Host.Declared);
    Covered->finish(*Host.Code);
    return writeFile(Job.Coverage->Stem + ".gcno", Covered->notes());
  }

  /// ccache knows a source by what -E prints, which is the device side's view.
  std::string summarizeOtherViews() const {
    std::string Text;
    for (const std::string &Header : Sides.HostOnlyHeaders)
      Text += "# 1 \"" + Header + "\"\n";
    auto AddHash = [&](const std::string &Whose, const TokenizedSource *View) {
      if (View)
        Text += "/* The hash of " + Whose + "'s view is " +
                utohexstr(xxh3_64bits(printTokens(View->Tokens, Job.Input, Layout::Readable))) +
                ". */\n";
    };
    AddHash("the host side", Sides.Host.get());
    for (const auto &[Options, Source] : Sides.ForOtherCards)
      AddHash("compute_" + utostr(Options.Architecture), Source.get());
    return Text;
  }

  std::string makeModuleFile() {
    std::string Text = printTokens(Sides.Device->Tokens, Job.Input, Layout::Exact);
    if (Job.Relocatable)
      FileId = makeFileId(Job.Input, Text);
    Unit Parsed = timed("Parse", [&] {
      return parse(Text, TextFor::Device, Settings.ParseDevice, Job, Context, Diags);
    });
    FailedToParse = Diags.hasErrors();
    if (FailedToParse)
      return "";
    std::vector<std::string> Requests = takeNameRequests(*Parsed.Code);
    const DeviceSide Device =
        makeDeviceSide(std::move(Parsed.Code), Parsed.Declared, Job, FileId, Diags);
    return printModuleFile(*Device.Code, answerNameRequests(Requests, Parsed.Declared, Device));
  }

  void splitIntoSides() {
    std::string DeviceText = printTokens(Sides.Device->Tokens, Job.Input, Layout::Exact);
    std::string HostText =
        Sides.Host ? printTokens(Sides.Host->Tokens, Job.Input, Layout::Exact) : DeviceText;
    if (Job.Relocatable)
      FileId = makeFileId(Job.Input, DeviceText);

    std::optional<BackgroundParse> Second;
    if (HostText != DeviceText || Settings.ParseHost != Settings.ParseDevice)
      Second.emplace(DeviceText, Settings.ParseDevice, Job, Diags);
    Host = timed("Parse", [&] {
      return parse(HostText, Second ? TextFor::Host : TextFor::Both, Settings.ParseHost, Job,
                   Context, Diags);
    });
    Unit OnDevice = Second ? Second->finish(Context, Diags) : Unit();
    FailedToParse = Diags.hasErrors();
    if (FailedToParse)
      return;
    TimeTraceScope Timed("Split sides");
    Devices.push_back(makeDeviceSide(Second ? std::move(OnDevice.Code) : CloneModule(*Host.Code),
                                     (Second ? OnDevice : Host).Declared, Job, FileId, Diags,
                                     Covered.get()));
    if (!Diags.hasErrors() && !Covered)
      addOtherCards(DeviceText);
    makeHostSide(Host, Devices, Job.Relocatable ? LinkedImagePrefix.str() + FileId : OwnImage.str(),
                 Job, Diags);
  }

  /// Architectures for which the source reads the same share a module.
  void addOtherCards(StringRef DeviceText) {
    auto KeyOf = [](uint64_t Hash, const DeviceOptions &Options) {
      return std::pair(Hash, Options.Architecture < FirstArchitectureWithDoubles);
    };
    const uint64_t Usual = Sides.ForOtherCards.empty() ? 0 : xxh3_64bits(DeviceText);
    std::vector Keys{KeyOf(Usual, Job.Device)};
    for (auto &[Options, Source] : Sides.ForOtherCards) {
      Diagnostics Said = Diags.deferred();
      std::string Text;
      if (Source) {
        rewriteToPlainCpp(*Source, Job.CompilerArguments, Job.KeepsUnused, Said);
        Text = printTokens(Source->Tokens, Job.Input, Layout::Exact);
      }
      const auto Key = KeyOf(Source ? xxh3_64bits(Text) : Usual, Options);
      if (const auto Same = find(Keys, Key); Same != Keys.end()) {
        Module &Shared = *Devices[Same - Keys.begin()].Code;
        DeviceOptions Widened = deviceOptions(Shared);
        Widened.Served += "," + Options.Served;
        setDeviceOptions(Shared, Widened);
        continue;
      }
      const CompileJob Variant = Job.withDevice(Options);
      Unit Parsed = timed("Parse", [&] {
        return parse(Source ? Text : DeviceText, TextFor::Device, Settings.ParseDevice, Variant,
                     Context, Said);
      });
      DeviceSide Made;
      if (!Said.hasErrors())
        Made = makeDeviceSide(std::move(Parsed.Code), Parsed.Declared, Variant, FileId, Said);
      Diags.leaveOut(Options.Architecture, Said);
      if (!Said.hasErrors()) {
        Devices.push_back(std::move(Made));
        Keys.push_back(Key);
      }
    }
  }

  /// Device code joins the host's only after that is optimized, so no host option touches it.
  Expected<std::string> makeObject() {
    optimizeHost(*Host.Code, Settings.AsAsked, Diags);
    std::vector<std::string> Kernels;
    const bool HasCode = any_of(Devices, std::mem_fn(&DeviceSide::hasCode));
    std::vector<std::unique_ptr<Module>> Modules;
    Modules.reserve(Devices.size());
    for (DeviceSide &Each : Devices)
      Modules.push_back(std::move(Each.Code));
    if (HasCode && Job.Relocatable) {
      embedRelocatableCode(*Host.Code, Modules, FileId);
    } else if (HasCode) {
      Expected<LoweredImage> Lowered = lowerDevice(std::move(Modules), OwnImage, Job.Kernels,
                                                   /*AsOneModule=*/!Job.KeepPrefix.empty(), Diags);
      if (!Lowered)
        return Lowered.takeError();
      if (!Lowered->Code)
        return "";
      if (Error Failure = keepIr("lowered.ll", *Lowered->Code))
        return Failure;
      if (Linker::linkModules(*Host.Code, std::move(Lowered->Code)))
        return "";
      makeInternal(*Host.Code->getNamedGlobal(OwnImage));
      Kernels = std::move(Lowered->Objects);
    }
    return generateObject(*Host.Code, std::move(Kernels), Settings.AsAsked, Job.Kernels, Diags);
  }

  const TokenizedSource &hostSource() const { return Sides.Host ? *Sides.Host : *Sides.Device; }

  Error keep(StringRef Suffix, function_ref<void(raw_ostream &)> Print) const {
    if (Job.KeepPrefix.empty())
      return Error::success();
    std::string Text;
    raw_string_ostream Out(Text);
    Print(Out);
    return writeFile(Job.KeepPrefix + "." + Suffix.str(), Text);
  }

  Error keepSource(StringRef Suffix, const TokenizedSource &Source) const {
    return keep(Suffix, [&](raw_ostream &Out) {
      Out << printTokens(Source.Tokens, Job.Input, Layout::Readable);
    });
  }

  Error keepIr(StringRef Suffix, const Module &Code) const {
    return keep(Suffix, [&](raw_ostream &Out) { Out << Code; });
  }

  const CompileJob &Job;
  Invocations Settings;
  Diagnostics &Diags;
  LLVMContext Context;
  PreprocessedSides Sides;
  bool FailedToParse = false;
  std::string FileId;
  Unit Host;
  std::vector<DeviceSide> Devices; ///< The first is for the default card.
  std::unique_ptr<Coverage> Covered;
};

Expected<bool> compileAsEitherCompiler(const CompileJob &Job) {
  Diagnostics Diags(Job);
  std::optional<Invocations> Settings = makeInvocations(Job, Diags);
  if (!Settings)
    return false;
  bool HidClang = false, FailedToParse = false;
  auto Attempt = [&](const CompileJob &Tried, Diagnostics &Said) {
    Compilation Whole(Tried, *Settings, Said);
    Error Failure = Whole.run();
    HidClang |= Whole.hidClang();
    FailedToParse |= Whole.failedToParse();
    return Failure;
  };
  Diagnostics First = Diags.deferred(), Second = Diags.deferred();
  Error Failure = Attempt(Job, First);
  // The branch that is meant for Clang may be the one that works.
  bool TriesAgain = !Failure && First.hasErrors() && HidClang;
  if (TriesAgain) {
    CompileJob Open = Job;
    Open.ShowsClang = true;
    Failure = Attempt(Open, Second);
  }
  if (TriesAgain && !Second.hasErrors()) {
    Diags.takeOver(Second);
  } else if (!Failure && FailedToParse) {
    // A misspelt name's hint comes from the declarations that nothing names.
    CompileJob Whole = Job;
    Whole.KeepsUnused = true;
    Failure = Attempt(Whole, Diags);
  } else {
    Diags.takeOver(First);
  }
  if (Failure)
    return Failure;
  return !Diags.hasErrors();
}

} // namespace

Expected<bool> compileCuda(const CompileJob &Job) {
  return runTraced(Job.TimeTrace, [&] {
    TimeTraceScope Timed("Compile", Job.Input);
    return compileAsEitherCompiler(Job);
  });
}

} // namespace waste
