#include "devrt/observers/profile/Requests.h"

#include "devrt/engine/exec/Lanes.h"

#include <algorithm>
#include <optional>

namespace waste::profile {
namespace {

/// How far each lane of Field is beyond First's, if that is the same for all.
std::optional<uint64_t> distanceOf(const Request &Field, const Request &First) {
  auto At = [&](unsigned Lane) { return Field.Values[Lane] - First.Values[Lane]; };
  const uint64_t Distance = At(std::countr_zero(First.Lanes));
  bool IsSame = true;
  exec::forEachLane(First.Lanes, [&](unsigned Lane) { IsSame &= At(Lane) == Distance; });
  return IsSame ? std::optional(Distance) : std::nullopt;
}

bool mayJoin(const abi::EventSite &Site) {
  return Site.Kind == abi::Event::Read || Site.Kind == abi::Event::Write;
}

} // namespace

uint32_t alignmentOf(const abi::EventSite &Site) {
  return std::min<uint64_t>(uint64_t{1} << Site.AlignLog2, WidestRequest);
}

bool LaneGatherer::add(const Issue &OfOneLane) {
  constexpr size_t MostHeld = size_t{1} << 14;
  const unsigned Lane = std::countr_zero(OfOneLane.Lanes);
  Visits &Earlier = Sites[OfOneLane.Site];
  if (Earlier.ByLane[Lane] == Earlier.Issues.size()) {
    if (Held.size() == MostHeld)
      return false;
    Earlier.Issues.push_back(Held.size());
    Held.push_back(OfOneLane);
  }
  Issue &Whole = Held[Earlier.Issues[Earlier.ByLane[Lane]++]];
  Whole.Lanes |= OfOneLane.Lanes;
  Whole.SharedLanes |= OfOneLane.SharedLanes;
  Whole.Values[Lane] = OfOneLane.Values[Lane];
  return true;
}

void LaneGatherer::flush(const IssueSink &Into) {
  std::ranges::for_each(Held, Into);
  Held.clear();
  Sites.clear();
}

void FieldJoiner::add(const Issue &Next) {
  constexpr size_t MostHeld = 4 * WidestRequest;
  if (!Held.empty() &&
      (Held.back().WarpInGrid != Next.WarpInGrid || Held.back().Lanes != Next.Lanes ||
       Held.back().Site->Kind != Next.Site->Kind || Held.size() == MostHeld))
    flush();
  if (mayJoin(*Next.Site))
    Held.push_back(Next);
  else
    Into(Next);
}

/// The fields that First takes over are left with no lanes.
void FieldJoiner::join(Issue &First) {
  const uint32_t Room = alignmentOf(*First.Site), OwnSize = First.Size;
  for (Issue &Field : Held) {
    const std::optional<uint64_t> Distance = Field.Lanes ? distanceOf(Field, First) : std::nullopt;
    if (Distance && *Distance >= OwnSize && *Distance < Room && *Distance + Field.Size <= Room) {
      First.Size = std::max<uint32_t>(First.Size, std::bit_ceil(*Distance + Field.Size));
      Field.Lanes = 0;
    }
  }
}

void FieldJoiner::flush() {
  for (uint32_t Alignment = WidestRequest; Alignment > 1; Alignment /= 2)
    for (Issue &Each : Held)
      if (Each.Lanes && Each.Size < Alignment && alignmentOf(*Each.Site) == Alignment)
        join(Each);
  for (const Issue &Each : Held)
    if (Each.Lanes)
      Into(Each);
  Held.clear();
}

} // namespace waste::profile
