#include "devrt/observers/check/Checks.h"

#include "devrt/base/options/Options.h"
#include "devrt/observers/check/Ledger.h"
#include "devrt/observers/check/RaceShadow.h"

#include <thread>

namespace waste::check {
namespace {

/// A launch keeps the checks' lock while it runs, since a lock for each event would cost more than
/// the event. It lets go while it waits, perhaps for another stream.
class Turn final : public exec::Observer {
public:
  bool heeds(const abi::EventSite &) const override { return false; }

  void onPause() override {
    Held.unlock();
    std::this_thread::sleep_for(std::chrono::microseconds(1));
    Held.lock();
  }

private:
  std::unique_lock<std::mutex> Held{ledger().Lock};
};

/// The launch that frees the block has the lock.
void forgetHeapBlock(const memory::Region &Block) {
  forEachPage(Block.Begin, Block.Size, [](uint64_t Address, uint32_t) {
    ledger().forgetPage(Address);
    RaceShadow::forgetPageInAll(Address);
  });
}

} // namespace

std::vector<std::unique_ptr<exec::Observer>> observersOf(exec::Grid &Launch) {
  auto Held = std::make_unique<Turn>();
  ledger().forgetFreedMemory();
  memory::watchHeap(forgetHeapBlock);
  std::vector<std::unique_ptr<exec::Observer>> Observers;
  uint8_t Wanted = runOptions().Checks;
  if (Wanted & CheckRace)
    Observers.push_back(watchRaces(Launch));
  if (Wanted & CheckInit)
    Observers.push_back(watchInitialization());
  if (Wanted & CheckSync) {
    Observers.push_back(watchDivergence());
    Observers.push_back(watchForDeadlock(Launch));
    if (Step::running())
      Observers.push_back(watchOtherStreams());
  }
  Observers.push_back(std::move(Held));
  return Observers;
}

} // namespace waste::check
