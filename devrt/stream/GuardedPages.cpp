#include "devrt/stream/GuardedPages.h"

#include "devrt/memory/Memory.h"
#include "devrt/stream/Order.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <ranges>
#include <sys/mman.h>
#include <unordered_map>

namespace waste::stream {
namespace {

constexpr unsigned MostStepsPerPage = 48;
/// Each claim allows this many more single steps, over all pages, up to the most.
constexpr unsigned StepsPerClaim = 64, MostSteps = 1024;
constexpr size_t LongestLog = size_t{1} << 16;
constexpr int Open = PROT_READ | PROT_WRITE;

uint64_t pageOf(uint64_t Address) { return Address - Address % PageSize; }

bool protect(uint64_t Begin, uint64_t End, int Protection) {
  return mprotect(memory::pointerTo(pageOf(Begin)), End - pageOf(Begin), Protection) == 0;
}

/// An allocation with claims on it.
struct Guarded {
  memory::Region Range;
  /// Equal claims share an entry: begin, end, whether written; and how many there are.
  std::map<std::tuple<uint64_t, uint64_t, bool>, unsigned> Claims;
  std::unordered_map<uint64_t, unsigned> StepsOnPage;

  int protectionOf(uint64_t Page) const {
    int Protection = Open;
    for (const auto &[Begin, End, IsWritten] : std::views::keys(Claims))
      if (pageOf(Begin) <= Page && Page < End)
        Protection &= IsWritten ? PROT_NONE : PROT_READ;
    return Protection;
  }

  /// Gives the pages from First to Last the protection that the claims ask for.
  void enforce(uint64_t First, uint64_t Last) const {
    First = pageOf(First);
    Last = memory::roundUp(Last, PageSize);
    for (const bool Written : {false, true})
      for (const auto &[Begin, End, IsWritten] : std::views::keys(Claims))
        if (IsWritten == Written && Begin < Last && First < End)
          protect(std::max(Begin, First), std::min(End, Last), Written ? PROT_NONE : PROT_READ);
  }

  void open() const { protect(Range.Begin, Range.Begin + Range.Size, Open); }
};

struct State {
  std::mutex Lock;
  std::map<uint64_t, Guarded> Allocations;
  std::multimap<uint64_t, Claim> ClaimsByOwner;
  std::deque<HostAccess> Log;
  std::map<uint64_t, HostAccess> Polled; ///< By address.
  unsigned StepsLeft = 0;
  struct sigaction PreviousTrapHandler;

  Guarded *find(uint64_t Address) {
    const auto Next = Allocations.upper_bound(pageOf(Address) + PageSize - 1);
    if (Next == Allocations.begin())
      return nullptr;
    Guarded &Found = std::prev(Next)->second;
    return pageOf(Address) < Found.Range.Begin + Found.Range.Size ? &Found : nullptr;
  }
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

void onTrap(int Signal, siginfo_t *Info, void *Context) {
  State &All = state();
  if (Stepped.Count == 0) {
    const struct sigaction &Previous = All.PreviousTrapHandler;
    if ((Previous.sa_flags & SA_SIGINFO) != 0)
      return Previous.sa_sigaction(Signal, Info, Context);
    if (Previous.sa_handler == SIG_DFL) {
      signal(Signal, SIG_DFL);
      raise(Signal);
    } else if (Previous.sa_handler != SIG_IGN) {
      Previous.sa_handler(Signal);
    }
    return;
  }
  cpu::stopStepping(*static_cast<ucontext_t *>(Context));
  const std::lock_guard Guard(All.Lock);
  for (; Stepped.Count != 0; --Stepped.Count)
    if (const uint64_t Page = Stepped.Pages[Stepped.Count - 1];
        const Guarded *Home = All.find(Page))
      protect(Page, Page + PageSize, Home->protectionOf(Page));
}

void installTrapHandler() {
  static std::once_flag Once;
  std::call_once(Once, [] {
    struct sigaction Action{};
    Action.sa_sigaction = onTrap;
    Action.sa_flags = SA_SIGINFO;
    sigaction(SIGTRAP, &Action, &state().PreviousTrapHandler);
  });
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

void guard(uint64_t Owner, const Claim &New) {
  installTrapHandler();
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  Guarded &Home = All.Allocations[New.Within.Begin];
  Home.Range = New.Within;
  const bool IsNew = Home.Claims[{New.Begin, New.End, New.IsWritten}]++ == 0;
  if (IsNew || !Home.StepsOnPage.empty())
    Home.enforce(New.Begin, New.End);
  std::erase_if(Home.StepsOnPage, [&](const auto &Entry) {
    return pageOf(New.Begin) <= Entry.first && Entry.first < New.End;
  });
  All.ClaimsByOwner.emplace(Owner, New);
  All.StepsLeft = std::min(All.StepsLeft + StepsPerClaim, MostSteps);
}

void unguard(std::span<const uint64_t> Owners) {
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  std::vector<Claim> Lifted;
  for (const uint64_t Owner : Owners)
    while (auto Entry = All.ClaimsByOwner.extract(Owner)) {
      const Claim &Old = Entry.mapped();
      auto &Claims = All.Allocations.at(Old.Within.Begin).Claims;
      if (const std::tuple Key(Old.Begin, Old.End, Old.IsWritten); --Claims[Key] == 0) {
        Claims.erase(Key);
        Lifted.push_back(Old);
      }
    }
  for (const Claim &Old : Lifted) {
    const auto Home = All.Allocations.find(Old.Within.Begin);
    if (Home == All.Allocations.end())
      continue;
    if (Home->second.Claims.empty()) {
      Home->second.open();
      All.Allocations.erase(Home);
    } else {
      protect(Old.Begin, Old.End, Open);
      Home->second.enforce(Old.Begin, Old.End);
    }
  }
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
  if ((runOptions().Checks & CheckSync) == 0 || !memory::findNearest(Address))
    return false;
  const report::CallSite Place = report::CallSite::here();
  State &All = state();
  const std::lock_guard Guard(All.Lock);
  const uint64_t Page = pageOf(Address);
  Guarded *Home = All.find(Address);
  if (!Home) {
    // Another thread may have lifted the guard since the fault.
    const std::optional<memory::Region> Range = memory::findRegion(Address);
    return Range && canBeGuarded(*Range) && protect(Page, Page + PageSize, Open);
  }

  const cpu::FaultingAccess Access = cpu::faultingAccess(Context);
  // A host that updates memory atomically means to share it.
  if (memory::contains(Home->Range, Address) && !Access.IsAtomicUpdate)
    logAccess(All, Home->Range,
              {Address, tick(), Access.IsWrite, false, Access.Instruction, 0, Place,
               check::Step::running()});
  // Linux limits how many pieces a process's mappings may be split into.
  if (!protect(Page, Page + PageSize, Open))
    Home->open();
  const bool CanStep = All.StepsLeft != 0 && Stepped.Count < Stepped.Pages.size() &&
                       sigismember(&Context.uc_sigmask, SIGTRAP) == 0;
  if (++Home->StepsOnPage[Page] < MostStepsPerPage && CanStep && cpu::startStepping(Context)) {
    --All.StepsLeft;
    Stepped.Pages[Stepped.Count++] = Page;
  }
  return true;
}

} // namespace waste::stream
