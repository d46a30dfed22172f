#include "devrt/core/launch/Run.h"

#include "devrt/base/cpu/GpuFloatState.h"
#include "devrt/base/options/Options.h"
#include "devrt/base/platform/PerWorker.h"
#include "devrt/base/platform/Threads.h"
#include "devrt/base/report/Finding.h"
#include "devrt/core/launch/InterpretedStart.h"
#include "devrt/core/launch/Progress.h"
#include "devrt/engine/exec/Events.h"
#include "devrt/engine/exec/WarpLayout.h"
#include "devrt/engine/exec/Worker.h"
#include "devrt/observers/check/Checks.h"
#include "devrt/observers/profile/Counter.h"

#include <algorithm>
#include <cmath>
#include <optional>

// Declared here, because GCC's omp.h lacks the first and Clang's suits only Clang.
extern "C" {
void kmp_set_blocktime(int Milliseconds);
int omp_get_active_level();
int omp_get_max_active_levels();
int omp_get_thread_num();
void omp_set_max_active_levels(int Levels);
}

using namespace waste::exec;

namespace waste::launch {
namespace {

/// A worker that would get less work than this is not worth waking.
constexpr double NanosecondsPerWorker = 3500;
constexpr double CostScale = 1000;
/// Reading the clock twice is an eighth of all that such a launch costs.
constexpr unsigned MostUntimedLaunches = 7;

/// Long runs of blocks stream through memory; short ones keep the workers evenly loaded. But all
/// workers take theirs from one cache line, which must stay free for most of the time.
uint64_t chunkSizeFor(uint64_t Blocks, uint64_t Workers, double Nanoseconds) {
  constexpr double NanosecondsPerTaking = 400, FewestEach = 4, MostEach = 32;
  constexpr uint64_t MaxChunkSize = 1024;
  if (Workers == 1 && !showsProgress())
    return Blocks;
  const double Affordable =
      Nanoseconds / (NanosecondsPerTaking * static_cast<double>(Workers * Workers));
  const auto ChunksEach = static_cast<uint64_t>(std::clamp(Affordable, FewestEach, MostEach));
  return std::clamp<uint64_t>(Blocks / (Workers * ChunksEach), 1, MaxChunkSize);
}

/// Launches that run at once, as those of several host threads do, divide the workers. Otherwise
/// each would wait for workers that have no CPU.
class WorkerShare {
public:
  /// A launch that may wait is not counted, since it may use no CPU for ever.
  explicit WorkerShare(bool IsCounted)
      : IsCounted(IsCounted), Launches(1 + (IsCounted ? Running++ : Running.load())) {}
  WorkerShare(const WorkerShare &) = delete;
  WorkerShare &operator=(const WorkerShare &) = delete;
  ~WorkerShare() {
    if (IsCounted)
      --Running;
  }

