// Keeps Ctrl-C from losing what kernels have printed, and the counts of findings.
#pragma once

namespace waste::report {

/// Takes SIGINT and SIGTERM, unless the program has. The process still dies of the signal. Only the
/// first call has an effect.
void flushOnInterrupt();

} // namespace waste::report
