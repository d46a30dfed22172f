// What the pipelines and the cooperative groups make their asynchronous copies of.
#ifndef WASTE_ASYNC_COPIES_H
#define WASTE_ASYNC_COPIES_H

#include "inline.h"

#include <stddef.h>

namespace __waste {

/// Reads `bytes` of the unit and clears the rest. Only a copy from global to shared memory waits.
template <unsigned unit>
__WASTE_DEVICE void startCopy(void *to, const void *from, unsigned bytes = unit) {
  asm volatile("cp.async.ca [%0], [%1], %2, %3;"
               :
               : "l"(to), "l"(from), "n"(unit), "r"(bytes)
               : "memory");
}

template <unsigned unit>
__WASTE_DEVICE void startCopies(size_t rank, size_t threads, void *to, const void *from,
                                size_t bytes) {
  for (size_t done = rank * unit; done < bytes; done += threads * unit)
    startCopy<unit>(static_cast<char *>(to) + done, static_cast<const char *>(from) + done);
}

/// One thread's share of a copy. As on a GPU, one that is not in whole words is made at once.
__WASTE_DEVICE void startShare(size_t rank, size_t threads, void *to, const void *from,
                               size_t bytes) {
  const size_t all = reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from) | bytes;
  if (all % 16 == 0)
    startCopies<16>(rank, threads, to, from, bytes);
  else if (all % 4 == 0)
    startCopies<4>(rank, threads, to, from, bytes);
  else
    for (size_t index = rank; index < bytes; index += threads)
      static_cast<char *>(to)[index] = static_cast<const char *>(from)[index];
}

__WASTE_DEVICE void commitCopies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/// Waits for all of the thread's groups but the last `pending`.
__WASTE_DEVICE void awaitCopies(size_t pending) {
  asm volatile("cp.async.wait_group %0;" : : "r"(static_cast<unsigned>(pending)) : "memory");
}

__WASTE_DEVICE void awaitAllCopies() { asm volatile("cp.async.wait_all;" ::: "memory"); }

/// The mbarrier's phase will not end before the thread's copies so far have.
__WASTE_DEVICE void holdUpForCopies(void *barrier) {
  asm volatile("cp.async.mbarrier.arrive.b64 [%0];" : : "l"(barrier) : "memory");
}

} // namespace __waste

#endif
