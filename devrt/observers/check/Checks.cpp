#include "devrt/observers/check/Checks.h"

#include "devrt/base/options/Options.h"
#include "devrt/engine/exec/WarpLayout.h"
#include "devrt/observers/check/Ledger.h"
#include "devrt/observers/check/Races.h"

namespace waste::check {
namespace {

void forgetHeapBlock(const memory::Region &Block) {
  const std::scoped_lock Guard(ledger().Lock);
  forEachPage(Block.Begin, Block.Size,
              [](uint64_t Address, uint32_t) { ledger().forgetPage(Address); });
}

class LaunchChecks {
public:
  explicit LaunchChecks(exec::Grid &Launch) : Launch(Launch), Logs(Launch) {
    if (Wanted & CheckRace)
      Promises = watchPromises();
    if (!(Wanted & CheckSync))
      return;
    Deadlocks = watchForDeadlock(Launch);
    if (Step::running())
      OtherStreams = watchOtherStreams();
  }

  exec::Observers forWorker() {
    exec::Observers All;
    if (Wanted & CheckRace) {
      auto Own = std::make_unique<Ordering>(InGlobal);
      Ordering &Order = *Own;
      if (exec::volumeOf(Launch.ClusterDim) > 1)
        All.push_back(watchPeerExits(Launch, Order));
      All.push_back(std::move(Own));
      All.push_back(watchHazards(Launch, Order));
      All.push_back(watchRaces(Logs, Order));
    }
    if (Wanted & CheckSync)
      All.push_back(watchDivergence());
    for (const Check *Each : {&Promises, &Deadlocks, &OtherStreams})
      if (*Each)
        All.push_back((*Each)());
    return All;
  }

private:
  exec::Grid &Launch;
  const uint8_t Wanted = runOptions().Checks;
  Flags InGlobal;
  RaceLogs Logs;
  Check Promises, Deadlocks, OtherStreams;
};

} // namespace

exec::Watch watch(exec::Grid &Launch) {
  {
    const std::scoped_lock Guard(ledger().Lock);
    ledger().forgetFreedMemory();
  }
  memory::watchHeap(forgetHeapBlock);
  return [Shared = std::make_shared<LaunchChecks>(Launch)] { return Shared->forWorker(); };
}

} // namespace waste::check
