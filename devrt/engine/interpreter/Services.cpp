// The services of Services.def: facts, the runtime's functions, and the places where lanes meet.
#include "devrt/engine/interpreter/WarpRunner.h"

#include "devrt/engine/exec/BlockRunner.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/engine/exec/Printf.h"

#include <cstring>
#include <functional>

namespace waste::interpreter {
namespace {

using abi::WarpSize, ptx::Service;

Service serviceOf(const Instruction &Call) { return static_cast<Service>(Call.Index); }

uint32_t componentOf(abi::Dim3 Triple, uint64_t Which) {
  return Which == 0 ? Triple.X : Which == 1 ? Triple.Y : Triple.Z;
}

/// Which of a service's arguments are the operands of its meeting.
struct MeetingForm {
  static constexpr uint8_t None = UINT8_MAX;
  abi::Meeting Kind;
  std::array<uint8_t, 3> Arguments{None, None, None};
};

MeetingForm meetingOf(Service Id) {
  constexpr uint8_t None = MeetingForm::None;
  switch (Id) {
#define WASTE_PRIMITIVE(...)
#define WASTE_MEETING(Called, Name, Result, Parameters, Kind, ...)                                 \
  case Service::Called:                                                                            \
    return {abi::Meeting::Kind, {__VA_ARGS__}};
#include "headers/waste/primitives.def"
  default:
    __builtin_unreachable();
  }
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
    Work = 0;
    GiveAll(__wasteClock());
    break;
  case Service::ActiveMask:
    GiveAll(Running.Lanes);
    break;
  case Service::Async:
    serveAsync(Running);
    break;
  case Service::LaunchDependents:
  case Service::AwaitDependency:
    raiseMeeting(Running, Call.At->Arrival);
    break;
  case Service::Yield:
    if (!Call.Results.empty())
      return takeTurn(Running);
    noteWaiting();
    Owner.Waits.noteSleep(Warp.Index, Running.Lanes);
    Running = {Running.In, Running.At + 1, Running.Lanes, Status::Polling};
    return false;
  case Service::Product:
    if (Running.Lanes == Met.unfinished()) {
      raiseMeeting(Running, Call.At->Arrival);
      multiply(Running);
      raiseMeeting(Running, Call.At->Departure);
      break;
    }
    offerFactors(Running);
    [[fallthrough]];
  case Service::Shuffle:
  case Service::Ballot:
    arrive(Running);
    resume(Met.releaseComplete());
    return false;
  case Service::Barrier:
  case Service::BarrierCount:
  case Service::NamedBarrier:
  case Service::NamedArrive:
  case Service::GridBarrier:
  case Service::ClusterArrive:
  case Service::ClusterWait:
    select(std::countr_zero(Running.Lanes));
    arrive(Running);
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
  if (Writes && serviceOf(Call) != Service::AddressSpace && serviceOf(Call) != Service::Exit)
    Writes->spoil();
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

void WarpRunner::serveAsync(const Path &Running) {
  const Instruction &Call = *Running.At;
  abi::AsyncOperands Operands;
  uint32_t Varying = 0;
  for (size_t I = 0; I < abi::AsyncOperandCount; ++I) {
    const Operand Given = Call.Arguments[Call.Arguments.size() - abi::AsyncOperandCount + I];
    Operands.Common[I] = *reinterpret_cast<const uint64_t *>(read(Running, Given));
    if (!Given.IsConstant)
      std::memcpy(Operands.ByLane[I], read(Running, Given), sizeof Operands.ByLane[I]);
    Varying |= uint32_t{!Given.IsConstant} << I;
  }
  __wasteWarpAsync(&Call.At->Async, &Warp, Running.Lanes, Varying, &Operands);
  write(Running, Call.Results[0], Operands.ByLane[0]);
}

void WarpRunner::raiseMeeting(const Path &Of, const abi::EventSite &Site) {
  const std::vector<Operand> &Arguments = Of.At->Arguments;
  if (Code.RaisesEvents)
    raise(Site, Of.Lanes, Arguments.empty() ? Words{} : readWords(Of, Arguments.front()),
          Arguments.empty() ? Words{} : readWords(Of, Arguments.back()));
}

void WarpRunner::arrive(Path &Running) {
  alignas(64) static constexpr uint32_t Zeros[WarpSize]{};
  const Instruction &Call = *Running.At;
  const MeetingForm Form = meetingOf(serviceOf(Call));
  std::array<const uint32_t *, 3> Operands{Zeros, Zeros, Zeros};
  for (size_t I = 0; I < Operands.size(); ++I)
    if (uint8_t Position = Form.Arguments[I]; Position != MeetingForm::None)
      Operands[I] = reinterpret_cast<const uint32_t *>(read(Running, Call.Arguments[Position]));
  raiseMeeting(Running, Call.At->Arrival);
  Met.arrive(Running.Lanes, &Call.At->Place, Form.Kind, Operands);
  Running.State = Status::AtMeeting;
}

void WarpRunner::resume(uint32_t Released) {
  for (Path &Each : std::span(Paths)) {
    if (!(Each.Lanes & Released))
      continue;
    if (uint32_t Staying = Each.Lanes & ~Released) {
      Paths = {Paths.data(), Paths.size() + 1};
      Paths.back() = {Each.In, Each.At, Staying, Each.State};
      Each.Lanes &= Released;
    }
    if (!(Each.At->At->Arrival.Traits & abi::GoesOn))
      raiseMeeting(Each, Each.At->At->Departure);
    if (Code.FollowsValues)
      followMeeting(Each, Released);
    if (serviceOf(*Each.At) == Service::Product)
      takeSums(Each);
    else if (!Each.At->Results.empty())
      write(Each, Each.At->Results[0], Met.results());
    Each = {Each.In, Each.At + 1, Each.Lanes};
  }
}

void WarpRunner::noteWaiting() {
  Work = 0;
  if (Writes)
    Writes->notePublishing();
}

/// Begins a turn of a loop that may wait. Returns whether the path goes on.
bool WarpRunner::takeTurn(Path &Running) {
  const Instruction &Head = *Running.At;
  // Lanes that joined in the loop may have counted differently, and any one's count will do.
  const size_t Leader = std::bit_width(Running.Lanes) - 1;
  TurnCount Count;
  std::memcpy(&Count, read(Running, Head.Results[0]) + Leader * sizeof Count, sizeof Count);
  bool GoesOn = true;
  if (++Count.Turns == Count.Due) {
    size_t State = std::bit_cast<size_t>(&Head);
    for (Operand Each : Head.Arguments)
      State = State * 31 +
              std::hash<std::string_view>()({read(Running, Each), size_t{Each.Bytes} * WarpSize});
    auto [Interval, PartsLanes] =
        Owner.Waits.noteTurn(Warp.Index, Running.Lanes, Count.Turns, State);
    if (Interval == 1)
      noteWaiting();
    Count.Due += Interval;
    GoesOn = !PartsLanes && lanesThatAre(Status::Ready) != Running.Lanes;
    if (GoesOn)
      Owner.Warps.takeTurns(Warp);
  }
  give<TurnCount>(Running, [=](unsigned) { return Count; });
  if (!GoesOn)
    Running = {Running.In, Running.At + 1, Running.Lanes, Status::Polling};
  return GoesOn;
}

} // namespace waste::interpreter
