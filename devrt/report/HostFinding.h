// Faults in host code, whose place is found on the calling thread's stack.
#pragma once

#include "devrt/report/Finding.h"

namespace waste::report {

/// Submits a fault that a GPU reports too, at the innermost line of the user's own code.
void submitFromHost(Kind What, std::string Text, std::vector<Note> Notes = {});

} // namespace waste::report
