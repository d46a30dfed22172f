// waste: starts a program with run-time options.
//
// It becomes the program, so streams, signals and the exit status need no passing on.

#include "devrt/options/OptionTable.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <unistd.h>

using namespace waste;

namespace {

// The last two are those of a shell.
enum ExitStatus : uint8_t { BadUsage = 2, CannotRun = 126, NotFound = 127 };

int fail(ExitStatus Status, const std::string &Message) {
  std::cerr << "waste: error: " << Message << '\n';
  return Status;
}

int run(char **Command) {
  execvp(Command[0], Command);
  // Unlike a shell, go on to the current folder, where the program usually has just been built.
  if (errno == ENOENT)
    execv(Command[0], Command);
  int Cause = errno;
  return fail(Cause == ENOENT ? NotFound : CannotRun,
              "cannot run '" + std::string(Command[0]) + "': " + std::strerror(Cause));
}

} // namespace

int main(int, char **Argv) {
  const char *Inherited = std::getenv(OptionsVariable);
  std::string Text = Inherited ? Inherited : "";
  RunOptions Checked;

  char **Next = Argv + 1;
  while (*Next && **Next == '-') {
    std::string_view Argument = *Next++;
    if (Argument == "--")
      break;
    if (Argument == "--help" || Argument == "-h") {
      std::cout << "Usage: waste [options] PROGRAM [arguments]\n"
                << "Runs a program that wastecc built. " << OptionsVariable
                << " holds the same options.\n\n"
                << describeOptions();
      return 0;
    }
    if (Argument == "--version") {
      std::cout << "waste " WASTE_VERSION "\n";
      return 0;
    }
    if (OptionError Problem = applyOption(Argument, Checked))
      return fail(BadUsage, *Problem);
    Text += (Text.empty() ? "" : " ") + quoteOption(Argument);
  }

  if (OptionError Problem = applyOptionText(Text, Checked))
    return fail(BadUsage, std::string(OptionsVariable) + ": " + *Problem);
  if (!*Next)
    return fail(BadUsage, "no program to run; see 'waste --help'");
  if (!Text.empty())
    setenv(OptionsVariable, Text.c_str(), /*overwrite=*/1);
  return run(Next);
}
