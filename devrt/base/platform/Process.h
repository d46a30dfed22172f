// This process, and others.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace waste::platform {

using ProcessId = int32_t;

/// A forked child has another.
ProcessId processId();
bool isGone(ProcessId Process);

/// Without its folder.
const char *programName();

/// Any may be null.
struct ForkHandlers {
  void (*Before)() = nullptr;
  void (*InParent)() = nullptr;
  void (*InChild)() = nullptr;
};
void onFork(const ForkHandlers &Handlers);

/// Like std::atexit, but tells the status. The handler may call std::exit with another: the
/// remaining handlers still run.
void onExit(void (*Handler)(int Status));

/// Runs the file Command[0] to its end, with its errors going to a new file. It inherits the
/// "NAME=value" entries of the environment that IsInherited accepts. Its status is not given, since
/// that is lost if the program ignores SIGCHLD. Throws std::system_error if it cannot start.
void runProgram(std::vector<std::string> Command, const std::string &ErrorFile,
                bool (*IsInherited)(std::string_view Entry));

} // namespace waste::platform
