// Faults in host code, whose place is found on the calling thread's stack.
#pragma once

#include "devrt/base/report/CallSite.h"

namespace waste::report {

/// Submits a fault that a GPU reports too, at the innermost line of the user's own code. The call
/// that is at fault must then fail. Known is preferred, if it is such a line.
void submitFromHost(Kind What, std::string Text, std::vector<Note> Notes = {},
                    const CallSite &Known = {});

/// How often the calling thread has called submitFromHost.
uint64_t hostFindingCount();

/// Submits Found with the place of Site.
void submitAt(const CallSite &Site, Finding Found);

} // namespace waste::report
