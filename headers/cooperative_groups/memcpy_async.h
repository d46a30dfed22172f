// Copies that a group makes together. Each thread starts its share, as one group of copies.
#ifndef _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC

#include "../cooperative_groups.h"

#ifdef __CUDACC__
#include "../waste/async_copies.h"

namespace cooperative_groups {
namespace __v1 {

template <class TGroup, class TElement, class TSize>
__WASTE_DEVICE void memcpy_async(const TGroup &group, TElement *to, const TElement *from,
                                 const TSize &size) {
  __waste::startShare(group.thread_rank(), group.size(), to, from, static_cast<size_t>(size));
  __waste::commitCopies();
}

template <class TGroup, class TElement, class TToCount, class TFromCount>
__WASTE_DEVICE void memcpy_async(const TGroup &group, TElement *to, const TToCount &to_count,
                                 const TElement *from, const TFromCount &from_count) {
  size_t room = static_cast<size_t>(to_count), offered = static_cast<size_t>(from_count);
  __v1::memcpy_async(group, to, from, (room < offered ? room : offered) * sizeof(TElement));
}

template <class TGroup> __WASTE_DEVICE void wait(const TGroup &group) {
  __waste::awaitCopies(0);
  group.sync();
}

template <unsigned pending, class TGroup> __WASTE_DEVICE void wait_prior(const TGroup &group) {
  __waste::awaitCopies(pending);
  group.sync();
}

} // namespace __v1
} // namespace cooperative_groups
#endif

#endif
