#include "devrt/observers/check/Contents.h"

#include "devrt/base/options/Options.h"
#include "devrt/memory/Describe.h"
#include "devrt/memory/Memory.h"
#include "devrt/observers/check/Ledger.h"

#include <utility>

namespace waste::check {
namespace {

bool isTracked(uint64_t Address) {
  return (runOptions().Checks & (CheckInit | CheckSync)) && memory::findRegion(Address);
}

void reportConflict(const Step &Now, Use How, const Touch &Earlier, uint64_t Address) {
  report::submit({report::Kind::MissingSync, Now.place(),
                  Now.Name + " on " + Now.StreamName + (How == Use::Read ? " reads " : " writes ") +
                      memory::describePlace(Address) + ", without waiting for " + Earlier.By->Name,
                  "", explainConflict(Earlier, Now), false});
}

/// A copy may look at a flag or set one while a kernel runs.
void touch(Use How, uint64_t Address, uint64_t Size) {
  const std::shared_ptr<const Step> &Now = Step::running();
  if (!Now || !(runOptions().Checks & CheckSync))
    return;
  bool HasReported = false;
  forEachPage(Address, Size, [&](uint64_t Piece, uint32_t Bytes) {
    LedgerPage &Page = ledger().pageOf(Piece);
    Page.enter(Now);
    for (const Touch *Other : Page.concurrent())
      if (std::optional<uint64_t> Both = Other->Bytes.find(Piece, Bytes);
          Both && conflict(How, Other->How) && !(Other->How == Use::Signal && Size <= 8) &&
          !std::exchange(HasReported, true))
        reportConflict(*Now, How, *Other, *Both);
    Page.record(How, Piece, Bytes, nullptr);
  });
}

void copyWrittenBytes(uint64_t To, uint64_t From, uint32_t Size) {
  const ByteSet &Source = ledger().pageOf(From).Written;
  ByteSet &Target = ledger().pageOf(To).Written;
  if (Source.hasAll(From, Size)) {
    Target.add(To, Size);
    return;
  }
  Target.remove(To, Size);
  if (Source.find(From, Size))
    for (uint32_t Byte = 0; Byte < Size; ++Byte)
      if (Source.hasAll(From + Byte, 1))
        Target.add(To + Byte, 1);
}

} // namespace

void noteRead(uint64_t Address, uint64_t Size) {
  if (!isTracked(Address))
    return;
  std::scoped_lock Guard(ledger().Lock);
  touch(Use::Read, Address, Size);
}

void noteWrite(uint64_t Address, uint64_t Size) {
  if (!isTracked(Address))
    return;
  std::scoped_lock Guard(ledger().Lock);
  ledger().forgetFreedMemory();
  touch(Use::Write, Address, Size);
  forEachPage(Address, Size, [](uint64_t Piece, uint32_t Bytes) {
    ledger().pageOf(Piece).Written.add(Piece, Bytes);
  });
}

void noteCopy(uint64_t To, uint64_t From, uint64_t Size) {
  noteRead(From, Size);
  if (!isTracked(From) || !isTracked(To) || !memory::isDeviceAddress(To)) {
    noteWrite(To, Size);
    return;
  }
  std::scoped_lock Guard(ledger().Lock);
  touch(Use::Write, To, Size);
  forEachPage(From, Size, [&](uint64_t Source, uint32_t Available) {
    forEachPage(To + (Source - From), Available, [&](uint64_t Target, uint32_t Bytes) {
      copyWrittenBytes(Target, From + (Target - To), Bytes);
    });
  });
}

} // namespace waste::check
