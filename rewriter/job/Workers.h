// Runs a job's tasks on several threads, under -t or make's jobserver.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

namespace waste {

/// Calls Task with each index below Count. Threads is as in KernelJob.
void runTasks(unsigned Threads, size_t Count, llvm::function_ref<void(size_t)> Task);

} // namespace waste
