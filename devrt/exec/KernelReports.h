// Findings about the thread that is running.
#pragma once

#include "devrt/exec/Worker.h"
#include "devrt/report/Finding.h"

namespace waste::exec {

/// The headline is "SUBJECT in kernel 'NAME'", and the caret says "ACTION by thread ... of ...".
struct KernelFinding {
  report::Kind What;
  std::string Subject, Action;
  std::vector<report::Note> Notes;
  bool GpuReports;
};

void reportFromKernel(const Worker &Self, const abi::Site &Site, KernelFinding Found);

} // namespace waste::exec
