// Scans over a group. The _update forms continue from an atomic total, and add the group's to it.
#ifndef _COOPERATIVE_GROUPS_SCAN_H
#define _COOPERATIVE_GROUPS_SCAN_H

#include "../cooperative_groups.h"

#ifdef __CUDACC__
#include "../waste/groups/collectives.h"

namespace __waste {

/// Combines the last thread's value into the total, and gives every thread what that held.
template <class TGroup, class TAtomic, class TValue, class TCombine>
__WASTE_DEVICE TValue continueFrom(const TGroup &group, TAtomic &total, TValue scanned,
                                   TCombine &combine) {
  unsigned last = group.size() - 1;
  if (group.thread_rank() == last)
    scanned = combineInto(total, scanned, combine);
  return group.shfl(scanned, last);
}

} // namespace __waste

namespace cooperative_groups {
namespace __v1 {

template <class TGroup, class TValue, class TCombine = plus<TValue>>
__WASTE_DEVICE TValue inclusive_scan(const TGroup &group, TValue value, TCombine &&combine = {}) {
  return __waste::scanOver(group, value, combine);
}

template <class TGroup, class TValue, class TCombine = plus<TValue>>
__WASTE_DEVICE TValue exclusive_scan(const TGroup &group, TValue value, TCombine &&combine = {}) {
  value = __waste::fromPrevious(group, __waste::scanOver(group, value, combine));
  return group.thread_rank() == 0 ? TValue{} : value;
}

template <class TGroup, class TAtomic, class TValue, class TCombine = plus<TValue>>
__WASTE_DEVICE TValue inclusive_scan_update(const TGroup &group, TAtomic &&total, TValue value,
                                            TCombine &&combine = {}) {
  value = __waste::scanOver(group, value, combine);
  return combine(__waste::continueFrom(group, total, value, combine), value);
}

template <class TGroup, class TAtomic, class TValue, class TCombine = plus<TValue>>
__WASTE_DEVICE TValue exclusive_scan_update(const TGroup &group, TAtomic &&total, TValue value,
                                            TCombine &&combine = {}) {
  value = __waste::scanOver(group, value, combine);
  TValue start = __waste::continueFrom(group, total, value, combine);
  value = __waste::fromPrevious(group, value);
  return group.thread_rank() == 0 ? start : TValue(combine(start, value));
}

} // namespace __v1
} // namespace cooperative_groups
#endif

#endif
