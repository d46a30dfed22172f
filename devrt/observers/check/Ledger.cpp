#include "devrt/observers/check/Ledger.h"

#include "devrt/memory/Memory.h"

namespace waste::check {

Ledger &ledger() {
  static Ledger &TheLedger = *new Ledger;
  return TheLedger;
}

void Ledger::forgetFreedMemory() {
  // With one stream, these matter only if a second is made before they are over.
  constexpr size_t Slack = 1024, MostWithOneStream = 16384;
  if (!Step::MayBeUnordered && PageCount > MostWithOneStream) {
    Pages.keepIf([](const std::unique_ptr<LedgerPage> &) { return false; });
    PageCount = PagesAfterForgetting = 0;
  }
  if (PageCount < 2 * PagesAfterForgetting + Slack)
    return;
  PageCount = 0;
  Pages.keepIf([&](const std::unique_ptr<LedgerPage> &Page) {
    bool IsLive = Page && memory::findRegion(Page->Witness);
    PageCount += IsLive;
    return IsLive;
  });
  PagesAfterForgetting = PageCount;
}

void LedgerPage::changeStep(const std::shared_ptr<const Step> &Now) {
  // Whatever is unordered with the older of two ordered steps is unordered with the newer too.
  for (const Touch *Newer : OwnTouches)
    if (Newer)
      Touches.remove_if([&](const Touch &Older) {
        return Older.By != Current && (Older.How == Newer->How || Newer->How == Use::Write) &&
               Newer->Bytes.hasAll(Older.Bytes) && Older.By->precedes(*Current);
      });
  constexpr size_t MostTouches = 8;
  while (Touches.size() > MostTouches)
    Touches.pop_front();

  Current = Now;
  OwnTouches = {};
  Concurrent.clear();
  for (Touch &Each : Touches) {
    if (Each.By == Now)
      OwnTouches[static_cast<size_t>(Each.How)] = &Each;
    else if (!Each.By->precedes(*Now))
      Concurrent.push_back(&Each);
  }
}

Touch *LedgerPage::addTouch(Use How, const abi::EventSite *Site) {
  Touches.push_back({Current, How, {}, {}});
  if (Site)
    Touches.back().Place = {Site->File, Site->Line, Site->Column};
  return &Touches.back();
}

std::vector<report::Note> explainConflict(const Touch &Earlier, const Step &Later) {
  const Step &Other = *Earlier.By;
  constexpr const char *Verbs[] = {" reads it", " writes it", " uses it as a flag or counter"};
  std::string Description =
      Other.Name + " on " + Other.StreamName +
      (Earlier.Allocates ? " allocates it" : Verbs[static_cast<int>(Earlier.How)]);
  std::vector<report::Note> Notes;
  if (Earlier.Place.File.empty()) {
    Notes.push_back({Other.place(), Description});
  } else {
    Notes.push_back({Earlier.Place, Description});
    if (report::Location Launch = Other.place(); !Launch.File.empty())
      Notes.push_back({Launch, "that kernel is launched here"});
  }
  Notes.push_back({{},
                   Other.precedes(Later)
                       ? "a dependent launch may start before that kernel ends; call "
                         "cudaGridDependencySynchronize() before this access"
                       : "record an event on " + Other.StreamName + " after it, and make " +
                             Later.StreamName + " wait for that with cudaStreamWaitEvent"});
  return Notes;
}

} // namespace waste::check
