// Ends a run that outlasts --timeout, and says what it was doing.
#pragma once

#include "devrt/base/report/CallSite.h"

namespace waste::report {

void startTimeout(double Seconds);

/// Exists while a kernel runs, so that a timeout can name it.
class RunningKernel {
public:
  RunningKernel(const char *Name, CallSite Caller);
  RunningKernel(const RunningKernel &) = delete;
  RunningKernel &operator=(const RunningKernel &) = delete;
  ~RunningKernel();

  const char *const Name;
  const CallSite Caller;
};

} // namespace waste::report
