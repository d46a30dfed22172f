#include "rewriter/job/TimeTrace.h"

#include "clang/Basic/Stack.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace waste {
namespace {

void startTracing() {
  // As in Clang. Shorter events count only in the totals.
  constexpr unsigned LeastMicroseconds = 500;
  timeTraceProfilerInitialize(LeastMicroseconds, "wastecc");
}

} // namespace

Expected<bool> runTraced(StringRef Path, function_ref<Expected<bool>()> Work) {
  if (Path.empty())
    return Work();
  startTracing();
  Expected<bool> Succeeded = Work();
  SmallString<0> Trace;
  raw_svector_ostream TraceOut(Trace);
  timeTraceProfilerWrite(TraceOut);
  timeTraceProfilerCleanup();
  if (!Succeeded)
    return Succeeded;
  if (Error Failure = writeToOutput(Path, [&](raw_ostream &Out) {
        Out << Trace;
        return Error::success();
      }))
    return Failure;
  return Succeeded;
}

llvm::thread startThread(unique_function<void()> Work) {
  return llvm::thread(std::optional<unsigned>(clang::DesiredStackSize),
                      [Work = std::move(Work), IsTraced = timeTraceProfilerEnabled()]() mutable {
                        if (IsTraced)
                          startTracing();
                        Work();
                        if (IsTraced)
                          timeTraceProfilerFinishThread();
                      });
}

} // namespace waste
