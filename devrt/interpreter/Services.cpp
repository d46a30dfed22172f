// The services of Services.def: facts, the runtime's functions, and the places where lanes meet.
#include "devrt/interpreter/WarpRunner.h"

#include "devrt/cpu/Cpu.h"
#include "devrt/exec/Lanes.h"
#include "devrt/exec/Printf.h"
#include "devrt/exec/Worker.h"

#include <algorithm>

namespace waste::interpreter {
namespace {

using abi::WarpSize, ptx::Service;

Service serviceOf(const Instruction &Call) { return static_cast<Service>(Call.Index); }

uint32_t componentOf(abi::Dim3 Triple, uint64_t Which) {
  return Which == 0 ? Triple.X : Which == 1 ? Triple.Y : Triple.Z;
}

WASTE_VECTORIZED uint32_t lanesHolding(const uint32_t *Values, uint32_t Wanted) {
  uint32_t Lanes = 0;
  for (uint32_t Lane = 0; Lane < WarpSize; ++Lane)
    Lanes |= uint32_t{Values[Lane] == Wanted} << Lane;
  return Lanes;
}

} // namespace

bool WarpRunner::serve(Path &Running) {
  const Instruction &Call = *Running.At;
  uint64_t Which = Call.Arguments.empty() ? 0 : readLane(Running, 0, 0);
  auto GiveAll = [&]<class Word>(Word Same) {
    give<Word>(Running, [=](unsigned) { return Same; });
  };
  switch (serviceOf(Call)) {
  case Service::ThreadIdx:
    write(Running, Call.Results[0], Which == 0 ? Warp.X : Which == 1 ? Warp.Y : Warp.Z);
    break;
  case Service::BlockIdx:
    GiveAll(componentOf(Block.BlockIdx, Which));
    break;
  case Service::BlockDim:
    GiveAll(componentOf(Block.BlockDim, Which));
    break;
  case Service::GridDim:
    GiveAll(componentOf(Block.GridDim, Which));
    break;
  case Service::Lane:
    give<uint32_t>(Running, [](unsigned Lane) { return Lane; });
    break;
  case Service::LaunchFact:
    GiveAll(Block.Facts[Which]);
    break;
  case Service::SharedBase:
    GiveAll(Block.ClusterShared);
    break;
  case Service::Clock:
    GiveAll(__wasteClock());
    break;
  case Service::ActiveMask:
    GiveAll(Running.Lanes);
    break;
  case Service::ClusterArrive: // The wait that follows does it all.
    break;
  case Service::Yield:
    ++Running.At;
    Running.State = Status::Polling;
    return false;
  case Service::Shuffle:
  case Service::Ballot:
    raiseMeeting(Running, Call.At->Arrival);
    Running.State = Status::AtWarpFunction;
    meet(false);
    return false;
  case Service::Barrier:
  case Service::BarrierCount:
  case Service::NamedBarrier:
  case Service::NamedArrive:
  case Service::GridBarrier:
  case Service::ClusterWait:
    raiseMeeting(Running, Call.At->Arrival);
    Running.State = Status::AtBarrier;
    return false;
  default:
    serveEachLane(Running);
  }
  if (serviceOf(Call) < Service::Exit)
    return true;
  exit(Running);
  return false;
}

void WarpRunner::serveEachLane(const Path &Running) {
  const Instruction &Call = *Running.At;
  const abi::Site *Site = &Call.At->Place;
  Words Results{};
  exec::forEachLane(Running.Lanes, [&](unsigned Lane) {
    auto Argument = [&](size_t I) { return readLane(Running, I, Lane); };
    select(Lane);
    switch (serviceOf(Call)) {
    case Service::AddressSpace:
      Results[Lane] = __wasteAddressSpace(Argument(0));
      break;
    case Service::Printf:
      Results[Lane] = exec::__wasteVprintf(Site, Argument(0), Argument(1));
      break;
    case Service::Malloc:
      Results[Lane] = __wasteMalloc(Argument(0));
      break;
    case Service::Free:
      return __wasteFree(Site, Argument(0));
    case Service::Trap:
      return __wasteTrap(Site);
    case Service::AssertFail:
      return __wasteAssertFail(Site, Argument(0), Argument(1), Argument(2), Argument(3));
    case Service::BadCall:
      return __wasteBadCall(Site);
    default:
      break;
    }
  });
  if (!Call.Results.empty())
    withTypeOfSize(Call.Results[0].Bytes, [&]<class T>(T) {
      give<T>(Running, [&](unsigned Lane) { return Results[Lane]; });
    });
}

void WarpRunner::raiseMeeting(const Path &Of, const abi::EventSite &Site) {
  const std::vector<Operand> &Arguments = Of.At->Arguments;
  if (Code.RaisesEvents)
    raise(Site, Of.Lanes, Arguments.empty() ? Words{} : readWords(Of, Arguments.front()),
          Arguments.empty() ? Words{} : readWords(Of, Arguments.back()));
}

/// Lanes meet if they are at the same warp function with the same mask. They go on once all that
/// the mask names have come or finished. Returns whether any went on.
///
/// A mask that names lanes which never come is a bug, but one that a GPU mostly lets pass.
bool WarpRunner::meet(bool WithoutAbsentees) {
  uint32_t Waiting = lanesThatAre(Status::AtWarpFunction), AtShuffle = 0;
  if (!Waiting)
    return false;

  alignas(64) uint32_t Masks[WarpSize]{}, Offers[WarpSize]{}, Sources[WarpSize]{},
      Results[WarpSize]{};
  uint32_t *const Operands[] = {Masks, Offers, Sources};
  for (const Path &Each : Paths) {
    if (Each.State != Status::AtWarpFunction)
      continue;
    const Operand *Next = Each.At->Arguments.data();
    for (uint32_t *Kept : std::span(Operands).first(Each.At->Arguments.size()))
      blend(reinterpret_cast<char *>(Kept), read(Each, *Next++), sizeof(uint32_t), Each.Lanes);
    AtShuffle |= serviceOf(*Each.At) == Service::Shuffle ? Each.Lanes : 0;
  }

  uint32_t Released = 0;
  for (uint32_t Left = Waiting; Left;) {
    uint32_t Mask = Masks[std::countr_zero(Left)], Group = lanesHolding(Masks, Mask);
    bool Shuffles = AtShuffle >> std::countr_zero(Left) & 1;
    uint32_t Votes = Shuffles ? 0 : ~lanesHolding(Offers, 0);
    Group &= Left & (Shuffles ? AtShuffle : ~AtShuffle);
    Left &= ~Group;
    if (!WithoutAbsentees && (Mask & Unfinished & ~Group))
      continue;
    Released |= Group;
    exec::forEachLane(Group, [&](unsigned Lane) {
      unsigned Source = Sources[Lane] % WarpSize;
      Results[Lane] = !Shuffles ? Votes & Group & Mask : Group >> Source & 1 ? Offers[Source] : 0;
    });
  }

  for (Path &Each : std::span(Paths)) {
    if (!(Each.Lanes & Released))
      continue;
    if (uint32_t Staying = Each.Lanes & ~Released) {
      Paths = {Paths.data(), Paths.size() + 1};
      Paths.back() = {Each.In, Each.At, Staying, Each.State};
      Each.Lanes &= Released;
    }
    raiseMeeting(Each, Each.At->At->Departure);
    write(Each, Each.At->Results[0], Results);
    Each = {Each.In, Each.At + 1, Each.Lanes};
  }
  return Released != 0;
}

/// All unfinished lanes are at barriers. Takes those at the first one's through it, as a warp.
void WarpRunner::passBarrier(const Path &First) {
  const Service Id = serviceOf(*First.At);
  const bool IsNamed = Id == Service::NamedBarrier || Id == Service::NamedArrive;
  auto Argument = [&](const Path &Of, size_t I) {
    return IsNamed ? static_cast<uint32_t>(readLane(Of, I, std::countr_zero(Of.Lanes))) : 0;
  };
  const uint32_t Number = Argument(First, 0);
  auto ComesAlong = [&](const Path &Each) {
    return serviceOf(*Each.At) == Id && Argument(Each, 0) == Number;
  };

  uint32_t Votes = 0, Count = 0;
  for (const Path &Each : Paths)
    if (ComesAlong(Each) && !Each.At->Results.empty())
      exec::forEachLane(Each.Lanes, [&](unsigned Lane) {
        Votes |= uint32_t{readLane(Each, Each.At->Arguments.size() - 1, Lane) != 0} << Lane;
      });
  select(std::countr_zero(First.Lanes));
  if (Id == Service::ClusterWait)
    __wasteClusterBarrier(&Warp);
  else if (Id == Service::GridBarrier)
    __wasteGridBarrier(&First.At->At->Place, &Warp);
  else
    Count =
        __wasteNamedBarrier(&Warp, Number, Argument(First, 1), Votes, Id != Service::NamedArrive);

  for (Path &Each : Paths) {
    if (!ComesAlong(Each))
      continue;
    if (Id != Service::NamedArrive)
      raiseMeeting(Each, Each.At->At->Departure);
    if (!Each.At->Results.empty())
      give<uint32_t>(Each, [&](unsigned) { return Count; });
    Each = {Each.In, Each.At + 1, Each.Lanes};
  }
}

} // namespace waste::interpreter
