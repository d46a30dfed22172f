// Copies that a group makes together. Each thread copies its share at once, so waiting is only the
// group's barrier, and the race check finds a wait that is missing.
#ifndef _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC

#include "../cooperative_groups.h"

#ifdef __CUDACC__
namespace __waste {

template <class TUnit, class TGroup>
__WASTE_DEVICE void copyTogether(const TGroup &group, void *to, const void *from, size_t bytes) {
  for (size_t index = group.thread_rank(); index < bytes / sizeof(TUnit); index += group.size())
    static_cast<TUnit *>(to)[index] = static_cast<const TUnit *>(from)[index];
}

} // namespace __waste

namespace cooperative_groups {
namespace __v1 {

template <class TGroup, class TElement, class TSize>
__WASTE_DEVICE void memcpy_async(const TGroup &group, TElement *to, const TElement *from,
                                 const TSize &size) {
  size_t bytes = static_cast<size_t>(size);
  if ((reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from) | bytes) % 4 == 0)
    __waste::copyTogether<unsigned>(group, to, from, bytes);
  else
    __waste::copyTogether<char>(group, to, from, bytes);
}

template <class TGroup, class TElement, class TToCount, class TFromCount>
__WASTE_DEVICE void memcpy_async(const TGroup &group, TElement *to, const TToCount &to_count,
                                 const TElement *from, const TFromCount &from_count) {
  size_t room = static_cast<size_t>(to_count), offered = static_cast<size_t>(from_count);
  __v1::memcpy_async(group, to, from, (room < offered ? room : offered) * sizeof(TElement));
}

template <class TGroup> __WASTE_DEVICE void wait(const TGroup &group) { group.sync(); }

template <unsigned pending, class TGroup> __WASTE_DEVICE void wait_prior(const TGroup &group) {
  group.sync();
}

} // namespace __v1
} // namespace cooperative_groups
#endif

#endif
