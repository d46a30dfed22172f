// Child processes, and the signals that interrupt them.
#pragma once

#include "driver/Words.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <csignal>
#include <map>

namespace waste {

/// A failure that the user has been told of already.
class ReportedError : public llvm::ErrorInfo<ReportedError> {
public:
  static inline char ID;
  void log(llvm::raw_ostream &) const override {}
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }
};

/// Prints the error, if there is one, and returns the exit status that goes with it.
int report(llvm::Error Failure);

/// Replaces this process. Returns only if the program cannot be started.
llvm::Error execute(const Words &Command);

/// Readies this process for much allocation. Page faults are otherwise a tenth of a small compile.
void useHugePages();

/// Runs tasks in child processes, so that the driver survives to clean up after any crash.
///
/// While it lives, a signal that would end the driver stops the children instead. The signal takes
/// its course in the destructor.
class ChildProcesses {
public:
  ChildProcesses();
  ~ChildProcesses();
  ChildProcesses(const ChildProcesses &) = delete;
  ChildProcesses &operator=(const ChildProcesses &) = delete;

  /// Name says what the task is, should it die or fail without a word.
  llvm::Error start(std::string Name, llvm::function_ref<llvm::Error()> Task);

  /// Waits until at most Count children are left. After a failure, none is left.
  llvm::Error waitUntil(size_t Count);

private:
  llvm::Error waitForOne();
  void stopAll();

  std::map<pid_t, std::string> Running;
  sigset_t Awaited{}, OriginalMask{};
};

} // namespace waste
