#include "devrt/engine/exec/AsyncCall.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/engine/exec/Events.h"
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/engine/exec/Meter.h"

#include <algorithm>

namespace waste::exec {
namespace {

WASTE_VECTORIZED uint32_t lanesHolding(const uint64_t *Words, uint64_t Wanted) {
  uint32_t Lanes = 0;
  for (uint32_t Lane = 0; Lane < abi::WarpSize; ++Lane)
    Lanes |= uint32_t{Words[Lane] == Wanted} << Lane;
  return Lanes;
}

void prepareReport(const AsyncCall &Call, unsigned Lane) {
  if (const Meter *Metered = Call.Block.grid().Metered; Metered && Metered->Writes)
    Metered->Writes->spoil();
  if (const abi::Warp *Warp = Call.Fiber)
    Call.Block.block().ThreadIdx = {Warp->X[Lane], Warp->Y[Lane], Warp->Z[Lane]};
}

} // namespace

const KernelRegion *RegionCache::lookUp(const BlockRunner &Self, uint64_t Address) {
  std::optional<KernelRegion> Found = findKernelRegion(Self, Address);
  if (!Found)
    return nullptr;
  // Each block of a cluster has stacks of its own.
  const bool Lasts = Found->Space != AddressSpace::Local && !memory::isHeapAddress(Address);
  return &((Lasts ? Known[Oldest++ % Known.size()] : Passing) = *Found);
}

const uint64_t *AsyncCall::byLane(unsigned Which) const {
  if (!(Varying >> Which & 1) && Fiber)
    std::ranges::fill(Operands.ByLane[Which], Operands.Common[Which]);
  else if (!Fiber)
    Operands.ByLane[Which][firstLane()] = Operands.Common[Which];
  return Operands.ByLane[Which];
}

uint32_t AsyncCall::partyAmong(uint32_t Left) const {
  const unsigned First = std::countr_zero(Left);
  forEachLane(Varying, [&](unsigned Which) {
    Left &= lanesHolding(Operands.ByLane[Which], Operands.ByLane[Which][First]);
  });
  return Left;
}

const KernelRegion *AsyncCall::find(const Reach &Wanted) const {
  const KernelRegion *Found = Regions.find(Block, Wanted.Address);
  const bool IsValid = Found && Found->holds(Wanted.Address, Wanted.Size) &&
                       (Wanted.Address & (Wanted.Alignment - 1)) == 0 &&
                       (!Found->IsConstant || Wanted.Kind == abi::AccessKind::Read);
  return IsValid ? Found : nullptr;
}

void AsyncCall::refuse(unsigned Lane, const Reach &Wanted) const {
  prepareReport(*this, Lane);
  abi::Site Access = *Site.Place;
  Access.Size = Access.Span = Wanted.Size;
  Access.Kind = Wanted.Kind;
  Access.AlignLog2 = std::countr_zero(Wanted.Alignment);
  reportStray(Access, Wanted.Address);
}

char *AsyncCall::resolveShared(unsigned Lane, const Reach &Wanted) const {
  const KernelRegion *Found = find(Wanted);
  if (Found && Found->Space == AddressSpace::Shared)
    return Found->translate(Wanted.Address);
  if (Found)
    report(Lane, report::Kind::BadCopy, "an address that must be in shared memory is not",
           Outcome::IllegalAddress);
  else
    refuse(Lane, Wanted);
  return nullptr;
}

void AsyncCall::report(unsigned Lane, report::Kind What, std::string Subject, Outcome Result,
                       std::vector<report::Note> Notes) const {
  prepareReport(*this, Lane);
  const bool GpuFaults = Result != Outcome::Success;
  if (!report::countIfRepeat(What, Site.Place->File, Site.Place->Line))
    reportFromKernel(Block, *Site.Place,
                     {What, std::move(Subject), "issued", std::move(Notes), GpuFaults});
  if (!GpuFaults)
    return;
  Block.grid().fail(Result);
  // Nothing on an abandoned stack is destroyed.
  std::string().swap(Subject);
  Notes = std::vector<report::Note>();
  Block.abandon();
}

uint64_t AsyncCall::tell(AsyncEvent::Kind What, uint32_t Telling, const void *Mbarrier,
                         uint64_t Amount) const {
  return Block.Observed
             ? Block.Observed->raiseAsync(
                   {What, Block, std::bit_cast<uint64_t>(Mbarrier), Amount, &Site, Warp, Telling})
             : 0;
}

void AsyncCall::raise(abi::AsyncRole Role, uint32_t Raising, const uint64_t *First,
                      const uint64_t *Second) const {
  if (isObserved() && Raising)
    Block.Observed->raise({Block, *Site.Events[Role], Warp, Raising, First, Second, !Fiber}, 0);
}

void AsyncCall::raiseForLane(abi::AsyncRole Role, unsigned Lane, uint64_t First,
                             uint64_t Second) const {
  if (!isObserved())
    return;
  uint64_t Firsts[abi::WarpSize], Seconds[abi::WarpSize];
  Firsts[Lane] = First;
  Seconds[Lane] = Second;
  raise(Role, 1U << Lane, Firsts, Seconds);
}

} // namespace waste::exec
