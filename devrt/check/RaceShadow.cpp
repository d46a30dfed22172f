#include "devrt/check/RaceShadow.h"

#include "devrt/report/Finding.h"

#include <cstdlib>
#include <sys/mman.h>

namespace waste::check {
namespace {

/// Fresh pages would cost each launch more than its checking does.
std::vector<Record *> &pool() {
  static auto &Arrays = *new std::vector<Record *>;
  return Arrays;
}

void refillPool() {
  constexpr size_t HugePage = size_t{2} << 20;
  auto *Slab = static_cast<Record *>(std::aligned_alloc(HugePage, HugePage));
  if (!Slab) {
    report::printError("no memory left for --check=race");
    std::_Exit(EXIT_FAILURE);
  }
  madvise(Slab, HugePage, MADV_HUGEPAGE);
  for (size_t End = HugePage / sizeof(Record); End > 0; End -= WordsPerPage)
    pool().push_back(Slab + End - WordsPerPage);
}

} // namespace

RaceShadow::~RaceShadow() { pool().insert(pool().end(), Borrowed.rbegin(), Borrowed.rend()); }

Record *RaceShadow::newArray() {
  if (pool().empty())
    refillPool();
  Borrowed.push_back(pool().back());
  pool().pop_back();
  std::fill_n(Borrowed.back(), WordsPerPage, 0);
  return Borrowed.back();
}

} // namespace waste::check
