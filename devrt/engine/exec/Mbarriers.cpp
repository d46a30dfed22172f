// Mbarriers. A cluster runs on one host thread, so they need no atomic operations.
#include "devrt/engine/exec/InFlight.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/report/Wording.h"
#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/Events.h"
#include "devrt/engine/exec/Lanes.h"

#include <algorithm>

namespace waste::exec {
namespace {

/// Bounds the memory of a program that never waits.
constexpr size_t MaxSignals = 4096;

WASTE_VECTORIZED void countDown(uint64_t First, uint32_t Step, uint64_t *ByLane) {
  for (uint32_t Lane = 0; Lane < abi::WarpSize; ++Lane)
    ByLane[Lane] = First - static_cast<uint32_t>(Lane * Step);
}

unsigned phaseAwaitedBy(const AsyncCall &Call, unsigned Lane) {
  const uint64_t Given = Call.operand(abi::Amount, Lane);
  return Call.has(abi::ByParity) ? Given & 1 : std::bit_cast<Mbarrier>(Given).Phase;
}

void tell(BlockRunner &By, AsyncEvent::Kind What, const Mbarrier &Target, uint64_t Amount = 0) {
  if (By.Observed)
    By.Observed->raiseAsync({What, By, std::bit_cast<uint64_t>(&Target), Amount});
}

void showFlag(const AsyncCall &Call, uint32_t Lanes, const Mbarrier &Target, unsigned Phase,
              uint64_t Value = 0) {
  if (!Call.isObserved())
    return;
  uint64_t Addresses[abi::WarpSize], Values[abi::WarpSize];
  std::ranges::fill(Addresses, std::bit_cast<uint64_t>(&Target) + Phase * sizeof(uint32_t));
  std::ranges::fill(Values, Value);
  Call.raise(abi::Ordering, Lanes, Addresses, Values);
}

bool wouldLand(const AsyncCall &Test) {
  const uint64_t Address = Test.operand(abi::Mbarrier, Test.firstLane());
  const auto *Tested = std::bit_cast<const Mbarrier *>(Address);
  return Address % sizeof(Mbarrier) == 0 && Test.Block.cluster().holds(Address) &&
         Tested->HasSignals && Tested->Phase == phaseAwaitedBy(Test, Test.firstLane());
}

} // namespace

std::optional<std::string> describePhase(const BlockRunner &Block, uint64_t Flag) {
  const uint64_t Address = Flag & -sizeof(Mbarrier);
  const InFlight *Issued = Block.cluster().usedInFlight();
  if (!Issued || !Issued->Initialized.contains(Address))
    return std::nullopt;
  return "on " + describeShared(Block, Address, sizeof(Mbarrier)) + ", where " +
         std::bit_cast<const Mbarrier *>(Address)->describe();
}

std::string Mbarrier::describe() const {
  std::string Text = "the mbarrier's phase of parity " + std::to_string(Phase) + " lacks " +
                     std::to_string(Pending) + " of " + report::counted(Expected, "arrival");
  if (Bytes > 0)
    return Text + ", and " + report::counted(Bytes, "byte") + " that it was told to expect";
  if (Bytes < 0)
    return Text + ", and has had " + report::counted(-Bytes, "byte") + " more than it expects";
  return Text;
}

/// Null once it has been reported.
Mbarrier *InFlight::findMbarrier(const AsyncCall &Call, unsigned Lane, uint64_t Address) {
  const bool Reads = Call.Site.Form.Op == abi::AsyncOp::Test;
  return reinterpret_cast<Mbarrier *>(
      Call.resolveShared(Lane, {Address, sizeof(Mbarrier), sizeof(Mbarrier),
                                Reads ? abi::AccessKind::Read : abi::AccessKind::Atomic}));
}

void InFlight::advance(BlockRunner &By, Mbarrier &Target, uint32_t Arrivals, int32_t Bytes) {
  // Writing fields in place would stall the next read of the word.
  Mbarrier Next = Target;
  Next.Pending -= Arrivals;
  Next.Bytes += Bytes;
  Target = Next;
  if (Next.Pending || Next.Bytes)
    return;
  Next.Pending = Next.Expected;
  Next.Phase ^= 1;
  Target = Next;
  HasProgressed = true;
  tell(By, AsyncEvent::EndsPhase, Target);
}

void InFlight::addSignal(const AsyncCall &Call, uint32_t Lanes, Signal Added) {
  if (!Added.Target)
    return;
  showFlag(Call, Lanes, *Added.Target, Added.Target->Phase);
  if (Signals.size() == MaxSignals)
    landSignal(0);
  Added.Target->HasSignals = true;
  Signals.push_back(std::move(Added));
}

void InFlight::landSignal(size_t Index) {
  Signal Due = std::move(Signals[Index]);
  Signals.erase(Signals.begin() + static_cast<ptrdiff_t>(Index));
  const int32_t Bytes = Due.Copy ? static_cast<int32_t>(Due.Copy->Bytes) : 0;
  if (Due.Copy)
    land(std::move(Due.Copy), *Due.Issuer, false);
  else if (Due.FollowsProducts)
    coreOf(*Due.Issuer).runUpTo(Due.Mark);
  else
    stateOf(*Due.Issuer, Due.Warp).Small.landUpTo(Due.Lanes, Due.Mark);
  Due.Target->HasSignals = std::ranges::find(Signals, Due.Target, &Signal::Target) != Signals.end();
  tell(*Due.Issuer, AsyncEvent::Signals, *Due.Target, Due.Number);
  forEachLane(Due.Lanes, [&](unsigned) { advance(*Due.Issuer, *Due.Target, 1, 0); });
  if (Bytes)
    advance(*Due.Issuer, *Due.Target, 0, -Bytes);
}

void InFlight::landNextSignal(Mbarrier &Target) {
  if (auto Found = std::ranges::find(Signals, &Target, &Signal::Target); Found != Signals.end())
    landSignal(Found - Signals.begin());
  else // The word was never initialized.
    Target.HasSignals = false;
}

void InFlight::initialize(const AsyncCall &Call, unsigned Lane) {
  const uint64_t Address = Call.operand(abi::Mbarrier, Lane);
  Mbarrier *Target = findMbarrier(Call, Lane, Address);
  if (!Target)
    return;
  const uint64_t Count = Call.operand(abi::Amount, Lane);
  const Mbarrier Fresh{Count, Count, 0, 0, 0};
  Call.raiseForLane(abi::Writing, Lane, Address, std::bit_cast<uint64_t>(Fresh));
  if (Call.isObserved())
    Initialized.insert(Address);
  do
    landNextSignal(*Target);
  while (Target->HasSignals);
  *Target = Fresh;
}

void InFlight::arrive(const AsyncCall &Call) {
  Call.forEachParty([&](unsigned First, uint32_t Party) {
    Mbarrier *Target = findMbarrier(Call, First, Call.operand(abi::Mbarrier, First));
    if (!Target)
      return;
    const uint64_t Amount = Call.operand(abi::Amount, First);
    const auto Arrivals = static_cast<uint32_t>(Amount);
    const bool AreAtOnce = Party == UINT32_MAX && Amount * abi::WarpSize <= Target->Pending &&
                           Amount == Arrivals && Arrivals && !Call.has(abi::Drops);
    if (AreAtOnce) {
      countDown(std::bit_cast<uint64_t>(*Target), Arrivals, Call.Operands.ByLane[0]);
      advance(Call.Block, *Target, Arrivals * abi::WarpSize, 0);
    }
    forEachLane(AreAtOnce ? 0 : Party, [&](unsigned Lane) {
      // Such an arrival is for the next phase, and its thread trusts that this one has ended.
      while (Arrivals > Target->Pending && Target->HasSignals)
        landNextSignal(*Target);
      if (Arrivals > Target->Pending)
        Call.report(Lane, report::Kind::BadBarrier, "one arrival too many on an mbarrier",
                    Outcome::Trap, {{{}, Target->describe()}});
      Call.Operands.ByLane[0][Lane] = std::bit_cast<uint64_t>(*Target);
      Target->Expected -= Call.has(abi::Drops) ? Arrivals : 0;
      advance(Call.Block, *Target, Arrivals, static_cast<int32_t>(Amount >> 32));
    });
    if (!Call.isObserved())
      return;
    uint32_t Odd = 0;
    forEachLane(Party, [&](unsigned Lane) {
      Odd |= uint32_t{std::bit_cast<Mbarrier>(Call.Operands.ByLane[0][Lane]).Phase != 0} << Lane;
    });
    showFlag(Call, Party & ~Odd, *Target, 0);
    showFlag(Call, Odd, *Target, 1);
  });
}

void InFlight::arriveAfterCopies(const AsyncCall &Call) {
  const SmallCopies &Copies = stateOf(Call.Block, Call.Warp).Small;
  Call.forEachParty([&](unsigned First, uint32_t Party) {
    Mbarrier *Target = findMbarrier(Call, First, Call.operand(abi::Mbarrier, First));
    if (Target && Call.has(abi::KeepsCount))
      Target->Pending += std::popcount(Party);
    const uint64_t Number = Call.tell(AsyncEvent::ArrivesAfterCopies, Party, Target);
    addSignal(Call, Party,
              {Target, &Call.Block, Number, nullptr, Call.Warp, Party, Copies.markOf(Party)});
  });
}

void InFlight::arriveAfterProducts(const AsyncCall &Call, unsigned Lane) {
  const ClusterRunner &Cluster = Call.Block.cluster();
  Mbarrier *Named = findMbarrier(Call, Lane, Call.operand(abi::Mbarrier, Lane));
  if (!Named)
    return;
  const uint64_t Mark = coreOf(Call.Block).commit();
  const uint32_t Ranks = Call.has(abi::Multicasts)
                             ? ranksOf(Call, Lane)
                             : 1U << Cluster.rankOf(std::bit_cast<uint64_t>(Named));
  forEachLane(Ranks, [&](unsigned Rank) {
    Mbarrier *Target = Cluster.inRank(Named, Rank);
    // It is for the next phase if those before it fill this one, for which nobody need wait.
    auto IsArrival = [&](const Signal &Each) { return Each.Target == Target && !Each.Copy; };
    while (Target->HasSignals && std::ranges::count_if(Signals, IsArrival) >= Target->Pending)
      landNextSignal(*Target);
    const uint64_t Number = Call.tell(AsyncEvent::ArrivesAfterCopies, 1U << Lane, Target);
    addSignal(Call, 1U << Lane,
              {Target, &Call.Block, Number, nullptr, Call.Warp, 1U << Lane, Mark, true});
  });
}

/// Lands no more than the phase needs, so that bytes which it was not told to expect stay away.
bool InFlight::isOver(Mbarrier &Target, unsigned Phase) {
  while (Target.Phase == Phase && Target.HasSignals)
    landNextSignal(Target);
  return Target.Phase != Phase;
}

/// A warp whose lanes all fail sleeps until the answer may be another, and then tests once more.
void InFlight::test(const AsyncCall &Call) {
  uint64_t *const Results = Call.Operands.ByLane[0];
  Mbarrier *Awaited = nullptr;
  auto AnyPasses = [&] {
    bool Any = false;
    Call.forEachParty([&](unsigned First, uint32_t Party) {
      Awaited = findMbarrier(Call, First, Call.operand(abi::Mbarrier, First));
      const bool Passes = !Awaited || isOver(*Awaited, phaseAwaitedBy(Call, First));
      if (Party == UINT32_MAX)
        countDown(Passes, 0, Results);
      else
        forEachLane(Party, [&](unsigned Lane) { Results[Lane] = Passes; });
      Any |= Passes;
    });
    return Any;
  };
  BlockRunner &Block = Call.Block;
  const bool Yields = Block.grid().Code->Flags & abi::Yields;
  const bool MaySwitch = Yields && Call.Fiber && !Call.Fiber->IsParted;
  // An operation takes a GPU so long that programs count on others to see the phase before it.
  if (Yields && wouldLand(Call)) {
    if (MaySwitch)
      Block.Warps.switchToNext(*Call.Fiber);
    else if (Block.runsScalarCode())
      Block.Threads.yield();
  }
  if (!AnyPasses() && MaySwitch) {
    const auto Telling = std::bit_cast<uint64_t>(Mbarrier{0, 0, 1, 1, 0});
    const Alarm Change{reinterpret_cast<uint64_t *>(Awaited), Telling,
                       std::bit_cast<uint64_t>(*Awaited) & Telling};
    Block.Warps.sleepUntil(*Call.Fiber, Change);
    if (!Change.rings() && Block.cluster().size() > 1)
      Block.suspend();
    if (AnyPasses())
      Block.Waits.noteProgress();
  }
  if (Call.isObserved())
    Call.forEachParty([&](unsigned First, uint32_t Party) {
      const auto *Tested = std::bit_cast<Mbarrier *>(Call.operand(abi::Mbarrier, First));
      showFlag(Call, Party, *Tested, phaseAwaitedBy(Call, First), Results[First]);
      if (Results[First])
        Call.tell(AsyncEvent::Passes, Party, Tested);
    });
}

} // namespace waste::exec
