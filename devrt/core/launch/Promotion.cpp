#include "devrt/core/launch/Promotion.h"

#include "devrt/base/report/Log.h"
#include "devrt/core/launch/Progress.h"
#include "devrt/engine/exec/PlugIn.h"
#include "devrt/ptx/Operations.h"

#include <filesystem>

namespace waste::launch {
namespace {

constexpr uint64_t Microsecond = 1000, Millisecond = 1000 * Microsecond;
constexpr uint64_t PriceOfPlugIn = 20 * Millisecond, PriceOfLoading = Millisecond,
                   PriceOfKernel = 15 * Millisecond;

uint64_t priceOfStep(const ptx::Step &Each) {
  switch (Each.What) {
  case ptx::Action::Load:
  case ptx::Action::Store:
  case ptx::Action::Atomic:
    return Each.Mode.Where == ptx::Space::Parameter ? 50 * Microsecond : 2000 * Microsecond;
  case ptx::Action::Jump:
  case ptx::Action::Service:
    return 500 * Microsecond;
  case ptx::Action::Compute:
    return ptx::operations()[Each.Index].ReadsMemory ? 50 * Millisecond : 100 * Microsecond;
  default:
    return 0;
  }
}

/// A callee counts for each of a few calls, as it is inlined.
uint64_t priceOfCompiling(const ptx::Program &Source) {
  constexpr uint64_t MostCopies = 8;
  std::vector<uint64_t> Copies(Source.Functions.size());
  Copies[0] = 1;
  for (const ptx::Function &Caller : Source.Functions)
    for (const ptx::Step &Each : Caller.Steps)
      if (Each.What == ptx::Action::Call)
        Copies[Each.Index] = std::min(Copies[Each.Index] + 1, MostCopies);
  uint64_t Price = PriceOfKernel;
  for (size_t Index = 0; Index < Copies.size(); ++Index)
    for (const ptx::Step &Each : Source.Functions[Index].Steps)
      Price += Copies[Index] * priceOfStep(Each);
  return Price;
}

} // namespace

void warnOfInterpreting(const ptx::Program &Source, const std::string &Why) {
  if (exec::hasPlugIn())
    report::printWarning("kernel '" + Source.Functions[0].DisplayName +
                         "' is interpreted, which is slower: " + Why);
}

Promotion::Promotion(std::shared_ptr<const ptx::Program> Source,
                     const interpreter::Kernel &Interpreted, abi::Variant Way)
    : Interpreted(Interpreted), Source(std::move(Source)), Way(Way) {}

bool Promotion::isWorthIt(uint64_t Projected, uint64_t Sure) {
  // A launch's first block may be unlike the others, so a small sample counts for little.
  constexpr uint64_t MostTimesSample = 10;
  const uint64_t Done = WorkDone;
  const uint64_t Gain = 2 * Done + std::min(Projected, MostTimesSample * Done) + Sure;
  const uint64_t Entrance = exec::isPlugInOpen() ? 0 : PriceOfPlugIn;
  if (Gain < Entrance + PriceOfLoading)
    return false;
  if (!Settings) {
    Settings = exec::jitSettings(exec::digestOf(Source->fingerprint()), Way);
    PriceOfCode = PriceOfLoading;
    if (std::error_code Ignored; !std::filesystem::exists(Settings->CacheEntry, Ignored)) {
      PriceOfCode = priceOfCompiling(*Source);
      Runs.emplace(Settings->CacheEntry, PriceOfPlugIn + PriceOfCode);
    }
  }
  Price = Entrance + PriceOfCode;
  if (Runs)
    Runs->record(Done);
  return Gain + 2 * earlierWork() >= Price;
}

const abi::Code *Promotion::consider(uint64_t Projected, uint64_t Sure) {
  const std::scoped_lock Guard(Lock);
  if (Compiled || HasFailed || (!Job && !isWorthIt(Projected, Sure)))
    return Compiled;
  if (!Job) {
    Job = Compilation::start(Source, Way, *Settings);
    WorkAtStart = WorkDone;
  }
  // The price may have been far too low, so the wait has a limit.
  constexpr uint64_t ShareBeside = 16, MostTimesPrice = 3;
  const uint64_t Ahead = Projected + Sure + earlierWork();
  const abi::JitResult<abi::Code> *Ended = Job->await(0);
  if (!Ended && WorkDone - WorkAtStart + Ahead >= Price / ShareBeside) {
    const Progress Shown(Source->Functions[0].DisplayName);
    Ended = Job->await(MostTimesPrice * Price + Ahead);
  }
  if (!Ended)
    return nullptr;
  if (Runs)
    Runs->erase();
  HasFailed = !Ended->Root;
  if (HasFailed)
    warnOfInterpreting(*Source, Ended->Problem);
  return Compiled = Ended->Root.get();
}

} // namespace waste::launch
