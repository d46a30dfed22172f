#include "devrt/engine/exec/HeldFindings.h"

#include "devrt/base/options/Options.h"

#include <algorithm>

namespace waste::exec {

void HeldFindings::submit(report::Finding Found, uint64_t Block) {
  if (Block == 0 || runOptions().IsDebugged || runOptions().QuitOnError)
    return report::submit(Found);
  const std::scoped_lock Guard(Lock);
  Held &Own = ByLine[{Found.Place.Line, Found.What, Found.IsWarning, Found.Place.File}];
  if (++Own.Count == 1 || Block < Own.Block)
    Own = {std::move(Found), Block, ++Sequence, Own.Count};
  if (!HoldsAny)
    Since = Clock::now();
  HoldsAny = true;
}

bool HeldFindings::countIfRepeat(report::Kind What, const char *File, uint32_t Line, bool IsWarning,
                                 uint64_t Block) {
  if (report::countIfRepeat(What, File, Line, IsWarning))
    return true;
  const std::scoped_lock Guard(Lock);
  const auto Found =
      ByLine.find(std::tuple(Line, What, IsWarning, std::string_view(File ? File : "")));
  if (Found == ByLine.end() || Block < Found->second.Block)
    return false;
  ++Found->second.Count;
  return true;
}

void HeldFindings::release() {
  const std::scoped_lock Guard(Lock);
  std::vector<const Held *> InOrder;
  InOrder.reserve(ByLine.size());
  for (const auto &[Line, Each] : ByLine)
    InOrder.push_back(&Each);
  std::ranges::sort(InOrder, {},
                    [](const Held *Each) { return std::pair(Each->Block, Each->Sequence); });
  for (const Held *Each : InOrder) {
    const report::Finding &Found = Each->Found;
    report::submit(Found);
    for (uint64_t Left = Each->Count - 1; Left; --Left)
      report::countIfRepeat(Found.What, Found.Place.File.c_str(), Found.Place.Line,
                            Found.IsWarning);
  }
  ByLine.clear();
  HoldsAny = false;
}

} // namespace waste::exec
