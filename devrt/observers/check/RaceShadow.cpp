#include "devrt/observers/check/RaceShadow.h"

#include "devrt/base/platform/Pages.h"
#include "devrt/base/report/Finding.h"

#include <cstdlib>

namespace waste::check {
namespace {

/// Fresh pages would cost each launch more than its checking does.
std::vector<Record *> &pool() {
  static auto &Arrays = *new std::vector<Record *>;
  return Arrays;
}

/// Those of the running launch, and of others that are waiting.
std::vector<RaceShadow *> &shadows() {
  static auto &All = *new std::vector<RaceShadow *>;
  return All;
}

void refillPool() {
  constexpr size_t HugePage = size_t{2} << 20;
  auto *Slab = static_cast<Record *>(std::aligned_alloc(HugePage, HugePage));
  if (!Slab) {
    report::printError("no memory left for --check=race");
    std::_Exit(EXIT_FAILURE);
  }
  platform::preferHugePages(Slab, HugePage);
  for (size_t End = HugePage / sizeof(Record); End > 0; End -= WordsPerPage)
    pool().push_back(Slab + End - WordsPerPage);
}

} // namespace

RaceShadow::RaceShadow() { shadows().push_back(this); }

RaceShadow::~RaceShadow() {
  std::erase(shadows(), this);
  pool().insert(pool().end(), Borrowed.rbegin(), Borrowed.rend());
}

void RaceShadow::forgetPageInAll(uint64_t Address) {
  for (RaceShadow *Each : shadows()) {
    Each->Pages.take(Address);
    Each->HeapArrays.erase(Address / PageSize);
  }
}

Record *RaceShadow::newArray(const memory::Region &Owner, uint64_t Address) {
  if (memory::isHeapAddress(Address)) {
    const uint64_t Page = Address / PageSize * PageSize;
    const uint64_t First = (std::max(Owner.Begin, Page) - Page) / WordSize;
    const uint64_t Last =
        std::min<uint64_t>(Owner.Begin + Owner.Size - 1 - Page, PageSize - 1) / WordSize;
    return HeapArrays.emplace(Address / PageSize, Last + 1 - First)->second.data() - First;
  }
  if (pool().empty())
    refillPool();
  Borrowed.push_back(pool().back());
  pool().pop_back();
  std::fill_n(Borrowed.back(), WordsPerPage, 0);
  return Borrowed.back();
}

} // namespace waste::check
