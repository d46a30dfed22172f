#include "devrt/exec/Launch.h"

#include "devrt/exec/KernelCode.h"
#include "devrt/exec/WarpLayout.h"
#include "devrt/exec/Worker.h"
#include "devrt/options/Options.h"
#include "devrt/report/Finding.h"

#include <algorithm>

// Declared here, because GCC's omp.h lacks the first and Clang's suits only Clang.
extern "C" {
void kmp_set_blocktime(int Milliseconds);
int omp_get_active_level();
int omp_get_max_active_levels();
void omp_set_max_active_levels(int Levels);
}

namespace waste::exec {
namespace {

/// A launch that takes fewer clock ticks is not worth a parallel region.
constexpr double SerialTicks = 20'000;
constexpr double CostScale = 1000;

/// Each guarded stack takes two of the 65,530 mappings that Linux allows a process by default.
constexpr size_t MaxStacks = 16384;

/// Long runs of blocks stream through memory; short ones keep the workers evenly loaded.
uint64_t chunkSizeFor(uint64_t Blocks, uint64_t Workers) {
  constexpr uint64_t ChunksPerWorker = 32, MaxChunkSize = 1024;
  if (Workers == 1)
    return Blocks;
  return std::clamp<uint64_t>(Blocks / (Workers * ChunksPerWorker), 1, MaxChunkSize);
}

void runInParallel(Grid &Shared, int Workers) {
  // A launch from inside the program's own parallel region must not be serialized.
  int Levels = omp_get_max_active_levels();
  omp_set_max_active_levels(std::max(Levels, omp_get_active_level() + 1));
  // By default, idle workers spin for 200 ms.
  kmp_set_blocktime(1);
#pragma omp parallel num_threads(Workers)
  Worker::ofThisThread().run(Shared);
  omp_set_max_active_levels(Levels);
}

} // namespace

Outcome run(const Launch &Work) {
  const abi::Code *Code = Work.Kernel->codeFor(Work.Block);
  if (!Code)
    return Outcome::NoCode;
  uint64_t Blocks = uint64_t{Work.Grid.X} * Work.Grid.Y * Work.Grid.Z;
  double Threads = static_cast<double>(Blocks) * volumeOf(Work.Block);
  bool Waits = Code->Flags & abi::HasWaits;

  auto Cost = static_cast<double>(Work.Kernel->ThreadCost.load(std::memory_order_relaxed));
  bool IsTiny = !Waits && Cost != 0 && Cost * Threads < SerialTicks * CostScale;
  uint64_t Workers = IsTiny
                         ? 1
                         : std::min<uint64_t>({workerCount(), Blocks,
                                               MaxStacks / Worker::stacksFor(*Code, Work.Block)});
  Grid Shared{Work, *Code, Blocks, Waits ? 1 : chunkSizeFor(Blocks, Workers)};

  if (Workers > 1)
    runInParallel(Shared, static_cast<int>(Workers));
  else
    Worker::ofThisThread().run(Shared);
  Work.Kernel->ThreadCost.store(
      1 + static_cast<uint64_t>(CostScale * static_cast<double>(Shared.Ticks) / Threads),
      std::memory_order_relaxed);

  if (Shared.Result == Outcome::OutOfResources)
    report::printError(std::string("no memory for the stacks and shared memory of kernel '") +
                       Work.Kernel->Kernel.DisplayName + "'");
  return Shared.Result;
}

} // namespace waste::exec
