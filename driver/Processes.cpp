#include "driver/Processes.h"

#include "llvm/Support/WithColor.h"

#include <cstring>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace waste {
namespace {

constexpr int Interruptions[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};

/// The status of a child that has printed its own error. Compilers and linkers agree on it.
constexpr int OrdinaryFailure = 1;

bool isIgnored(int Signal) {
  struct sigaction Action = {};
  sigaction(Signal, nullptr, &Action);
  return Action.sa_handler == SIG_IGN;
}

Error explainEnding(const std::string &Name, int Status) {
  if (WIFSIGNALED(Status) && WTERMSIG(Status) != SIGPIPE)
    return createStringError(Name + " was ended by signal " + Twine(WTERMSIG(Status)) + " (" +
                             strsignal(WTERMSIG(Status)) + ")");
  if (WIFEXITED(Status) && WEXITSTATUS(Status) > OrdinaryFailure)
    return createStringError(Name + " exited with status " + Twine(WEXITSTATUS(Status)));
  return Status == 0 ? Error::success() : make_error<ReportedError>();
}

} // namespace

int report(Error Failure) {
  int Status = Failure ? OrdinaryFailure : 0;
  handleAllErrors(
      std::move(Failure), [](const ReportedError &) {},
      [](const ErrorInfoBase &Other) {
        WithColor::error(errs(), "wastecc") << Other.message() << '\n';
      });
  return Status;
}

Error execute(const Words &Command) {
  std::vector<char *> Arguments;
  for (const std::string &Word : Command)
    Arguments.push_back(const_cast<char *>(Word.c_str()));
  Arguments.push_back(nullptr);
  execvp(Arguments.front(), Arguments.data());
  return createStringError("cannot run '" + Command.front() + "': " + std::strerror(errno));
}

void useHugePages() {
  constexpr int Reserve = 128 << 20, LargestInHeap = 32 << 20, HugePage = 2 << 20;
  mallopt(M_TOP_PAD, Reserve);
  mallopt(M_MMAP_THRESHOLD, LargestInHeap);
  auto *Start = static_cast<char *>(sbrk(0));
  // The heap grows by the reserve, and keeps it.
  void *volatile Block = std::malloc(HugePage);
  std::free(Block);
  madvise(Start, static_cast<char *>(sbrk(0)) - Start, MADV_HUGEPAGE);
}

ChildProcesses::ChildProcesses() {
  // If SIGCHLD was inherited as ignored, children would leave no status behind.
  std::signal(SIGCHLD, SIG_DFL);
  sigemptyset(&Awaited);
  sigaddset(&Awaited, SIGCHLD);
  for (int Signal : Interruptions)
    if (!isIgnored(Signal))
      sigaddset(&Awaited, Signal);
  sigprocmask(SIG_BLOCK, &Awaited, &OriginalMask);
}

ChildProcesses::~ChildProcesses() { sigprocmask(SIG_SETMASK, &OriginalMask, nullptr); }

Error ChildProcesses::start(std::string Name, function_ref<Error()> Task) {
  pid_t Child = fork();
  if (Child < 0) {
    Error Failure = createStringError("cannot start " + Name + ": " + std::strerror(errno));
    stopAll();
    return Failure;
  }
  if (Child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &OriginalMask, nullptr);
    int Status = report(Task());
    outs().flush();
    _exit(Status);
  }
  Running.emplace(Child, std::move(Name));
  return Error::success();
}

Error ChildProcesses::waitUntil(size_t Count) {
  while (Running.size() > Count) {
    if (Error Failure = waitForOne()) {
      stopAll();
      return Failure;
    }
  }
  return Error::success();
}

Error ChildProcesses::waitForOne() {
  while (true) {
    int Status = 0;
    if (auto Ended = Running.extract(waitpid(-1, &Status, WNOHANG)))
      return explainEnding(Ended.mapped(), Status);
    int Signal = sigwaitinfo(&Awaited, nullptr);
    if (Signal > 0 && Signal != SIGCHLD) {
      std::raise(Signal); // It stays pending while it is blocked.
      return make_error<ReportedError>();
    }
  }
}

void ChildProcesses::stopAll() {
  for (const auto &[Child, Name] : Running) {
    kill(Child, SIGKILL);
    waitpid(Child, nullptr, 0);
  }
  Running.clear();
}

} // namespace waste
