#include "driver/Runner.h"

#include "driver/Processes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>

using namespace llvm;

namespace waste {
namespace {

// A step that wastecc takes itself is described like a command in square brackets.

Words describe(const Words &Command) { return Command; }

Words describe(const CompileJob &Job) {
  // CMake learns the default architecture from these words.
  Words Line = {"[compile]", "-arch", "compute_" + utostr(Job.Device.Architecture)};
  append_range(Line, Job.CompilerArguments);
  append_values(Line, Job.Input, "-o", Job.Output);
  return Line;
}

Words describe(const DeviceLinkJob &Job) {
  Words Line = {"[device-link]"};
  append_range(Line, Job.Inputs);
  append_values(Line, "-o", Job.Output);
  return Line;
}

Words describe(const DependencyJob &Job) { return {"[dependencies]", "-o", Job.Output}; }

void print(const Step &One) {
  errs() << "#$ " + joinForShell(std::visit([](auto &Job) { return describe(Job); }, One)) + "\n";
}

std::string nameOf(const Words &Command) { return "'" + Command.front() + "'"; }
std::string nameOf(const CompileJob &Job) { return "the compilation of '" + Job.Input + "'"; }
std::string nameOf(const DeviceLinkJob &) { return "the device link"; }
std::string nameOf(const DependencyJob &) { return "the writing of dependencies"; }

Error asError(Expected<bool> Succeeded) {
  if (!Succeeded)
    return Succeeded.takeError();
  return *Succeeded ? Error::success() : make_error<ReportedError>();
}

Error perform(const Words &Command) { return execute(Command); }
Error perform(const CompileJob &Job) {
  useHugePages();
  return asError(compileCuda(Job));
}
Error perform(const DeviceLinkJob &Job) { return asError(linkDevice(Job)); }
Error perform(const DependencyJob &Job) { return writeDependencies(Job); }

Error runSteps(ArrayRef<Step> Steps, unsigned AtOnce, const Workspace &Files, bool Verbose,
               ChildProcesses &Children) {
  auto Start = [&](const auto &Job) {
    return Children.start(nameOf(Job), [&] {
      // What a killed tool leaves behind is then removed with our own files.
      setenv("TMPDIR", Files.temporaryFolder().c_str(), /*overwrite=*/1);
      return perform(Job);
    });
  };
  for (const Step &One : Steps) {
    if (Error Failure = Children.waitUntil(AtOnce - 1))
      return Failure;
    if (Verbose)
      print(One);
    if (Error Failure = std::visit(Start, One))
      return Failure;
  }
  return Children.waitUntil(0);
}

} // namespace

void printPlan(const Plan &Steps) {
  for_each(concat<const Step>(Steps.Compiles, Steps.Finishes), print);
  if (!Steps.ProgramToRun.empty())
    print(Steps.ProgramToRun);
}

Error runPlan(const Plan &Steps, Workspace &Files, bool Verbose) {
  ChildProcesses Children;
  Error Failure = Files.open();
  if (!Failure)
    Failure = runSteps(Steps.Compiles, Steps.CompilesAtOnce, Files, Verbose, Children);
  if (!Failure)
    Failure = runSteps(Steps.Finishes, 1, Files, Verbose, Children);
  if (!Failure)
    Failure = Files.commit();
  if (Failure)
    Files.removeOutputs();
  Files.close();
  return Failure;
}

} // namespace waste
