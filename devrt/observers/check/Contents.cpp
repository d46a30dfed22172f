#include "devrt/observers/check/Contents.h"

#include "devrt/base/options/Options.h"
#include "devrt/memory/Describe.h"
#include "devrt/memory/Memory.h"
#include "devrt/memory/WrittenBytes.h"
#include "devrt/observers/check/Ledger.h"

#include <utility>

namespace waste::check {
namespace {

void reportConflict(const Step &Now, const char *Verb, const Touch &Earlier, uint64_t Address) {
  report::submit({report::Kind::MissingSync, Now.place(),
                  Now.Name + " on " + Now.StreamName + Verb + memory::describePlace(Address) +
                      ", without waiting for " + Earlier.By->Name,
                  "", explainConflict(Earlier, Now), false});
}

/// A copy may look at a flag or set one while a kernel runs.
void touch(Use How, uint64_t Address, uint64_t Size, bool Frees = false) {
  const std::shared_ptr<const Step> &Now = Step::running();
  if (!Now || !(runOptions().Checks & CheckSync) || !memory::findRegion(Address))
    return;
  const std::scoped_lock Guard(ledger().Lock);
  if (How == Use::Write)
    ledger().forgetFreedMemory();
  bool HasReported = false;
  forEachPage(Address, Size, [&](uint64_t Piece, uint32_t Bytes) {
    LedgerPage &Page = ledger().pageOf(Piece);
    Page.enter(Now);
    for (const Touch *Other : Page.concurrent())
      if (std::optional<uint64_t> Both = Other->Bytes.find(Piece, Bytes);
          Both && conflict(How, Other->How) && !(Other->How == Use::Signal && Size <= 8) &&
          !std::exchange(HasReported, true))
        reportConflict(*Now,
                       Frees              ? " frees memory "
                       : How == Use::Read ? " reads "
                                          : " writes ",
                       *Other, *Both);
    if (Frees)
      ledger().forgetPage(Piece);
    else
      Page.record(How, Piece, Bytes, nullptr);
  });
}

/// Nothing unless the range lies in a region whose written bytes are known.
std::optional<memory::Region> findTracked(uint64_t Address, uint64_t Size) {
  if (!(runOptions().Checks & CheckInit))
    return std::nullopt;
  const std::optional<memory::Region> Found = memory::findRegion(Address);
  return Found && Found->Written && memory::contains(*Found, Address, Size) ? Found : std::nullopt;
}

} // namespace

void noteRead(uint64_t Address, uint64_t Size) { touch(Use::Read, Address, Size); }

void noteAllocation(const std::shared_ptr<const Step> &By, uint64_t Address, uint64_t Size) {
  const std::scoped_lock Guard(ledger().Lock);
  forEachPage(Address, Size, [&](uint64_t Piece, uint32_t Bytes) {
    LedgerPage &Page = ledger().pageOf(Piece);
    Page.enter(By);
    Page.recordAllocation(Piece, Bytes);
  });
}

void noteRelease(uint64_t Address, uint64_t Size) {
  if (Step::MayBeUnordered && memory::isDeviceAddress(Address))
    touch(Use::Write, Address, Size, /*Frees=*/true);
}

void noteWrite(uint64_t Address, uint64_t Size) {
  touch(Use::Write, Address, Size);
  if (const std::optional<memory::Region> Target = findTracked(Address, Size))
    memory::WrittenBytes(*Target).add(Address - Target->Begin, Size);
}

void noteCopy(uint64_t To, uint64_t From, uint64_t Size) {
  noteRead(From, Size);
  const std::optional<memory::Region> Source = findTracked(From, Size),
                                      Target = findTracked(To, Size);
  if (!Source || !Target)
    return noteWrite(To, Size);
  touch(Use::Write, To, Size);
  memory::WrittenBytes(*Target).copy(To - Target->Begin, memory::WrittenBytes(*Source),
                                     From - Source->Begin, Size);
}

} // namespace waste::check
