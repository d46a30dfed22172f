// Fences, loads and stores with cache hints, and address spaces.
#ifndef WASTE_MEMORY_H
#define WASTE_MEMORY_H

#include "inline.h"

#include "primitives.h"

#include <stddef.h>

// One CPU thread runs the whole of a block, so only the compiler could reorder its accesses.
__WASTE_DEVICE void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
__WASTE_DEVICE void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
__WASTE_DEVICE void __threadfence_system() { __threadfence(); }

namespace __waste {

template <class TValue> struct Unqualified {
  using type = __remove_cv(TValue);
};

/// A parameter of this type converts its argument to the type that another parameter settles.
template <class TValue> using NotDeduced = typename Unqualified<TValue>::type;

/// Programs poll with the loads that bypass a cache, so those must not be hoisted out of a loop.
template <class TValue> __WASTE_DEVICE TValue loadAfresh(const TValue *address) {
  if constexpr (__is_scalar(TValue)) {
    return *static_cast<const volatile TValue *>(address);
  } else {
    __threadfence_block();
    return *address;
  }
}

} // namespace __waste

// Programs add templates of their own for the types that CUDA leaves out. The attribute keeps ours
// apart from those, and settles which is called.
#define __WASTE_FOR_ANY_TYPE                                                                       \
  template <class TValue> __attribute__((__enable_if__(true, ""))) __WASTE_DEVICE
#define __WASTE_LOAD(name, result)                                                                 \
  __WASTE_FOR_ANY_TYPE TValue name(const TValue *address) { return result; }
#define __WASTE_STORE(name)                                                                        \
  __WASTE_FOR_ANY_TYPE void name(TValue *address, __waste::NotDeduced<TValue> value) {             \
    *address = value;                                                                              \
  }
__WASTE_LOAD(__ldg, *address)
__WASTE_LOAD(__ldca, *address)
__WASTE_LOAD(__ldcs, *address)
__WASTE_LOAD(__ldlu, *address)
__WASTE_LOAD(__ldcg, __waste::loadAfresh(address))
__WASTE_LOAD(__ldcv, __waste::loadAfresh(address))
__WASTE_STORE(__stwb)
__WASTE_STORE(__stcg)
__WASTE_STORE(__stcs)
__WASTE_STORE(__stwt)
#undef __WASTE_FOR_ANY_TYPE
#undef __WASTE_LOAD
#undef __WASTE_STORE

// An address in a space counts from the space's base, which is 0 for all but shared memory. The
// tests are `const` so that __builtin_assume accepts them.
#define __WASTE_ADDRESS_SPACE(test, space, number, base)                                           \
  __attribute__((__const__)) __WASTE_DEVICE unsigned test(const void *pointer) {                   \
    return __waste_address_space(pointer) == number;                                               \
  }                                                                                                \
  __WASTE_DEVICE size_t __cvta_generic_to_##space(const void *pointer) {                           \
    return reinterpret_cast<size_t>(pointer) - (size_t)base;                                       \
  }                                                                                                \
  __WASTE_DEVICE void *__cvta_##space##_to_generic(size_t address) {                               \
    return reinterpret_cast<void *>(address + (size_t)base);                                       \
  }
__WASTE_ADDRESS_SPACE(__isGlobal, global, 0, 0)
__WASTE_ADDRESS_SPACE(__isShared, shared, 1, __waste_shared_base())
__WASTE_ADDRESS_SPACE(__isConstant, constant, 2, 0)
__WASTE_ADDRESS_SPACE(__isLocal, local, 3, 0)
__WASTE_ADDRESS_SPACE(__isGridConstant, grid_constant, 4, 0)
#undef __WASTE_ADDRESS_SPACE

#endif
