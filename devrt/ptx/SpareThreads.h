// Finds the threads that make a load and then drop its value.
#pragma once

#include "devrt/ptx/Program.h"

namespace waste::ptx {

/// Sets AccessMode::SpareThreads of each plain load.
void markSpareThreads(Function &Built);

} // namespace waste::ptx
