// wastecc: reads nvcc's command line, plans the steps, and runs them.

#include "driver/Architectures.h"
#include "driver/CommandLine.h"
#include "driver/Processes.h"
#include "driver/Runner.h"

#include "llvm/Support/raw_ostream.h"

#include <boost/filesystem/operations.hpp>

using namespace llvm;
using namespace waste;
namespace fs = boost::filesystem;

namespace {

/// Returns whether the command line was a question, and no more is to be done.
bool answerQuestion(const opt::ArgList &Args) {
  if (Args.hasArg(OPT_help)) {
    outs() << "Usage: wastecc [options] FILE...\n"
           << "Compiles CUDA for the CPU. The options are those of nvcc.\n"
           << formatForTerminal(compilerHelp());
  } else if (Args.hasArg(OPT_version)) {
    outs() << versionText();
  } else if (Args.hasArg(OPT_list_arch, OPT_list_code)) {
    for (unsigned Number : currentArchitectures()) {
      if (Args.hasArg(OPT_list_arch) && Args.hasArg(OPT_list_code))
        outs() << "arch=compute_" << Number << ",code=";
      outs() << (Args.hasArg(OPT_list_code) ? "sm_" : "compute_") << Number << '\n';
    }
  } else {
    return false;
  }
  return true;
}

fs::path temporaryRoot(const opt::ArgList &Args) {
  if (Args.hasArg(OPT_objdir_as_tempdir))
    return fs::path(Args.getLastArgValue(OPT_output).str()).parent_path();
  boost::system::error_code Problem;
  fs::path Root = fs::temp_directory_path(Problem);
  return Problem ? "/tmp" : Root;
}

Error build(const opt::ArgList &Args) {
  Expected<Toolkit> Kit = toolkitFor(Args);
  if (!Kit)
    return Kit.takeError();
  // CMake asks for the settings with an input that does not exist, so they come first.
  if (Args.hasArg(OPT_verbose, OPT_dryrun))
    errs() << Kit->settings();
  Expected<Request> Asked = understand(Args, *Kit);
  if (!Asked)
    return Asked.takeError();
  Workspace Files(temporaryRoot(Args));
  Expected<Plan> Steps = makePlan(*Asked, Files);
  if (!Steps)
    return Steps.takeError();

  if (Args.hasArg(OPT_dryrun)) {
    printPlan(*Steps);
    return Error::success();
  }
  if (Args.hasArg(OPT_clean)) {
    Files.removeOutputs();
    return Error::success();
  }
  hideNvidiaHeadersInEnvironment();
  if (Error Failure = runPlan(*Steps, Files, Args.hasArg(OPT_verbose)))
    return Failure;
  return Steps->ProgramToRun.empty() ? Error::success() : execute(Steps->ProgramToRun);
}

} // namespace

int main(int Argc, char **Argv) {
  BumpPtrAllocator Storage;
  StringSaver Strings(Storage);
  Expected<opt::InputArgList> Args = parseCommandLine(Words(Argv + 1, Argv + Argc), Strings);
  if (!Args)
    return report(Args.takeError());
  return answerQuestion(*Args) ? 0 : report(build(*Args));
}
