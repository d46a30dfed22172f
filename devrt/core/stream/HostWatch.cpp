#include "devrt/core/stream/HostWatch.h"

#include "devrt/core/stream/GuardedPages.h"
#include "devrt/core/stream/Order.h"
#include "devrt/memory/Describe.h"
#include "devrt/memory/Memory.h"

#include <algorithm>
#include <cstring>
#include <map>

namespace waste::stream {
namespace {

/// The steps that may use pinned or managed memory, by their time of queueing.
std::map<uint64_t, StepRef> &watched() {
  static auto &Steps = *new std::map<uint64_t, StepRef>;
  return Steps;
}

std::optional<memory::Region> findGuardable(uint64_t Address) {
  const std::optional<memory::Region> Range = memory::findRegion(Address);
  return Range && canBeGuarded(*Range) ? Range : std::nullopt;
}

void claim(const StepRef &Step, const Claim &Part) {
  watched().emplace(Step->queuedAt(), Step);
  guard(Step->queuedAt(), Part);
}

void claimWhole(const StepRef &Step, const memory::Region &Range) {
  claim(Step, {Range.Begin, Range.Begin + Range.Size, /*IsWritten=*/true});
}

/// A long copy leaves open the pages that it shares with the rest of its buffer, which the program
/// may be filling in a way that takes no fault.
void claimBox(const StepRef &Step, const Footprint::Box &Side) {
  const std::optional<memory::Region> Range = findGuardable(Side.Address);
  if (!Range)
    return;
  uint64_t Begin = Side.Address;
  uint64_t End = Begin + memory::spanOf(Side.Pitch, Side.Size);
  if (End - Begin >= 2 * PageSize) {
    if (Begin != Range->Begin)
      Begin = memory::roundUp(Begin, PageSize);
    if (End != Range->Begin + Range->Size)
      End -= End % PageSize;
  }
  claim(Step, {Begin, End, Side.IsWrite});
}

/// Follows what look like pointers in Bytes, and those at the start of what they point to.
void findReachable(std::span<const char> Bytes, std::vector<memory::Region> &Found) {
  constexpr size_t MostAllocations = 64, BytesToFollow = 256;
  for (size_t At = 0; At + sizeof(uint64_t) <= Bytes.size(); At += sizeof(uint64_t)) {
    uint64_t Address = 0;
    std::memcpy(&Address, &Bytes[At], sizeof Address);
    const std::optional<memory::Region> Range = findGuardable(Address);
    if (!Range || Found.size() == MostAllocations ||
        std::ranges::count(Found, Range->Begin, &memory::Region::Begin) != 0)
      continue;
    Found.push_back(*Range);
    const uint64_t Offset = Address - Range->Begin;
    findReachable({Range->Memory + Offset, std::min(BytesToFollow, Range->Size - Offset)}, Found);
  }
}

void reportConflict(const OrderedStep &Step, const HostAccess &Host,
                    const Footprint::Touch &Device) {
  const auto Verb = [](bool IsWrite) { return std::string(IsWrite ? "writes" : "reads"); };
  const report::Location Place = Host.Place.locate();
  if (!Place.File.empty() &&
      report::countIfRepeat(report::Kind::MissingSync, Place.File.c_str(), Place.Line))
    return;
  const std::string Other = Step.Name + " in " + Step.StreamName;
  std::vector<report::Note> Notes;
  if (Device.Place.File.empty()) {
    Notes.push_back({Step.place(), Other + " " + Verb(Device.IsWrite) + " it"});
  } else {
    Notes.push_back({Device.Place, Other + " " + Verb(Device.IsWrite) + " it"});
    Notes.push_back({Step.place(), "the kernel was launched here"});
  }
  Notes.push_back({{},
                   "that work is asynchronous: wait for it first, with cudaStreamSynchronize, "
                   "cudaEventSynchronize or cudaDeviceSynchronize"});
  if (Place.File.empty())
    Notes.push_back({{}, "compile the host code with -g to see its source lines"});
  report::submit({report::Kind::MissingSync, Place,
                  "host code " + Verb(Host.IsWrite) + " memory " +
                      memory::describePlace(Host.Address) + " that " + Step.Name +
                      " may still be " + (Device.IsWrite ? "writing" : "reading"),
                  Host.IsWrite ? "written by the host" : "read by the host", std::move(Notes),
                  /*GpuReports=*/false});
}

void judge(const OrderedStep &Step, std::span<const HostAccess> Log, uint64_t KnownAt) {
  const auto First = std::ranges::lower_bound(Log, Step.queuedAt(), {}, &HostAccess::When);
  for (const HostAccess &Host : std::span(First, Log.end())) {
    if (Host.When >= KnownAt)
      return;
    if (!Host.IsPolled && !(Host.Within && Host.Within->precedes(Step)))
      if (const auto Device = Step.footprint().find(Host.Address, /*ReadsCount=*/Host.IsWrite))
        reportConflict(Step, Host, *Device);
  }
}

} // namespace

void watchFor(const StepRef &Step, const Operation &Work) {
  if ((runOptions().Checks & CheckSync) == 0)
    return;
  Work.describeAccesses(Step->footprint());
  for (const Footprint::Box &Side : Step->footprint().boxes())
    claimBox(Step, Side);
  std::vector<memory::Region> Reachable;
  findReachable(Work.arguments(), Reachable);
  for (const memory::Region &Range : Reachable)
    claimWhole(Step, Range);
}

void watchWhatRan(const StepRef &Step) {
  uint64_t Covered = 0;
  for (const uint64_t Address : Step->footprint().sampleKernelAccesses())
    if (const auto Range = Address < Covered ? std::nullopt : findGuardable(Address)) {
      claimWhole(Step, *Range);
      Covered = Range->Begin + Range->Size;
    }
}

void stopWatching(std::span<const StepRef> Ended, uint64_t When) {
  std::vector<uint64_t> Owners;
  for (const StepRef &Step : Ended)
    if (watched().contains(Step->queuedAt()))
      Owners.push_back(Step->queuedAt());
  if (!Owners.empty()) {
    unguard(Owners);
    std::ranges::sort(Owners);
    const std::vector<HostAccess> Log = hostAccessesSince(Owners.front());
    for (const uint64_t Owner : Owners)
      if (const StepRef Step = watched().extract(Owner).mapped(); !Step->signals())
        judge(*Step, Log, When);
    forgetHostAccessesBefore(watched().empty() ? UINT64_MAX : watched().begin()->first);
  }
  for (const StepRef &Step : Ended)
    if (Step->hasRun())
      Step->footprint().clear();
}

std::vector<PolledStep> findPolledSteps() {
  std::vector<PolledStep> Found;
  if (watched().empty())
    return Found;
  for (const HostAccess &Poll : polledAccesses())
    for (const auto &[QueuedAt, Step] : watched())
      if (QueuedAt < Poll.When && Step->footprint().find(Poll.Address, /*ReadsCount=*/false))
        Found.push_back({Step, Poll.When});
  return Found;
}

} // namespace waste::stream
