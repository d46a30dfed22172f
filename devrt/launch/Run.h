// Runs one kernel launch to its end, on the calling thread and the OpenMP workers.
#pragma once

#include "devrt/exec/Launch.h"
#include "devrt/launch/KernelCode.h"

namespace waste::launch {

/// May be called from several threads at once.
exec::Outcome run(KernelCode &Kernel, const exec::Launch &Work);

} // namespace waste::launch
