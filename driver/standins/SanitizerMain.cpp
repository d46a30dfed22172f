// compute-sanitizer, also named cuda-memcheck: runs a program under `waste` with the checks that
// match a tool, and gives the findings the original's prefix, summary and exit status.

#include "driver/ToolkitFolder.h"
#include "driver/standins/RelayedFindings.h"
#include "driver/standins/SanitizerLog.h"

#include <csignal>
#include <cstring>
#include <iostream>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace waste;
using namespace waste::standin;

namespace {

constexpr int BadUsage = 255, NoCuda = 255;

constexpr std::string_view ChecksAll = "every launch of every kernel is checked",
                           NoRecords = "'--log-file' and WASTE_OPTIONS=--report=FILE keep findings",
                           NoCoreDumps = "cuda-gdb stops at each finding";

constexpr Option Options[] = {
    {"tool", "", "memcheck|racecheck|initcheck|synccheck", Obeyed,
     "Run the memory, race, init or sync check (default: memcheck)"},
    {"leak-check", "", "full|no", Obeyed, "With memcheck, also run the leak check"},
    {"track-stream-ordered-races", "", "all|use-before-alloc|use-after-free|no", Obeyed,
     "With memcheck, also report streams that use memory in no order"},
    {"report-api-errors", "", "all|extended|explicit|no", Obeyed,
     "With 'no', leave out the launches, copies and frees that the API refuses"},
    {"error-exitcode", "", "N", Obeyed, "Exit with N in place of 0 if there is an error"},
    {"check-exit-code", "", "yes|no", Obeyed, "Say so if the program fails (default: yes)"},
    {"require-cuda-init", "", "yes|no", Obeyed,
     "Fail if the program never loads the runtime (default: yes)"},
    {"target-processes", "", "all|application-only", Obeyed,
     "Whether to report on the program's children (default: all)"},
    {"log-file", "", "FILE", Obeyed, "Write there; %p, %q{VARIABLE} and %% are expanded"},
    {"prefix", "", "TEXT", Obeyed, "Start each line with TEXT"},
    {"print-limit", "", "N", Obeyed, "Print N findings at most, or all for 0 (default: 100)"},
    {"print-level", "", "info|warn|error|fatal", Obeyed, "From 'error' on, leave out warnings"},
    {"quiet", "q", "", Obeyed, "Print no banner and no summary"},
    {"help", "h", "", Obeyed, "Print this"},
    {"version", "v", "", Obeyed, "Print the version"},
    {"V", "", "", Obeyed, "Likewise"},

    {"kernel-name", "", "FILTER", Warned, ChecksAll},
    {"kernel-name-exclude", "", "FILTER", Warned, ChecksAll},
    {"kernel-regex", "", "FILTER", Warned, ChecksAll},
    {"kernel-regex-exclude", "", "FILTER", Warned, ChecksAll},
    {"filter", "", "FILTER", Warned, ChecksAll},
    {"exclude", "", "FILTER", Warned, ChecksAll},
    {"launch-count", "c", "N", Warned, ChecksAll},
    {"launch-skip", "s", "N", Warned, ChecksAll},
    {"target-processes-filter", "", "FILTER", Warned, "every process is checked"},
    {"suppressions", "", "FILE", Warned,
     "its rules name machine code; use WASTE_OPTIONS=--suppressions=FILE, in wastecc's form"},

    {"backtrace-short", "", "yes|no", Ignored},
    {"binary-patching", "", "yes|no", Ignored},
    {"check-api-memory-access", "", "yes|no", Ignored},
    {"check-bulk-copy", "", "yes|no", Ignored},
    {"check-cache-control", "", "", Ignored},
    {"check-deprecated-instr", "", "yes|no", Ignored},
    {"check-device-heap", "", "yes|no", Ignored},
    {"check-tensor-ops", "", "yes|no", Ignored},
    {"check-warpgroup-mma", "", "yes|no", Ignored},
    {"coredump-behavior", "", "full|exit", Ignored},
    {"coredump-name", "", "FILE", Ignored},
    {"demangle", "", "full|simple|no", Ignored},
    {"destroy-on-device-error", "", "context|kernel", Ignored},
    {"flush-to-disk", "", "yes|no", Ignored},
    {"force-blocking-launches", "", "[yes|no]", Ignored},
    {"force-synchronization-limit", "", "N", Ignored},
    {"ignore-getprocaddress-notfound", "", "", Ignored},
    {"initcheck-address-space", "", "global|shared|all", Ignored},
    {"injection-path", "", "DIR", Ignored},
    {"injection-path32", "", "DIR", Ignored},
    {"kill", "", "[yes|no]", Ignored},
    {"language", "", "c|fortran", Ignored},
    {"launch-timeout", "", "N", Ignored},
    {"max-connections", "", "N", Ignored},
    {"missing-barrier-init-is-fatal", "", "yes|no", Ignored},
    {"num-callers-device", "", "N", Ignored},
    {"num-callers-host", "", "N", Ignored},
    {"num-cuda-barriers", "", "N", Ignored},
    {"nvtx", "", "yes|no", Ignored},
    {"padding", "", "N", Ignored},
    {"port", "", "N", Ignored},
    {"print-session-details", "", "", Ignored},
    {"racecheck-continue-on-deadlock", "", "yes|no", Ignored},
    {"racecheck-deadlock-timeout", "", "N", Ignored},
    {"racecheck-detect-level", "", "info|warn|error", Ignored},
    {"racecheck-memcpy-async", "", "yes|no", Ignored},
    {"racecheck-num-workers", "", "N", Ignored},
    {"racecheck-report", "", "all|hazard|analysis", Ignored},
    {"racecheck-trace-sync", "", "yes|no", Ignored},
    {"report-device-side-allocation-failure", "", "yes|no", Ignored},
    {"show-backtrace", "", "yes|host|device|no", Ignored},
    {"strip-paths", "", "yes|no", Ignored},
    {"support-32bit", "", "", Ignored},
    {"unused-memory-threshold", "", "N", Ignored},

    {"track-unused-memory", "", "[yes|no]", Refused, "wastecc has no such check"},
    {"detect-missing-module-unload", "", "[yes|no]", Refused, "wastecc has no such check"},
    {"generate-coredump", "", "[yes|no]", Refused, NoCoreDumps},
    {"mode", "", "MODE", Refused, "the program is always started and checked at once"},
    {"preload-library", "", "FILE", Refused, "set LD_PRELOAD"},
    {"save", "", "FILE", Refused, NoRecords},
    {"read", "", "FILE", Refused, NoRecords},
    {"xml", "", "[yes|no]", Refused, NoRecords},
};

std::string checksFor(const Arguments &Given) {
  const std::string Tool = Given.text("tool", "memcheck");
  if (Tool != "memcheck")
    return Tool.substr(0, Tool.rfind("check"));
  return std::string("memory") + (Given.text("leak-check") == "full" ? ",leak" : "") +
         (Given.text("track-stream-ordered-races", "no") != "no" ? ",sync" : "");
}

/// While it lives, the signals that would end this process are the program's.
class Program {
public:
  explicit Program(std::vector<std::string> Command) {
    std::signal(SIGCHLD, SIG_DFL);
    sigemptyset(&Awaited);
    for (const int Signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM})
      sigaddset(&Awaited, Signal);
    sigset_t Original;
    sigprocmask(SIG_BLOCK, &Awaited, &Original);

