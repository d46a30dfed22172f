#include "devrt/base/platform/Process.h"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace waste::platform {

ProcessId processId() { return getpid(); }

bool isGone(ProcessId Process) { return kill(Process, 0) != 0 && errno == ESRCH; }

const char *programName() { return program_invocation_short_name; }

void onFork(const ForkHandlers &Handlers) {
  pthread_atfork(Handlers.Before, Handlers.InParent, Handlers.InChild);
}

void onExit(void (*Handler)(int)) {
  on_exit([](int Status, void *Own) { reinterpret_cast<void (*)(int)>(Own)(Status); },
          reinterpret_cast<void *>(Handler));
}

void runProgram(std::vector<std::string> Command, const std::string &ErrorFile,
                bool (*IsInherited)(std::string_view)) {
  std::vector<char *> Words, Environment;
  Words.reserve(Command.size() + 1);
  for (std::string &Word : Command)
    Words.push_back(Word.data());
  Words.push_back(nullptr);
  for (char **Entry = environ; *Entry; ++Entry)
    if (IsInherited(*Entry))
      Environment.push_back(*Entry);
  Environment.push_back(nullptr);

  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_addopen(&Actions, STDERR_FILENO, ErrorFile.c_str(), O_WRONLY | O_CREAT,
                                   S_IRUSR | S_IWUSR);
  pid_t Child = 0;
  const int Problem =
      posix_spawn(&Child, Words[0], &Actions, nullptr, Words.data(), Environment.data());
  posix_spawn_file_actions_destroy(&Actions);
  if (Problem != 0)
    throw std::system_error(Problem, std::generic_category(), "cannot run " + Command[0]);
  while (waitpid(Child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

} // namespace waste::platform
