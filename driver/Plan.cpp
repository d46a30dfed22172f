#include "driver/Plan.h"

#include "driver/CommandLine.h"
#include "driver/Linking.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/Threading.h"

#include <boost/filesystem/operations.hpp>

using namespace llvm;
using namespace llvm::opt;
namespace fs = boost::filesystem;

namespace waste {
namespace {

std::string stemOf(const Input &Source) { return fs::path(Source.Path).stem().string(); }

/// Whether a flag makes the compiler name other files after its output.
bool writesBesideOutput(StringRef Flag) {
  static const Regex Pattern("^-(-?coverage|ftest-coverage|fprofile-|fstack-usage|gsplit-dwarf|"
                             "save-temps|MM?D$)");
  return Pattern.match(Flag);
}

class Planner {
public:
  Planner(const Request &Asked, Workspace &Files) : Asked(Asked), Args(Asked.Args), Files(Files) {
    copy_if(Asked.Inputs, std::back_inserter(Sources), std::mem_fn(&Input::isSource));
  }

  Expected<Plan> plan() {
    if (Asked.Inputs.front().Kind == InputKind::Program) {
      planRun(Asked.Inputs.front().Path);
      return Result;
    }
    if (Error Failure = Asked.Wanted <= Goal::Objects ? planEachSource() : planOneOutput())
      return Failure;
    if (Error Failure = checkDestinations())
      return Failure;
    if (Asked.Wanted >= Goal::Objects)
      Result.CompilesAtOnce = std::max(threads(), 1U);
    return Result;
  }

private:
  /// 0 without -t.
  unsigned threads() const {
    if (!Args.hasArg(OPT_threads))
      return 0;
    return hardware_concurrency(numberOf(Args, OPT_threads, 1)).compute_thread_count();
  }

  /// For one of so many steps that run at once.
  KernelJob kernelJob(size_t Steps) const {
    KernelJob Job = Asked.CudaJob.Kernels;
    Job.Threads = threads() == 0 ? 0 : std::max<size_t>(threads() / Steps, 1);
    return Job;
  }

  std::string inOutputFolder(const std::string &Name) const {
    return (fs::path(Args.getLastArgValue(OPT_output_directory).str()) / Name).string();
  }

  std::string destination(const std::string &Default) const {
    return Args.getLastArgValue(OPT_output, Default).str();
  }

  std::string objectName(const Input &Source) const {
    return inOutputFolder(stemOf(Source) + ".o");
  }

  /// Each of these options is named after the suffix of its output.
  std::string moduleSuffix() const {
    return Args.getLastArg(OPT_ptx, OPT_cubin, OPT_fatbin, OPT_ltoir)->getOption().getName().str();
  }

  Error planEachSource() {
    if (Sources.empty())
      return createStringError("there is no source file to compile");
    if (Sources.size() > 1 && Args.hasArg(OPT_output) && Asked.Wanted != Goal::Dependencies)
      return createStringError("'-o' names one file, but there are " + Twine(Sources.size()) +
                               " sources");
    if (Asked.Wanted == Goal::Dependencies)
      planRulesOnly();
    else
      for (const Input &Source : Sources)
        if (Error Failure = planSource(Source))
          return Failure;
    return Error::success();
  }

  void planRulesOnly() {
    DependencyJob Job = dependencyJob(destination("-"));
    for (const Input &Source : Sources)
      addCompile(Source, Goal::Dependencies, "/dev/null",
                 addRule(Job, Args.hasArg(OPT_MM) ? "-MM" : "-M", objectName(Source)));
    Result.Finishes.emplace_back(std::move(Job));
  }

  Error planSource(const Input &Source) {
    std::string Default = objectName(Source);
    if (Asked.Wanted == Goal::Preprocessed) {
      Default = "-";
    } else if (Asked.Wanted != Goal::Objects) {
      bool IsCpp = Asked.Wanted == Goal::PlainCpp;
      std::string Phase = IsCpp ? "cuda" : moduleSuffix();
      if (Source.Kind != InputKind::Cuda)
        return createStringError("'-" + Phase + "' takes CUDA sources, and '" + Source.Path +
                                 "' is none");
      Default = inOutputFolder(IsCpp ? fs::path(Source.Path).filename().string() + ".cpp.ii"
                                     : stemOf(Source) + "." + Phase);
    }
    std::string Destination = destination(Default);
    std::string Output = any_of(Asked.HostFlags, writesBesideOutput)
                             ? Files.outputInPlace(Destination)
                             : Files.output(Destination);
    addCompile(Source, Asked.Wanted, Output,
               planRuleBeside(Destination == "-" ? objectName(Source) : Destination));
    placeSideFiles(
        fs::path(Destination == "-" ? objectName(Source) : Destination).replace_extension());
    return Error::success();
  }

