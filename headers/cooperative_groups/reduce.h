// Reductions over a group. The asynchronous forms finish before they return.
#ifndef _COOPERATIVE_GROUPS_REDUCE_H
#define _COOPERATIVE_GROUPS_REDUCE_H

#include "../cooperative_groups.h"

#ifdef __CUDACC__
#include "../waste/groups/collectives.h"

namespace cooperative_groups {
namespace __v1 {

template <class TGroup, class TValue, class TCombine>
__WASTE_DEVICE TValue reduce(const TGroup &group, TValue value, TCombine &&combine) {
  return __waste::reduceOver(group, value, combine);
}

template <class TGroup, class TAtomic, class TValue, class TCombine>
__WASTE_DEVICE void reduce_update_async(const TGroup &group, TAtomic &&total, TValue value,
                                        TCombine &&combine) {
  value = __waste::reduceOver(group, value, combine);
  if (group.thread_rank() == 0)
    __waste::combineInto(total, value, combine);
}

template <class TGroup, class TDestination, class TValue, class TCombine>
__WASTE_DEVICE void reduce_store_async(const TGroup &group, TDestination &&destination,
                                       TValue value, TCombine &&combine) {
  value = __waste::reduceOver(group, value, combine);
  if (group.thread_rank() != 0)
    return;
  if constexpr (__is_pointer(__decay(TDestination)))
    *destination = value;
  else
    destination.store(value);
}

} // namespace __v1
} // namespace cooperative_groups
#endif

#endif
