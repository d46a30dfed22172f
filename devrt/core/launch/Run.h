// Runs one kernel launch to its end, on the calling thread and the OpenMP workers.
#pragma once

#include "devrt/core/launch/KernelCode.h"
#include "devrt/engine/exec/Launch.h"

namespace waste::launch {

/// May be called from several threads at once.
exec::Outcome run(KernelCode &Kernel, const exec::Launch &Work);

} // namespace waste::launch
