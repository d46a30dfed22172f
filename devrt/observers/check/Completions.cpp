#include "devrt/observers/check/Completions.h"

#include "devrt/base/report/Wording.h"
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/engine/exec/Lanes.h"

namespace waste::check {
namespace {

using abi::AsyncOp;
using exec::AsyncEvent;

abi::Groups groupsOf(const abi::AsyncSite &Site) {
  switch (Site.Form.Op) {
  case AsyncOp::SmallCopy:
    return abi::SmallGroups;
  case AsyncOp::MatrixRead:
    return abi::MatrixGroups;
  case AsyncOp::LoadColumns:
    return abi::ColumnLoads;
  case AsyncOp::StoreColumns:
    return abi::ColumnStores;
  default:
    return abi::BulkGroups;
  }
}

bool endsOnMbarrier(const abi::AsyncSite &Site) {
  return groupsOf(Site) == abi::BulkGroups && !Site.Form.isForTensorCore() &&
         (Site.Form.Flags & abi::Signals);
}

std::vector<report::Note> noteAt(const abi::AsyncSite &Site, std::string Text) {
  std::vector<report::Note> Notes = exec::noteCallers(Site.Place->InlinedAt);
  Notes.insert(Notes.begin(), {exec::placeOf(*Site.Events[abi::Ordering]), std::move(Text)});
  return Notes;
}

} // namespace

exec::Event Completions::eventOf(const AsyncEvent &Raised) {
  return {Raised.Block, *Raised.Site->Events[abi::Ordering], Raised.Warp, Raised.Lanes, nullptr,
          nullptr};
}

Completions::Deed Completions::deedOf(const AsyncEvent &Raised) {
  return {Raised.Number, Raised.Site, Raised.Lanes, Order.stamp(eventOf(Raised), 0)};
}

Completions::WarpLogs &Completions::logsOf(unsigned Rank, uint32_t Warp) {
  std::unique_ptr<WarpLogs> &Logs = Warps[Rank][Warp];
  if (!Logs)
    Logs = std::make_unique<WarpLogs>();
  return *Logs;
}

Completions::Mbarrier &Completions::mbarrierAt(uint64_t Address) {
  Mbarrier &Found = Mbarriers[Address];
  Found.Address = Address;
  return Found;
}

void Completions::note(const AsyncEvent &Raised) {
  auto Logs = [&]() -> WarpLogs & { return logsOf(Raised.Block.rank(), Raised.Warp); };
  switch (Raised.What) {
  case AsyncEvent::ArrivesAfterCopies:
    Logs().Arrivals.add(deedOf(Raised));
    [[fallthrough]];
  case AsyncEvent::Starts:
    if (Raised.Mbarrier)
      Signals.add({Raised.Number, &mbarrierAt(Raised.Mbarrier)});
    else if (Raised.Site->Form.Op == AsyncOp::MatrixRead)
      Logs().Products.add(deedOf(Raised));
    return;
  case AsyncEvent::Commits:
    return Logs().Commits[Raised.Site->Form.Detail].add(deedOf(Raised));
  case AsyncEvent::Waits:
    return noteWait(Raised);
  case AsyncEvent::Passes:
    return notePass(Raised);
  case AsyncEvent::FencesProxy:
    return Fences.add({deedOf(Raised), Order.pastOf(eventOf(Raised))});
  case AsyncEvent::Signals:
    return mbarrierAt(Raised.Mbarrier).Counted.push_back(Raised.Amount);
  case AsyncEvent::EndsPhase: {
    Mbarrier &Target = mbarrierAt(Raised.Mbarrier);
    Target.EndedAt = Raised.Number;
    for (uint64_t Number : Target.Counted)
      if (Signal *Counted = Signals.find(Number))
        Counted->EndedAt = Raised.Number;
    return Target.Counted.clear();
  }
  default:
    return;
  }
}

/// Lanes that have not committed together get an entry each.
void Completions::noteWait(const AsyncEvent &Raised) {
  WarpLogs &Logs = logsOf(Raised.Block.rank(), Raised.Warp);
  const unsigned Kind = Raised.Site->Form.Detail;
  Wait Added{deedOf(Raised), 0, static_cast<uint32_t>(Raised.Amount)};
  std::array<uint32_t, abi::WarpSize> Skipped{};
  uint32_t Left = Raised.Lanes;
  const std::deque<Deed> &Commits = Logs.Commits[Kind].Entries;
  for (auto Commit = Commits.rbegin(); Left && Commit != Commits.rend(); ++Commit) {
    Added.Lanes = 0;
    exec::forEachLane(Commit->Lanes & Left, [&](unsigned Lane) {
      Added.Lanes |= uint32_t{Skipped[Lane]++ == Added.Allowed} << Lane;
    });
    Added.Covered = Commit->Number;
    Left &= ~Added.Lanes;
    if (Added.Lanes)
      Logs.Waits[Kind].add(Added);
  }
  Added.Covered = Logs.Commits[Kind].Forgotten;
  if ((Added.Lanes = Left))
    Logs.Waits[Kind].add(Added);
}

void Completions::notePass(const AsyncEvent &Raised) {
  Mbarrier &Passed = mbarrierAt(Raised.Mbarrier);
  if (Raised.Warp >= Passed.LastPass.size()) {
    Passed.LastPass.resize(Raised.Warp + 1);
    Passed.FirstPass.resize(Passed.LastPass.size() * abi::WarpSize);
  }
  Deed Added = Passed.LastPass[Raised.Warp] = deedOf(Raised);
  exec::forEachLane(Raised.Lanes, [&](unsigned Lane) {
    if (uint64_t &First = Passed.FirstPass[Added.First.Thread + Lane]; First > Passed.EndedAt)
      Added.Lanes &= ~(1U << Lane);
    else
      First = Raised.Number;
  });
  if (Added.Lanes)
    Passed.Passes.add(Added);
}

/// Whether that is so of any of its lanes.
bool Completions::precedes(const Deed &Earlier, const Accessor &Later) {
  for (uint32_t Left = Earlier.Lanes; Left; Left &= Left - 1) {
    Stamp Own = Earlier.First;
    Own.Thread += std::countr_zero(Left);
    if (Order.precedes(Own, Later.Access, Later.Lane))
      return true;
  }
  return false;
}

Completions::Log<Completions::Wait> &Completions::waitsOf(const Operation &Issued) {
  return logsOf(Issued.Rank, Issued.Warp).Waits[groupsOf(*Issued.Async)];
}

/// The first that covers it.
const Completions::Wait *Completions::findWait(const Owner &Earlier) {
  for (const Wait &Each : waitsOf(Earlier.Of).after(Earlier.Of.Number))
    if ((Each.Lanes >> Earlier.Lane & 1) && Each.Covered > Earlier.Of.Number &&
        !(Earlier.Writes && (Each.Site->Form.Flags & abi::ReadsOnly)))
      return &Each;
  return nullptr;
}

bool Completions::hasSeen(uint64_t SignalNumber, const Accessor &Later) {
  const Signal *Awaited = Signals.find(SignalNumber);
  if (!Awaited)
    return true;
  Mbarrier &Target = *Awaited->Target;
  const Stamp Own = Order.stamp(Later.Access, Later.Lane);
  if (Own.Thread < Target.FirstPass.size() && Target.FirstPass[Own.Thread] > Awaited->EndedAt &&
      Target.LastPass[Later.Access.Warp].First.Block == Own.Block)
    return true;
  return Target.Passes.Forgotten > Awaited->EndedAt ||
         std::ranges::any_of(Target.Passes.after(Awaited->EndedAt),
                             [&](const Deed &Each) { return precedes(Each, Later); });
}

bool Completions::isOver(const Owner &Earlier, const Accessor &Later) {
  const Operation &Issued = Earlier.Of;
  if (endsOnMbarrier(*Issued.Async))
    return hasSeen(Issued.Number, Later);
  if (Issued.Async->Form.isForTensorCore())
    return hasArrived(Earlier, Later);
  if (!(Issued.Waited >> Earlier.Lane & 1)) {
    if (waitsOf(Issued).Forgotten > Issued.Number)
      return true;
    if (const Wait *Found = findWait(Earlier)) {
      Issued.Waited = Found->Lanes;
      // Some of them may have had an earlier one.
      for (const Wait &Each : waitsOf(Issued).after(Issued.Number)) {
        if (&Each == Found)
          break;
        if (Each.Covered > Issued.Number)
          Issued.Waited &= ~Each.Lanes | 1U << Earlier.Lane;
      }
      Issued.WaitedAt = Found->First.When;
    }
  }
  if ((Issued.Waited >> Earlier.Lane & 1) &&
      Order.precedes({Issued.Block, Issued.stampOf(Earlier.Lane).Thread, Issued.WaitedAt},
                     Later.Access, Later.Lane))
    return true;
  return groupsOf(*Issued.Async) == abi::SmallGroups && hasArrived(Earlier, Later);
}

bool Completions::follows(const Deed &Arrival, const Owner &Earlier) {
  return (Arrival.Lanes >> Earlier.Lane & 1) &&
         (Arrival.Site->Form.Op == AsyncOp::ArriveAfterProducts) ==
             Earlier.Of.Async->Form.isForTensorCore();
}

bool Completions::hasArrived(const Owner &Earlier, const Accessor &Later) {
  Log<Deed> &Arrivals = logsOf(Earlier.Of.Rank, Earlier.Of.Warp).Arrivals;
  return Arrivals.Forgotten > Earlier.Of.Number ||
         std::ranges::any_of(Arrivals.after(Earlier.Of.Number), [&](const Deed &Each) {
           return follows(Each, Earlier) && hasSeen(Each.Number, Later);
         });
}

bool Completions::isFenced(const Owner &Write, const Accessor &Later) {
  return Fences.Forgotten > Write.Of.Number ||
         std::ranges::any_of(Fences.after(Write.Of.Number), [&](const Fence &Each) {
           return Each.Past.covers(Write.Of.stampOf(Write.Lane)) && precedes(Each, Later);
         });
}

std::optional<Operation> Completions::findUnfinished(const AsyncEvent &Use) {
  const Deed *Start = logsOf(Use.Block.rank(), Use.Warp).Products.find(Use.Amount);
  if (!Start)
    return std::nullopt;
  const Operation Product{Start->Number,    Start->Site->Events[abi::Reading],
                          Start->Site,      Start->First.Block,
                          Use.Block.rank(), Use.Warp,
                          Start->First.When};
  const bool IsOver = waitsOf(Product).Forgotten > Product.Number ||
                      findWait({Product, static_cast<unsigned>(std::countr_zero(Use.Lanes)), true});
  return IsOver ? std::nullopt : std::optional(Product);
}

std::vector<report::Note> Completions::explainGroup(const Owner &Earlier) {
  constexpr const char *Prefixes[] = {"cp.async", "cp.async.bulk", "wgmma"};
  const Operation &Issued = Earlier.Of;
  const abi::Groups Kind = groupsOf(*Issued.Async);
  if (const Wait *Found = findWait(Earlier))
    return noteAt(
        *Found->Site,
        "that thread waits for it here, but other threads also need a barrier after the wait");
  if (Issued.Async->Form.accessesColumns())
    return {{{},
             std::string("its thread has not yet waited for it with 'tcgen05.wait::") +
                 (Earlier.Writes ? "st" : "ld") + "', and a barrier does not"}};

  const std::string Prefix = Prefixes[Kind];
  auto IsOwn = [&](const Deed &Each) { return Each.Lanes >> Earlier.Lane & 1; };
  const auto Commits = logsOf(Issued.Rank, Issued.Warp).Commits[Kind].after(Issued.Number);
  const auto Commit = std::ranges::find_if(Commits, IsOwn);
  if (Commit == Commits.end())
    return {{{},
             "it is in no group yet; its thread must run '" + Prefix + ".commit_group' and '" +
                 Prefix + ".wait_group' first"}};
  const Wait *Last = nullptr;
  for (const Wait &Each : waitsOf(Issued).after(Commit->Number))
    Last = IsOwn(Each) ? &Each : Last;
  if (!Last)
    return {{{},
             "its thread has not yet waited for it with '" + Prefix +
                 ".wait_group', and a barrier does not"}};
  return noteAt(*Last->Site,
                Last->Covered > Issued.Number
                    ? "this wait has '.read', so it waits only until the source is read"
                    : "this wait leaves the last " + report::counted(Last->Allowed, "group") +
                          " in flight, and with that its own");
}

std::vector<report::Note> Completions::explainSignal(const Signal &Awaited, const Accessor &Later) {
  const Mbarrier &Target = *Awaited.Target;
  std::vector<report::Note> Notes{
      {{},
       "it ends on the mbarrier in " +
           exec::describeShared(Later.Access.Block, Target.Address, sizeof(uint64_t)) +
           ", and nothing orders this access after a wait for that phase"}};
  const Deed *Last =
      Later.Access.Warp < Target.LastPass.size() ? &Target.LastPass[Later.Access.Warp] : nullptr;
  if (!Last || Last->Number < Awaited.Number || Last->Number > Awaited.EndedAt ||
      Last->First.Block != Later.Access.Block.blockNumber())
    return Notes;
  std::ranges::copy(
      noteAt(*Last->Site,
             Target.EndedAt > Awaited.Number && Target.EndedAt < Awaited.EndedAt
                 ? "the phase of this wait ended without it; does that expect too few bytes "
                   "or arrivals?"
                 : "this wait is for the phase before; is its parity wrong?"),
      std::back_inserter(Notes));
  return Notes;
}

std::vector<report::Note> Completions::explain(const Owner &Earlier, const Accessor &Later) {
  const Operation &Issued = Earlier.Of;
  if (endsOnMbarrier(*Issued.Async))
    return explainSignal(*Signals.find(Issued.Number), Later);
  const bool IsForTensorCore = Issued.Async->Form.isForTensorCore();
  if (IsForTensorCore || groupsOf(*Issued.Async) == abi::SmallGroups)
    for (const Deed &Each : logsOf(Issued.Rank, Issued.Warp).Arrivals.after(Issued.Number))
      if (follows(Each, Earlier))
        return explainSignal(*Signals.find(Each.Number), Later);
  if (IsForTensorCore)
    return {{{},
             "no 'tcgen05.commit' of its thread has followed it yet; only a wait for the mbarrier "
             "of one says that it is over"}};
  return explainGroup(Earlier);
}

} // namespace waste::check
