// Keeps Ctrl-C from losing what kernels have printed, and the counts of findings.
#pragma once

#include <functional>

namespace waste::report {

/// Takes SIGINT and SIGTERM, unless the program has. The process still dies of the signal. Only the
/// first call has an effect.
void flushOnInterrupt();

/// Starts a thread that takes none of the program's signals.
void startDeafThread(std::function<void()> Body);

} // namespace waste::report
