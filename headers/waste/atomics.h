// The atomic functions. As on a GPU they order nothing else. A CPU has one scope, so only the race
// check tells the _block forms from the others.
#ifndef WASTE_ATOMICS_H
#define WASTE_ATOMICS_H

#include "../vector_types.h"
#include "inline.h"
#include "ops/floating.h"
#include "ops/integer.h"

#include "primitives.h"

namespace __waste {

template <class TValue> __WASTE_DEVICE TValue exchange(TValue *address, TValue value) {
  TValue old;
  __atomic_exchange(address, &value, &old, __ATOMIC_RELAXED);
  return old;
}

template <class TValue>
__WASTE_DEVICE TValue compareAndSwap(TValue *address, TValue expected, TValue value) {
  __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

/// Replaces a value with a function of it. TBits is an integer of its size.
template <class TBits, class TValue, class TNext>
__WASTE_DEVICE TValue update(TValue *address, TNext next) {
  // The first attempt is a guess, which serves as the load.
  TBits old = 0;
  while (!__atomic_compare_exchange_n(reinterpret_cast<TBits *>(address), &old,
                                      bitCast<TBits>(next(bitCast<TValue>(old))), false,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return bitCast<TValue>(old);
}

template <unsigned next(unsigned, unsigned)>
__WASTE_DEVICE unsigned count(unsigned *address, unsigned limit) {
  return update<unsigned>(address, [=](unsigned old) { return next(old, limit); });
}

__WASTE_DEVICE float addTo(float &element, float value) {
  return __atomic_fetch_add(&element, value, __ATOMIC_RELAXED);
}

// Vectors are atomic an element at a time.
__WASTE_DEVICE float2 addTo(float2 &vector, float2 value) {
  return {addTo(vector.x, value.x), addTo(vector.y, value.y)};
}
__WASTE_DEVICE float4 addTo(float4 &vector, float4 value) {
  return {addTo(vector.x, value.x), addTo(vector.y, value.y), addTo(vector.z, value.z),
          addTo(vector.w, value.w)};
}

} // namespace __waste

#define __WASTE_IN_EACH_SCOPE(type, name, result, ...)                                             \
  __WASTE_REPLACEABLE __WASTE_DEVICE type name(type *address, __VA_ARGS__) { return result; }      \
  __WASTE_REPLACEABLE __WASTE_DEVICE type name##_block(type *address, __VA_ARGS__) {               \
    __waste_block_scope(1);                                                                        \
    type old = result;                                                                             \
    __waste_block_scope(0);                                                                        \
    return old;                                                                                    \
  }                                                                                                \
  __WASTE_REPLACEABLE __WASTE_DEVICE type name##_system(type *address, __VA_ARGS__) {              \
    return result;                                                                                 \
  }

#define __WASTE_FETCH(type, name, operation)                                                       \
  __WASTE_IN_EACH_SCOPE(type, name, __atomic_fetch_##operation(address, value, __ATOMIC_RELAXED),  \
                        type value)
#define __WASTE_EXCHANGE(type)                                                                     \
  __WASTE_IN_EACH_SCOPE(type, atomicExch, __waste::exchange(address, value), type value)
#define __WASTE_COMPARE_AND_SWAP(type)                                                             \
  __WASTE_IN_EACH_SCOPE(type, atomicCAS, __waste::compareAndSwap(address, expected, value),        \
                        type expected, type value)
#define __WASTE_FETCH_ANY_INTEGER(name, operation)                                                 \
  __WASTE_FETCH(int, name, operation)                                                              \
  __WASTE_FETCH(unsigned, name, operation)                                                         \
  __WASTE_FETCH(long long, name, operation)                                                        \
  __WASTE_FETCH(unsigned long long, name, operation)

__WASTE_FETCH(int, atomicAdd, add)
__WASTE_FETCH(unsigned, atomicAdd, add)
__WASTE_FETCH(unsigned long long, atomicAdd, add)
__WASTE_FETCH(float, atomicAdd, add)
__WASTE_FETCH(double, atomicAdd, add)
__WASTE_IN_EACH_SCOPE(float2, atomicAdd, __waste::addTo(*address, value), float2 value)
__WASTE_IN_EACH_SCOPE(float4, atomicAdd, __waste::addTo(*address, value), float4 value)

__WASTE_FETCH(int, atomicSub, sub)
__WASTE_FETCH(unsigned, atomicSub, sub)

__WASTE_FETCH_ANY_INTEGER(atomicMin, min)
__WASTE_FETCH_ANY_INTEGER(atomicMax, max)
__WASTE_FETCH_ANY_INTEGER(atomicAnd, and)
__WASTE_FETCH_ANY_INTEGER(atomicOr, or)
__WASTE_FETCH_ANY_INTEGER(atomicXor, xor)

__WASTE_IN_EACH_SCOPE(unsigned, atomicInc,
                      __waste::count<__waste::wrappingIncrement>(address, limit), unsigned limit)
__WASTE_IN_EACH_SCOPE(unsigned, atomicDec,
                      __waste::count<__waste::wrappingDecrement>(address, limit), unsigned limit)

__WASTE_EXCHANGE(int)
__WASTE_EXCHANGE(unsigned)
__WASTE_EXCHANGE(unsigned long long)
__WASTE_EXCHANGE(float)

__WASTE_COMPARE_AND_SWAP(unsigned short)
__WASTE_COMPARE_AND_SWAP(int)
__WASTE_COMPARE_AND_SWAP(unsigned)
__WASTE_COMPARE_AND_SWAP(unsigned long long)

#undef __WASTE_IN_EACH_SCOPE
#undef __WASTE_FETCH
#undef __WASTE_EXCHANGE
#undef __WASTE_COMPARE_AND_SWAP
#undef __WASTE_FETCH_ANY_INTEGER

#endif