  /// A long launch takes all, since the others may end long before it does.
  unsigned workersFor(double Nanoseconds) const {
    constexpr double Long = 10e6;
    const unsigned Share = std::max(1U, workerCount() / Launches);
    return Nanoseconds < Long * Share ? Share : workerCount();
  }

private:
  alignas(64) static inline std::atomic<unsigned> Running = 0;
  const bool IsCounted;
  const unsigned Launches;
};

void runInParallel(Grid &Shared, int Workers) {
  // A launch from inside the program's own parallel region must not be serialized.
  int Levels = omp_get_max_active_levels();
  omp_set_max_active_levels(std::max(Levels, omp_get_active_level() + 1));
  // By default, idle workers spin for 200 ms.
  kmp_set_blocktime(1);
#pragma omp parallel num_threads(Workers)
  {
    platform::WorkerNumber = omp_get_thread_num();
    const cpu::GpuFloatState AsOnGpu;
    Worker::ofThisThread().run(Shared);
  }
  omp_set_max_active_levels(Levels);
}

uint64_t residentBlocks(const Launch &Work) {
  constexpr uint32_t ThreadsEach = 2048, BlocksEach = 32;
  return uint64_t{Work.Multiprocessors} * std::min(BlocksEach, ThreadsEach / volumeOf(Work.Block));
}

Watch watchOver(Grid &Shared) {
  Watch Checks = checksEvents() ? check::watch(Shared) : [] { return Observers(); };
  if (!runOptions().Profiles)
    return Checks;
  return [&Shared, Checks] {
    Observers All = Checks();
    All.insert(All.begin(), profile::countCosts(Shared));
    return All;
  };
}

void runOnWorkers(Grid &Shared) {
  if (Shared.Observed)
    Shared.Observed->expect(Shared.WorkerCount);
  if (Shared.WorkerCount > 1)
    runInParallel(Shared, static_cast<int>(Shared.WorkerCount));
  else
    Worker::ofThisThread().run(Shared);
}

/// No block can wait for another, and no check counts on their order.
bool takesAnyOrder(const Grid &Shared) {
  return !(Shared.Code->Flags & (abi::HasWaits | abi::HasAsync)) && !Shared.Work.IsCooperative &&
         !Shared.Observed;
}

void runAtFullSpeed(KernelCode &Kernel, Grid &Shared) {
  const Launch &Work = Shared.Work;
  const uint64_t Left = Shared.ClusterCount - Shared.NextCluster.load(std::memory_order_relaxed);
  double Threads = static_cast<double>(Left) * volumeOf(Shared.ClusterDim) * volumeOf(Work.Block);
  auto Cost = static_cast<double>(Kernel.ThreadCost.load(std::memory_order_relaxed));
  const double Nanoseconds =
      Work.IsCooperative || Cost == 0 ? INFINITY : Cost * Threads * (1 / CostScale);
  const bool IsTiny = Nanoseconds < 2 * NanosecondsPerWorker;
  std::optional<WorkerShare> Share;
  Shared.WorkerCount = 1;
  if (!IsTiny) {
    Share.emplace(/*IsCounted=*/!(Shared.Code->Flags & abi::HasWaits));
    const double Worth = Nanoseconds / NanosecondsPerWorker;
    const uint64_t Most = std::min<uint64_t>(Share->workersFor(Nanoseconds), Left);
    Shared.WorkerCount = static_cast<unsigned>(std::min(Worth, static_cast<double>(Most)));
  }
  if (!Work.IsCooperative && volumeOf(Shared.ClusterDim) == 1)
    Shared.ChunkSize = chunkSizeFor(Left, Shared.WorkerCount, Nanoseconds);
  std::optional<Shares> Divided;
  if (Shared.WorkerCount > 1 && takesAnyOrder(Shared))
    Shared.Divided = &Divided.emplace(
        ClusterRange{Shared.NextCluster.exchange(Shared.ClusterCount), Left}, Shared.WorkerCount);

  const unsigned Untimed = Kernel.UntimedLaunches.load(std::memory_order_relaxed);
  Shared.IsTimed = !IsTiny || Untimed >= MostUntimedLaunches;
  const int64_t RoughStart = platform::coarseTime();
  runOnWorkers(Shared);

  // A launch that the coarse clock notices may have been anything but tiny, so the next is timed.
  const unsigned Next = platform::coarseTime() == RoughStart ? Untimed + 1 : MostUntimedLaunches;
  Kernel.UntimedLaunches.store(Shared.IsTimed ? 0 : Next, std::memory_order_relaxed);
  if (Shared.IsTimed)
    Kernel.ThreadCost.store(
        1 + static_cast<uint64_t>(CostScale * static_cast<double>(Shared.Nanoseconds) / Threads),
        std::memory_order_relaxed);
}

void runBlocks(KernelCode &Kernel, Grid &Shared) {
  const Progress Shown(Shared);
  std::optional<Observation> Observed;
  if (raisesEvents())
    Shared.Observed = &Observed.emplace(watchOver(Shared));
  if (Promotion *Pending = Kernel.promotionFrom(*Shared.Code, Shared.Work.Block))
    for (InterpretedStart Start(*Pending, Shared); Start.nextStage();)
      runOnWorkers(Shared);
  if (Shared.isOver())
    return;
  if (needsOneOrder())
    runOnWorkers(Shared);
  else
    runAtFullSpeed(Kernel, Shared);
}

} // namespace

Outcome run(KernelCode &Kernel, const Launch &Work) {
  const cpu::GpuFloatState AsOnGpu;
  const abi::Code *Code = Kernel.codeFor(Work.Block);
  if (!Code)
    return Outcome::NoCode;
  abi::Dim3 Size = Work.Cluster.X ? Work.Cluster : abi::Dim3{1, 1, 1};
  abi::Dim3 Clusters{Work.Grid.X / Size.X, Work.Grid.Y / Size.Y, Work.Grid.Z / Size.Z};
  Grid Shared{Work, Code, Size, Clusters, uint64_t{Clusters.X} * Clusters.Y * Clusters.Z};
  Shared.MaxResident = Work.IsCooperative
                           ? UINT32_MAX
                           : std::max<uint64_t>(1, residentBlocks(Work) / volumeOf(Size));
  Shared.Barrier.expect(Shared.ClusterCount * volumeOf(Size));
  runBlocks(Kernel, Shared);

  if (Shared.Result == Outcome::OutOfResources)
    report::failRun(std::string("no memory for the stacks and shared memory of kernel '") +
                    Work.Kernel->DisplayName + "'");
  return Shared.Result;
}

} // namespace waste::launch