  Error planOneOutput() {
    const char *Default = Asked.Wanted == Goal::Archive      ? "a.a"
                          : Asked.Wanted == Goal::DeviceLink ? "a_dlink.o"
                                                             : "a.out";
    std::string Destination = destination(inOutputFolder(Default));
    Words Objects = planObjects(Destination);
    std::string Output = Files.output(Destination);
    if (Asked.Wanted == Goal::DeviceLink) {
      addDeviceLink(Objects, Output, Destination);
      return Error::success();
    }
    if (needsDeviceLink())
      Objects.push_back(addDeviceLink(Objects, Files.temporary("dlink.o"), Destination));
    if (Asked.Wanted == Goal::Archive) {
      for (const Input &File : Asked.Inputs)
        if (File.Kind == InputKind::Library)
          return createStringError("'-lib' cannot put the library '" + File.Path + "' in another");
      Result.Finishes.emplace_back(archiveCommand(Asked, Objects, Output));
      return Error::success();
    }
    Expected<Words> Link = linkCommand(Asked, Objects, Output);
    if (!Link)
      return Link.takeError();
    Result.Finishes.emplace_back(std::move(*Link));
    if (Args.hasArg(OPT_run))
      planRun(Destination);
    return Error::success();
  }

  /// Returns the objects that are given or will be compiled, in the command line's order.
  Words planObjects(const std::string &Destination) {
    Words Objects;
    for (const Input &File : Asked.Inputs) {
      if (File.Kind == InputKind::Object)
        Objects.push_back(File.Path);
      if (!File.isSource())
        continue;
      Objects.push_back(Files.temporary(stemOf(File) + ".o"));
      addCompile(File, Goal::Objects, Objects.back(),
                 planRuleBeside(Sources.size() == 1 ? Destination : objectName(File)));
      // As with GCC: main.gcno for the program main, and otherwise PROGRAM-main.gcno.
      fs::path Stem = fs::path(Destination).replace_extension();
      placeSideFiles(Stem.filename() == stemOf(File) ? Stem : Stem.string() + "-" + stemOf(File));
    }
    return Objects;
  }

  /// A name that the user gave gets Part added, where it must serve several steps.
  std::string timeTraceName(const std::string &Stem, const std::string &Part) const {
    if (!Args.hasArg(OPT_time_trace, OPT_time_trace_file))
      return "";
    std::string Given = Args.getLastArgValue(OPT_time_trace_file, "-").str();
    return (Given == "-" ? Stem : Part.empty() ? Given : Given + "-" + Part) + ".json";
  }

  /// Of the compile that was added last, whose object may be a temporary file.
  void placeSideFiles(const fs::path &Stem) {
    auto *Job = std::get_if<CompileJob>(&Result.Compiles.back());
    if (Job)
      Job->TimeTrace = timeTraceName(
          Stem.string(), Sources.size() > 1 ? fs::path(Job->Input).stem().string() : "");
    if (!Asked.CudaJob.Coverage)
      return;
    if (Job)
      Job->Coverage->Stem = Stem.string();
    else if (Asked.Wanted > Goal::Objects)
      append_values(std::get<Words>(Result.Compiles.back()), "-dumpbase",
                    fs::absolute(Stem).string());
  }

  bool needsDeviceLink() const {
    if (Asked.Wanted == Goal::Archive)
      return Args.hasArg(OPT_device_link);
    return !Args.hasArg(OPT_no_device_link) &&
           (Asked.CudaJob.Relocatable || Sources.size() < Asked.Inputs.size() ||
            !deviceLinkInputs(Asked, {}).empty());
  }

  std::string addDeviceLink(const Words &Objects, std::string Output,
                            const std::string &Destination) {
    std::string Stem = fs::path(Destination).replace_extension().string();
    Result.Finishes.emplace_back(DeviceLinkJob{deviceLinkInputs(Asked, Objects), Output,
                                               Asked.CudaJob.Triple, kernelJob(1),
                                               timeTraceName(Stem + "-dlink", "dlink")});
    return Output;
  }

