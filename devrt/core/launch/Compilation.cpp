#include "devrt/core/launch/Compilation.h"

#include "devrt/base/platform/Imports.h"
#include "devrt/base/platform/Process.h"
#include "devrt/engine/exec/PlugIn.h"

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <utility>
#include <vector>

namespace waste::launch {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds BetweenLooks = 10ms, LongestStall = 2s;

struct Compilers {
  std::mutex Lock;
  std::condition_variable Changed;
  std::vector<Compilation *> AtWork;
  unsigned Holds = 0;
  bool IsStopped = false, IsPlugInReady = false;
};

Compilers &compilers() {
  static Compilers &All = *new Compilers;
  return All;
}

int dropDestructor(void (*)(void *), void *, void *) { return 0; }

/// Exit handlers run in reverse order, and LLVM makes static objects even in the middle of a pass.
/// Those are never destroyed, and those from its loading only after the threads are held.
void stopBeforeDestructors() {
  const platform::Replacement Ours{"__cxa_atexit", reinterpret_cast<void *>(dropDestructor)};
  for (std::string_view Library : {"/libLLVM", "/libwastecc_jit"})
    platform::replaceImportsIn(Library, {&Ours, 1});
  std::atexit(Compilation::stopAll);
}

} // namespace

bool Compilation::isMoving() {
  const auto Now = std::chrono::steady_clock::now();
  const uint64_t Before = std::exchange(Spent, Clock ? Clock->nanoseconds() : Spent);
  if (Spent != Before)
    LastMoved = Now;
  return Now - LastMoved < LongestStall;
}

void Compilation::holdAll(Guard &Held) {
  Compilers &All = compilers();
  ++All.Holds;
  while (std::ranges::any_of(All.AtWork, &Compilation::isMoving))
    All.Changed.wait_for(Held, BetweenLooks);
}

void Compilation::stopAll() {
  Guard Held(compilers().Lock);
  compilers().IsStopped = true;
  holdAll(Held);
}

void Compilation::work(Guard &Held) {
  Compilers &All = compilers();
  All.Changed.wait(Held, [&] { return All.Holds == 0; });
  All.AtWork.push_back(this);
  Clock.emplace();
}

void Compilation::rest() {
  std::erase(compilers().AtWork, this);
  Clock.reset();
  compilers().Changed.notify_all();
}

void Compilation::giveWay() {
  static std::once_flag Opened;
  std::call_once(Opened, stopBeforeDestructors);
  Guard Held(compilers().Lock);
  if (!std::exchange(compilers().IsPlugInReady, true))
    compilers().Changed.notify_all();
  if (compilers().Holds == 0)
    return;
  rest();
  work(Held);
}

std::shared_ptr<Compilation> Compilation::start(std::shared_ptr<const ptx::Program> Source,
                                                abi::Variant Way, abi::JitSettings Settings) {
  static std::once_flag Prepared;
  std::call_once(Prepared, [] {
    std::atexit(stopAll);
    platform::onFork({[] {
                        Guard Held(compilers().Lock);
                        holdAll(Held);
                        Held.release();
                      },
                      [] {
                        --compilers().Holds;
                        compilers().Lock.unlock();
                        compilers().Changed.notify_all();
                      },
                      [] {
                        compilers().AtWork.clear();
                        compilers().IsStopped = true;
                        compilers().Lock.unlock();
                      }});
  });
  auto Job = std::make_shared<Compilation>();
  Settings.BetweenPasses = [Self = Job.get()] { Self->giveWay(); };
  platform::startDeafThread([Job, Source = std::move(Source), Way, Settings = std::move(Settings)] {
    Guard Held(compilers().Lock);
    Job->work(Held);
    Held.unlock();
    Job->Result = exec::compileKernel({nullptr, nullptr, Source.get(), Way, Settings});
    Held.lock();
    Job->HasEnded = true;
    Job->rest();
  });
  // An exit waits for the launch that has asked. So it cannot destroy LLVM's static objects while
  // the thread is still loading them.
  Compilers &All = compilers();
  Guard Held(All.Lock);
  while (!All.IsPlugInReady && !Job->HasEnded && !All.IsStopped && Job->isMoving())
    All.Changed.wait_for(Held, BetweenLooks);
  return Job;
}

const abi::JitResult<abi::Code> *Compilation::await(uint64_t Nanoseconds) {
  Compilers &All = compilers();
  Guard Held(All.Lock);
  while (!HasEnded && !All.IsStopped && Nanoseconds != 0 && isMoving() && Spent < Nanoseconds)
    All.Changed.wait_for(Held, BetweenLooks);
  return HasEnded ? &Result : nullptr;
}

} // namespace waste::launch
