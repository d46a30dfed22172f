#include "devrt/core/stream/PageClaims.h"

#include "devrt/base/cpu/Cpu.h"
#include "devrt/memory/Allocation.h"

namespace waste::stream {

using cpu::PageSize;
using platform::Protection;
constexpr Protection Open = Protection::ReadWrite;

// Each change of protection splits a mapping, and by default a process may have 65,530.
constexpr size_t MostRuns = 16384, MostOpenings = 8192;

static void protect(uint64_t Begin, uint64_t End, Protection Wanted) {
  platform::protectPages(memory::pointerTo(Begin), End - Begin, Wanted);
}

Protection PageClaims::Counts::protection() const {
  if (Writes != 0)
    return Protection::None;
  return Reads != 0 ? Protection::Read : Open;
}

PageClaims::Runs::iterator PageClaims::splitAt(uint64_t Page) {
  return Claims.try_emplace(Page, std::prev(Claims.upper_bound(Page))->second).first;
}

void PageClaims::change(uint64_t Begin, uint64_t End, bool IsWritten, int Amount) {
  const auto First = splitAt(Begin), Last = splitAt(End);
  for (auto Each = First; Each != Last; ++Each) {
    auto &[From, Own] = *Each;
    const Protection Before = Own.protection();
    (IsWritten ? Own.Writes : Own.Reads) += Amount;
    if (Amount < 0 && Own.protection() == Before)
      continue;
    const uint64_t To = std::next(Each)->first;
    protect(From, To, Own.protection());
    Openings.erase(Openings.lower_bound(From), Openings.lower_bound(To));
  }
  for (const auto Edge : {First, Last})
    if (std::prev(Edge)->second == Edge->second)
      Claims.erase(Edge);
}

bool PageClaims::add(uint64_t Begin, uint64_t End, bool IsWritten) {
  if (Begin == End || Claims.size() >= MostRuns)
    return false;
  change(Begin, End, IsWritten, 1);
  return true;
}

void PageClaims::remove(uint64_t Begin, uint64_t End, bool IsWritten) {
  change(Begin, End, IsWritten, -1);
}

Protection PageClaims::protectionOf(uint64_t Page) const {
  return std::prev(Claims.upper_bound(Page))->second.protection();
}

unsigned PageClaims::open(uint64_t Page) {
  if (Openings.size() < MostOpenings) {
    protect(Page, Page + PageSize, Open);
    return ++Openings[Page];
  }
  const auto Next = Claims.upper_bound(Page);
  protect(std::prev(Next)->first, Next->first, Open);
  return UINT32_MAX;
}

void PageClaims::close(uint64_t Page) const { protect(Page, Page + PageSize, protectionOf(Page)); }

} // namespace waste::stream
