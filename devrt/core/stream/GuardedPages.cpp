#include "devrt/core/stream/GuardedPages.h"

#include "devrt/core/stream/Order.h"
#include "devrt/core/stream/PageClaims.h"
#include "devrt/memory/Memory.h"
#include "devrt/memory/SharedPages.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <ranges>

namespace waste::stream {
namespace {

constexpr unsigned MostStepsPerPage = 48;
/// Each claim allows this many more single steps, over all pages, up to the most.
constexpr unsigned StepsPerClaim = 64, MostSteps = 1024;
constexpr size_t LongestLog = size_t{1} << 16;
constexpr auto Open = platform::Protection::ReadWrite;

uint64_t pageOf(uint64_t Address) { return Address - Address % PageSize; }

struct State {
  std::mutex Lock;
  PageClaims Pages;
  std::multimap<uint64_t, Claim> ClaimsByOwner; ///< Widened to whole pages.
  std::deque<HostAccess> Log;
  std::map<uint64_t, HostAccess> Polled; ///< By address.
  unsigned StepsLeft = 0;
};

State &state() {
  static State &TheState = *new State;
  return TheState;
}

/// The pages that are open for this thread's next instruction, which may touch several.
struct SteppedPages {
  std::array<uint64_t, 4> Pages;
  unsigned Count;
};
thread_local SteppedPages Stepped;

bool finishStep(ucontext_t &Context) {
  if (Stepped.Count == 0)
    return false;
  cpu::stopStepping(Context);
  const std::lock_guard Guard(state().Lock);
  for (; Stepped.Count != 0; --Stepped.Count)
    state().Pages.close(Stepped.Pages[Stepped.Count - 1]);
  return true;
}

/// A host polls if one instruction, and no other, comes back to an address that it has read, or if
/// two reads in a row find different values there.
bool repeatsEarlierRead(const std::deque<HostAccess> &Log, const HostAccess &New) {
  if (New.IsWrite || Log.empty())
    return false;
  if (const HostAccess &Last = Log.back();
      !Last.IsWrite && Last.Address == New.Address && Last.Value != New.Value)
    return true;
  for (const HostAccess &Old : Log | std::views::reverse | std::views::take(MostStepsPerPage)) {
    if (Old.Instruction != New.Instruction)
      return false;
    if (Old.Address == New.Address)
      return true;
  }
  return false;
}

void logAccess(State &All, const memory::Region &Range, HostAccess New) {
  const uint64_t Offset = New.Address - Range.Begin;
  std::memcpy(&New.Value, Range.Memory + Offset, std::min(sizeof New.Value, Range.Size - Offset));
  if (repeatsEarlierRead(All.Log, New)) {
    New.IsPolled = true;
    for (HostAccess &Old : All.Log | std::views::reverse | std::views::take(MostStepsPerPage))
      Old.IsPolled |= !Old.IsWrite && Old.Address == New.Address;
    All.Polled.insert_or_assign(New.Address, New);
  }
  if (All.Log.size() == LongestLog)
    All.Log.pop_front();
  All.Log.push_back(New);
}

} // namespace

bool canBeGuarded(const memory::Region &Range) {
  return !memory::isDeviceAddress(Range.Begin) && memory::addressOf(Range.Memory) != Range.Begin;
}

void guard(uint64_t Owner, Claim New) {
  platform::catchSteps(finishStep);
  New = {pageOf(New.Begin), memory::roundUp(New.End, PageSize), New.IsWritten};
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  if (All.Pages.add(New.Begin, New.End, New.IsWritten))
    All.ClaimsByOwner.emplace(Owner, New);
  All.StepsLeft = std::min(All.StepsLeft + StepsPerClaim, MostSteps);
}

void unguard(std::span<const uint64_t> Owners) {
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  for (const uint64_t Owner : Owners)
    while (const auto Old = All.ClaimsByOwner.extract(Owner))
      All.Pages.remove(Old.mapped().Begin, Old.mapped().End, Old.mapped().IsWritten);
}

void *unguardedView(const void *Buffer, bool IsWrite) {
  const uint64_t Address = memory::addressOf(Buffer);
  const auto Range = memory::mayBeMappedTwice(Address) ? memory::findRegion(Address) : std::nullopt;
  if (!Range || !canBeGuarded(*Range))
    return const_cast<void *>(Buffer);
  const report::CallSite Place = report::CallSite::here();
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  // No call counts as the same instruction as another, and so as polling.
  if (const uint64_t Now = tick(); All.Pages.protectionOf(pageOf(Address)) != Open)
    logAccess(All, *Range, {Address, Now, IsWrite, false, Now, 0, Place, check::Step::running()});
  return Range->Memory + (Address - Range->Begin);
}

std::vector<HostAccess> hostAccessesSince(uint64_t When) {
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  return {std::ranges::lower_bound(All.Log, When, {}, &HostAccess::When), All.Log.end()};
}

std::vector<HostAccess> polledAccesses() {
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  const auto Accesses = std::views::values(All.Polled);
  return {Accesses.begin(), Accesses.end()};
}

void forgetHostAccessesBefore(uint64_t When) {
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  All.Log.erase(All.Log.begin(), std::ranges::lower_bound(All.Log, When, {}, &HostAccess::When));
  std::erase_if(All.Polled, [&](const auto &Entry) { return Entry.second.When < When; });
}

// This is not async-signal-safe, and need not be: neither the allocator nor the runtime touches a
// guarded page while it holds a lock.
bool admitHostAccess(uint64_t Address, ucontext_t &Context) {
  if (!memory::mayBeMappedTwice(Address) || !memory::findNearest(Address))
    return false;
  const report::CallSite Place = report::CallSite::here();
  const std::optional<memory::Region> Range = memory::findRegion(Address);
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  const uint64_t Page = pageOf(Address);
  // Another thread may have lifted the guard since the fault.
  if (All.Pages.protectionOf(Page) == Open)
    return Range && canBeGuarded(*Range) &&
           platform::protectPages(memory::pointerTo(Page), PageSize, Open);

  const cpu::FaultingAccess Access = cpu::faultingAccess(Context);
  // A host that updates memory atomically means to share it.
  if (Range && !Access.IsAtomicUpdate)
    logAccess(All, *Range,
              {Address, tick(), Access.IsWrite, false, Access.Instruction, 0, Place,
               check::Step::running()});
  const bool CanStep =
      All.StepsLeft != 0 && Stepped.Count < Stepped.Pages.size() && platform::mayBeStepped(Context);
  if (All.Pages.open(Page) < MostStepsPerPage && CanStep && cpu::startStepping(Context)) {
    --All.StepsLeft;
    Stepped.Pages[Stepped.Count++] = Page;
  }
  return true;
}

} // namespace waste::stream
