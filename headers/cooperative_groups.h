// Cooperative groups. Empty outside CUDA source files.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#ifdef __CUDACC__
#include "waste/groups/tiles.h"

#include <stdint.h>
#include <type_traits>
#include <utility>

namespace cooperative_groups {
namespace __v1 {

template <class TGroup> __WASTE_DEVICE void sync(const TGroup &group) { group.sync(); }
template <class TGroup> __WASTE_DEVICE void synchronize(const TGroup &group) { group.sync(); }

template <class TGroup>
__WASTE_DEVICE auto thread_rank(const TGroup &group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class TGroup>
__WASTE_DEVICE auto group_size(const TGroup &group) -> decltype(group.size()) {
  return group.size();
}

template <class TGroup, class TFunction, class... TArguments>
__WASTE_DEVICE void invoke_one(const TGroup &group, TFunction &&function,
                               TArguments &&...arguments) {
  if (group.thread_rank() == 0)
    function(static_cast<TArguments &&>(arguments)...);
}

template <class TGroup, class TFunction, class... TArguments>
__WASTE_DEVICE auto invoke_one_broadcast(const TGroup &group, TFunction &&function,
                                         TArguments &&...arguments) ->
    typename std::decay<decltype(function(static_cast<TArguments &&>(arguments)...))>::type {
  using Result = __waste::Words<__decay(decltype(function(std::declval<TArguments>()...)))>;
  Result result = {};
  if (group.thread_rank() == 0)
    result = Result::of(function(static_cast<TArguments &&>(arguments)...));
  return group.shfl(result, 0).value();
}

// Where CUDA 11 kept the wide tiles.
namespace experimental {
using __v1::block_tile_memory;
using __v1::this_thread_block;
using __v1::tiled_partition;
} // namespace experimental

} // namespace __v1
} // namespace cooperative_groups
#endif

#endif