    std::vector<char *> Words(Command.size() + 1);
    for (size_t I = 0; I < Command.size(); ++I)
      Words[I] = Command[I].data();
    posix_spawnattr_t Settings;
    posix_spawnattr_init(&Settings);
    posix_spawnattr_setsigmask(&Settings, &Original);
    posix_spawnattr_setflags(&Settings, POSIX_SPAWN_SETSIGMASK);
    const int Problem = posix_spawn(&Id, Words[0], nullptr, &Settings, Words.data(), environ);
    posix_spawnattr_destroy(&Settings);
    if (Problem != 0)
      throw Failure(EXIT_FAILURE, "cannot run '" + Command[0] + "': " + std::strerror(Problem));
  }
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;
  ~Program() {
    if (!HasEnded)
      kill(Id, SIGKILL);
  }

  void waitBriefly() {
    constexpr timespec Patience = {0, 200'000'000};
    siginfo_t Sender{};
    // A terminal's signal has reached the program too.
    if (const int Signal = sigtimedwait(&Awaited, &Sender, &Patience);
        Signal > 0 && Signal != SIGCHLD && Sender.si_code != SI_KERNEL)
      kill(Id, Signal);
    HasEnded = waitpid(Id, &Status, WNOHANG) == Id;
  }

  pid_t Id = 0;
  bool HasEnded = false;
  int Status = 0; ///< As waitpid gives it.

private:
  sigset_t Awaited{};
};

