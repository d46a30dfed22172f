#include "devrt/base/report/Timeout.h"

#include "devrt/base/platform/Threads.h"
#include "devrt/base/report/Log.h"

#include <chrono>
#include <mutex>
#include <sstream>
#include <thread>

namespace waste::report {
namespace {

/// The same as that of timeout(1).
constexpr int TimedOutStatus = 124;

struct Activity {
  std::mutex Lock;
  std::vector<const RunningKernel *> Kernels;
};

/// Null unless there is a timeout.
Activity *Watched = nullptr;

Finding describeTimeout(double Seconds) {
  std::ostringstream Limit;
  Limit << "the time limit of " << Seconds << " s is reached";
  const std::lock_guard Guard(Watched->Lock);
  if (Watched->Kernels.empty())
    return {Kind::Timeout, {}, Limit.str() + " while no kernel is running", "", {}, false};
  const RunningKernel &First = *Watched->Kernels.front();
  Finding Found{
      Kind::Timeout, First.Caller.locate(), Limit.str() + " in kernel '" + First.Name + "'", "", {},
      false};
  for (const RunningKernel *Other : Watched->Kernels)
    if (Other != &First)
      Found.Notes.push_back(
          {Other->Caller.locate(), "kernel '" + std::string(Other->Name) + "' is running too"});
  return Found;
}

} // namespace

void startTimeout(double Seconds) {
  Watched = new Activity;
  platform::startDeafThread([Seconds] {
    std::this_thread::sleep_for(std::chrono::duration<double>(Seconds));
    submit(describeTimeout(Seconds));
    abortRun(TimedOutStatus);
  });
}

RunningKernel::RunningKernel(const char *Name, CallSite Caller) : Name(Name), Caller(Caller) {
  if (!Watched)
    return;
  const std::lock_guard Guard(Watched->Lock);
  Watched->Kernels.push_back(this);
}

RunningKernel::~RunningKernel() {
  if (!Watched)
    return;
  const std::lock_guard Guard(Watched->Lock);
  std::erase(Watched->Kernels, this);
}

} // namespace waste::report
