// The __nv_atomic functions, which take a memory order and a scope. The strongest of each serves
// for all.
#ifndef WASTE_ORDERED_ATOMICS_H
#define WASTE_ORDERED_ATOMICS_H

#include "memory.h"

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define __WASTE_ORDERED(type, name, ...)                                                           \
  template <class TValue>                                                                          \
  __WASTE_DEVICE type __nv_atomic_##name(__VA_ARGS__, int /*order*/,                               \
                                         int /*scope*/ = __NV_THREAD_SCOPE_SYSTEM)
#define __WASTE_PLAIN __waste::NotDeduced<TValue>

__WASTE_ORDERED(void, load, const TValue *address, __WASTE_PLAIN *result) {
  __atomic_load(address, result, __ATOMIC_SEQ_CST);
}
__WASTE_ORDERED(__WASTE_PLAIN, load_n, const TValue *address) {
  return __atomic_load_n(address, __ATOMIC_SEQ_CST);
}
__WASTE_ORDERED(void, store, TValue *address, __WASTE_PLAIN *value) {
  __atomic_store(address, value, __ATOMIC_SEQ_CST);
}
__WASTE_ORDERED(void, store_n, TValue *address, __WASTE_PLAIN value) {
  __atomic_store_n(address, value, __ATOMIC_SEQ_CST);
}
__WASTE_ORDERED(void, exchange, TValue *address, __WASTE_PLAIN *value, __WASTE_PLAIN *old) {
  __atomic_exchange(address, value, old, __ATOMIC_SEQ_CST);
}
__WASTE_ORDERED(__WASTE_PLAIN, exchange_n, TValue *address, __WASTE_PLAIN value) {
  return __atomic_exchange_n(address, value, __ATOMIC_SEQ_CST);
}
__WASTE_ORDERED(bool, compare_exchange, TValue *address, __WASTE_PLAIN *expected,
                __WASTE_PLAIN *value, bool /*weak*/, int /*success_order*/) {
  return __atomic_compare_exchange(address, expected, value, false, __ATOMIC_SEQ_CST,
                                   __ATOMIC_SEQ_CST);
}
__WASTE_ORDERED(bool, compare_exchange_n, TValue *address, __WASTE_PLAIN *expected,
                __WASTE_PLAIN value, bool /*weak*/, int /*success_order*/) {
  return __atomic_compare_exchange(address, expected, &value, false, __ATOMIC_SEQ_CST,
                                   __ATOMIC_SEQ_CST);
}

#define __WASTE_UPDATE(operation)                                                                  \
  __WASTE_ORDERED(__WASTE_PLAIN, fetch_##operation, TValue *address, __WASTE_PLAIN value) {        \
    return __atomic_fetch_##operation(address, value, __ATOMIC_SEQ_CST);                           \
  }                                                                                                \
  __WASTE_ORDERED(void, operation, TValue *address, __WASTE_PLAIN value) {                         \
    __atomic_fetch_##operation(address, value, __ATOMIC_SEQ_CST);                                  \
  }
__WASTE_UPDATE(add)
__WASTE_UPDATE(sub)
__WASTE_UPDATE(and)
__WASTE_UPDATE(or)
__WASTE_UPDATE(xor)
__WASTE_UPDATE(min)
__WASTE_UPDATE(max)

#undef __WASTE_ORDERED
#undef __WASTE_PLAIN
#undef __WASTE_UPDATE

__WASTE_DEVICE void __nv_atomic_thread_fence(int /*order*/,
                                             int /*scope*/ = __NV_THREAD_SCOPE_SYSTEM) {
  __threadfence();
}

#endif
