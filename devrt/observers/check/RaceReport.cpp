#include "devrt/observers/check/RaceReport.h"

namespace waste::check {
namespace {

std::string advise(const Encounter &Race) {
  const Record &Old = Race.Old, &New = Race.New;
  if (Old.First.Block != New.First.Block) {
    if (Old.Order == abi::Strength::BlockAtomic || New.Order == abi::Strength::BlockAtomic)
      return "an atomic operation of block scope is not atomic for other blocks";
    return "nothing orders two blocks: use an atomic operation, or a __threadfence() before the "
           "flag that hands the data over, or a second kernel";
  }
  if (Old.Site == New.Site)
    return "use an atomic operation, or let only one thread write";
  if (Old.First.Thread / abi::WarpSize == New.First.Thread / abi::WarpSize)
    return "the lanes of a warp need not move in step; a __syncwarp() or __syncthreads() between "
           "the two would order them";
  return "a __syncthreads() between the two would order them";
}

} // namespace

void reportRace(const exec::Grid &Launch, const Encounter &Race, bool IsHarmless,
                const std::function<exec::Whereabouts()> &Locate) {
  const abi::EventSite &Site = *Race.New.Site, &Other = *Race.Old.Site;
  const Stamp Old = Race.Old.stampOf(Race.OldIndex), New = Race.New.stampOf(Race.NewIndex);
  if (exec::countIfRepeat(Launch, New.Block, report::Kind::Race, Site.File, Site.Line, IsHarmless))
    return;
  const exec::Whereabouts Where = Locate();
  std::vector<report::Note> Notes{
      {exec::placeOf(Other), exec::describeAccess(Other) + " by " +
                                 exec::describeThread(Launch.Work, Old.Block, Old.Thread) +
                                 ", with nothing to order the two"},
      {{}, advise(Race)}};
  Notes.insert(Notes.end(), Where.Notes.begin(), Where.Notes.end());
  exec::reportThread(
      Launch, New.Block, New.Thread, Site,
      {report::Kind::Race,
       (IsHarmless ? "unordered writes of the same value " : "data race ") + Where.Text,
       exec::describeAccess(Site), std::move(Notes), false, IsHarmless});
}

} // namespace waste::check
