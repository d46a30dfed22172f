// The line of Python that a thread is running.
#pragma once

#include "devrt/base/report/Finding.h"

namespace waste::report {

/// The innermost line of the user's own on the calling thread, or else the innermost of all. Null
/// if the thread runs no Python. Equal lines are one object, which lasts.
const Location *currentPythonLine();

} // namespace waste::report
