// Catches the host's accesses to pinned and managed memory that work in flight may use.
//
// Under --check=sync such memory is mapped twice, so protecting the host's view does not hinder
// kernels and copies. An access to a guarded page faults and is logged. The page is then opened for
// one instruction, with the CPU's trap flag. That costs microseconds, so after some dozens of
// accesses the page stays open until more work claims it: the log is a sample, and each entry in it
// is exact.
//
// Every function is safe from many threads.
#pragma once

#include "devrt/base/platform/Signals.h"
#include "devrt/base/report/CallSite.h"
#include "devrt/memory/DeviceView.h"
#include "devrt/observers/check/Step.h"

#include <span>
#include <vector>

namespace waste::stream {

struct HostAccess {
  uint64_t Address;
  uint64_t When;
  bool IsWrite;
  bool IsPolled = false; ///< The host reads it over and over, waiting for it to change.
  uint64_t Instruction;
  uint64_t Value; ///< The bytes at Address before the access.
  report::CallSite Place;
  std::shared_ptr<const check::Step> Within; ///< The host function that makes it, if any.
};

/// Part of one allocation. Reading it is no fault unless it IsWritten.
struct Claim {
  uint64_t Begin, End;
  bool IsWritten;
};

/// Whether the host's view of Range is apart from the device's, and so can be guarded.
bool canBeGuarded(const memory::Region &Range);

/// An owner is a step's time of queueing.
void guard(uint64_t Owner, Claim New);
void unguard(std::span<const uint64_t> Owners);

/// Where a system call, which takes no fault, can reach Buffer. It counts as an access.
void *unguardedView(const void *Buffer, bool IsWrite);

/// In the order in which they happened.
std::vector<HostAccess> hostAccessesSince(uint64_t When);
/// The latest read of each address that is polled.
std::vector<HostAccess> polledAccesses();
void forgetHostAccessesBefore(uint64_t When);

/// For the SIGSEGV handler. True if the fault was on a guarded page, and the access may go on.
bool admitHostAccess(uint64_t Address, ucontext_t &Context);

} // namespace waste::stream