  void planRun(const std::string &Program) {
    Result.ProgramToRun = {fs::path(Program).has_parent_path() ? Program : "./" + Program};
    for (const std::string &Item : Args.getAllArgValues(OPT_run_args))
      append_range(Result.ProgramToRun, splitLikeShell(Item));
  }

  DependencyJob dependencyJob(const std::string &DefaultFile) {
    return {{}, Files.output(Args.getLastArgValue(OPT_MF, DefaultFile).str()), Args.hasArg(OPT_MP)};
  }

  /// Returns the flags that make a compiler list the rule's prerequisites.
  Words addRule(DependencyJob &Job, const char *Flag, const std::string &Target) {
    Job.Rules.push_back(
        {Args.getLastArgValue(OPT_MT, escapeForMake(Target)).str(), Files.temporary("rule.d")});
    return {Flag, "-MT", "target", "-MF", Job.Rules.back().FromCompiler};
  }

  /// Plans what -MD or -MMD asks for, and returns the flags that the compiler needs for it.
  Words planRuleBeside(const std::string &Target) {
    if (!Args.hasArg(OPT_MD, OPT_MMD))
      return {};
    DependencyJob Job = dependencyJob(fs::path(Target).replace_extension(".d").string());
    Words Flags = addRule(Job, Args.hasArg(OPT_MMD) ? "-MMD" : "-MD", Target);
    Result.Finishes.emplace_back(std::move(Job));
    return Flags;
  }

  void addCompile(const Input &Source, Goal Wanted, const std::string &Output, const Words &Extra) {
    if (Source.Kind == InputKind::Cuda)
      Result.Compiles.emplace_back(cudaCompile(Source, Wanted, Output, Extra));
    else
      Result.Compiles.emplace_back(hostCompile(Source, Wanted, Output, Extra));
  }

  CompileJob cudaCompile(const Input &Source, Goal Wanted, const std::string &Output,
                         const Words &Extra) const {
    CompileJob Job = Asked.CudaJob;
    Job.Kernels = kernelJob(Sources.size());
    Job.Input = Source.Path;
    Job.Output = Output;
    Job.Wanted = Wanted == Goal::Dependencies   ? CompileJob::Product::Dependencies
                 : Wanted == Goal::Preprocessed ? CompileJob::Product::Preprocessed
                 : Wanted == Goal::PlainCpp     ? CompileJob::Product::PlainCpp
                 : Wanted == Goal::ModuleFile   ? CompileJob::Product::ModuleFile
                                                : CompileJob::Product::Object;
    append_range(Job.CompilerArguments, Extra);
    if (Args.hasArg(OPT_keep))
      Job.KeepPrefix =
          (fs::path(Args.getLastArgValue(OPT_keep_dir).str()) / stemOf(Source)).string();
    return Job;
  }

  Words hostCompile(const Input &Source, Goal Wanted, const std::string &Output,
                    const Words &Extra) const {
    Words Command = {Asked.HostCompiler, Wanted == Goal::Objects ? "-c" : "-E"};
    if (Source.Kind == InputKind::Cpp)
      append_range(Command, cppFlags(Args));
    append_range(Command, concat<const std::string>(Asked.HostFlags, Extra));
    append_values(Command, "-x", Source.Kind == InputKind::C ? "c" : "c++", Source.Path, "-o",
                  Output);
    return Command;
  }

  Error checkDestinations() const {
    Words Destinations = Files.destinations();
    for (const std::string &Path : Destinations) {
      if (count(Destinations, Path) > 1)
        return createStringError("'" + Path + "' would be written twice");
      for (const Input &File : Asked.Inputs)
        if (boost::system::error_code Ignored; fs::equivalent(Path, File.Path, Ignored))
          return createStringError("the output would overwrite the input '" + File.Path + "'");
    }
    return Error::success();
  }

  const Request &Asked;
  const ArgList &Args;
  Workspace &Files;
  std::vector<Input> Sources;
  Plan Result;
};

} // namespace

Expected<Plan> makePlan(const Request &Asked, Workspace &Files) {
  return Planner(Asked, Files).plan();
}

} // namespace waste
