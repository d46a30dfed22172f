// make lends its spare job slots as bytes in a pipe, which MAKEFLAGS names. We have one slot by
// right, and take another only if it is free as a task starts, so we never wait for make.
#include "rewriter/job/Workers.h"

#include "rewriter/job/TimeTrace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"

#include <fcntl.h>
#include <mutex>
#include <unistd.h>

using namespace llvm;

namespace waste {
namespace {

/// A path of the pipe, or nothing.
std::string findJobServer() {
  StringRef Name;
  // Variables from make's command line follow its options.
  StringRef Flags = StringRef(std::getenv("MAKEFLAGS")).split(" -- ").first;
  for (StringRef Word : split(Flags, ' '))
    if (Word.consume_front("--jobserver-auth=") || Word.consume_front("--jobserver-fds="))
      Name = Word;
  if (Name.consume_front("fifo:"))
    return Name.str();
  // make closes the two ends for a recipe without a +, and their numbers may be in other use.
  auto [Reader, Writer] = Name.split(',');
  std::string Path = ("/proc/self/fd/" + Reader).str();
  bool IsOnePipe =
      !Writer.empty() && Reader != Writer && sys::fs::equivalent(Path, "/proc/self/fd/" + Writer);
  return IsOnePipe ? Path : "";
}

class JobServer {
public:
  /// Opens the pipe anew, since others must still block on it.
  JobServer() {
    std::string Path = findJobServer();
    if (sys::fs::get_file_type(Path) == sys::fs::file_type::fifo_file)
      Pipe = open(Path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  }
  JobServer(const JobServer &) = delete;
  ~JobServer() {
    if (Pipe >= 0)
      close(Pipe);
  }

  std::optional<char> take() const {
    char Token = 0;
    return Pipe >= 0 && read(Pipe, &Token, 1) == 1 ? std::optional(Token) : std::nullopt;
  }
  void giveBack(char Token) const { std::ignore = write(Pipe, &Token, 1); }

private:
  int Pipe = -1;
};

class Crew {
public:
  Crew(unsigned Threads, size_t Count, function_ref<void(size_t)> Task)
      : Count(Count), Task(Task),
        MostHelpers((Threads ? Threads : hardware_concurrency().compute_thread_count()) - 1) {
    if (Threads == 0)
      Make.emplace();
  }

  void run() {
    work();
    // No task is left, so no helper is added.
    for (llvm::thread &Helper : Helpers)
      Helper.join();
  }

private:
  void work() {
    while (std::optional<size_t> Index = takeTask())
      Task(*Index);
  }

  std::optional<size_t> takeTask() {
    const std::scoped_lock Guard(Lock);
    if (Next == Count)
      return std::nullopt;
    if (Next + 1 < Count && Helpers.size() < MostHelpers)
      addHelper();
    return Next++;
  }

  void addHelper() {
    std::optional<char> Token = Make ? Make->take() : std::nullopt;
    if (Make && !Token)
      return;
    Helpers.push_back(startThread([this, Token] {
      work();
      if (Token)
        Make->giveBack(*Token);
    }));
  }

  const size_t Count;
  const function_ref<void(size_t)> Task;
  const size_t MostHelpers;
  std::optional<JobServer> Make;
  std::mutex Lock;
  size_t Next = 0;
  std::vector<llvm::thread> Helpers;
};

} // namespace

void runTasks(unsigned Threads, size_t Count, function_ref<void(size_t)> Task) {
  Crew(Threads, Count, Task).run();
}

} // namespace waste
