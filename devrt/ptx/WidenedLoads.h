// NVIDIA's compiler reads three floats with one load of four, if they are aligned for that. The
// fourth may lie beyond their allocation, which does no harm on a GPU and is no fault of the
// program.
#pragma once

#include "devrt/ptx/Program.h"

namespace waste::ptx {

/// Drops the last elements of each plain vector load, as far as nothing uses them.
void trimWidenedLoads(Function &Built);

} // namespace waste::ptx
