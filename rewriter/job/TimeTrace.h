// Records where a job's time goes, for -ftime-trace. Any llvm::TimeTraceScope on a traced thread
// ends up in the file, whether it is ours, Clang's or LLVM's.
#pragma once

#include "llvm/ADT/FunctionExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/thread.h"

namespace waste {

/// Runs Work, and writes its trace to Path unless that is empty.
llvm::Expected<bool> runTraced(llvm::StringRef Path,
                               llvm::function_ref<llvm::Expected<bool>()> Work);

/// A thread with the stack that Clang needs, which is traced if the caller is.
llvm::thread startThread(llvm::unique_function<void()> Work);

} // namespace waste