std::vector<std::string> commandFor(const Arguments &Given) {
  std::vector<std::string> Command = {toolkitFolder() / "bin/waste", "--check=" + checksFor(Given)};
  if (Given.number("error-exitcode", 0) != 0)
    Command.push_back("--error-exitcode=" + Given.text("error-exitcode"));
  Command.emplace_back("--");
  Command.insert(Command.end(), Given.Operands.begin(), Given.Operands.end());
  return Command;
}

/// Returns the program's status, which is the signal's number if it died of one.
int explainEnding(const Arguments &Given, int Ending, SanitizerLog &Log) {
  if (WIFSIGNALED(Ending))
    Log.print("Error: process didn't terminate successfully\n    It was ended by signal " +
              std::to_string(WTERMSIG(Ending)) + " (" + strsignal(WTERMSIG(Ending)) + ")");
  if (Ending != 0 && Given.text("check-exit-code") != "no")
    Log.print("Target application returned an error");
  return WIFSIGNALED(Ending) ? WTERMSIG(Ending) : WEXITSTATUS(Ending);
}

int check(const Arguments &Given) {
  const bool IsOldName = program_invocation_short_name == std::string_view("cuda-memcheck");
  const std::string Introduction = introduce(IsOldName ? "cuda-memcheck" : "compute-sanitizer");
  if (Given.has("version") || Given.has("V")) {
    std::cout << Introduction << '\n';
    return EXIT_SUCCESS;
  }
  if (Given.Operands.empty())
    throw Failure(BadUsage, "no program to check; see --help");

  SanitizerLog Log(Given);
  if (!Given.has("quiet"))
    Log.print((IsOldName ? "CUDA-MEMCHECK\n" : "COMPUTE-SANITIZER\n") + Introduction);
  RelayedFindings Findings;
  Program Checked(commandFor(Given));
  if (Given.text("target-processes") == "application-only")
    Findings.keepTo(Checked.Id);
  while (!Checked.HasEnded) {
    Checked.waitBriefly();
    for (const report::Finding &Found : Findings.takeNew())
      Log.printFinding(Found);
  }

  const int Status = explainEnding(Given, Checked.Status, Log);
  if (!Findings.hasRuntimeStarted() && Given.text("require-cuda-init") != "no") {
    Log.print("Error: Target application terminated before first instrumented API call\n"
              "    Nothing was checked; 'waste --doctor PROGRAM' may say why");
    return Status != 0 ? Status : NoCuda;
  }
  if (!Given.has("quiet"))
    Log.printSummary(Findings.all());
  if (Status == 0 && Log.countErrors(Findings.all()) != 0)
    return static_cast<int>(Given.number("error-exitcode", 0));
  return Status;
}

} // namespace

int main(int Argc, char **Argv) {
  return runTool({"compute-sanitizer", "[options] PROGRAM [arguments]", Options, BadUsage, BadUsage,
                  /*StartsProgram=*/true, check},
                 Argc, Argv);
}
