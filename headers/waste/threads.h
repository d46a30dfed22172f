// Barriers, clocks, sleeping and traps.
#ifndef WASTE_THREADS_H
#define WASTE_THREADS_H

#include "inline.h"

#include "primitives.h"

__WASTE_DEVICE void __syncthreads() { __waste_barrier(); }
__WASTE_DEVICE int __syncthreads_count(int vote) { return __waste_barrier_count(vote != 0); }
__WASTE_DEVICE int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }
__WASTE_DEVICE int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }

__WASTE_REPLACEABLE __WASTE_DEVICE void syncthreads() { __syncthreads(); }
__WASTE_REPLACEABLE __WASTE_DEVICE int syncthreads_count(bool vote) {
  return __syncthreads_count(vote);
}
__WASTE_REPLACEABLE __WASTE_DEVICE bool syncthreads_and(bool vote) {
  return __syncthreads_and(vote);
}
__WASTE_REPLACEABLE __WASTE_DEVICE bool syncthreads_or(bool vote) { return __syncthreads_or(vote); }

// Barriers that each wait for the whole block need no telling apart.
__WASTE_DEVICE void __barrier_sync(unsigned /*id*/) { __waste_barrier(); }
__WASTE_DEVICE void __barrier_sync_count(unsigned id, unsigned threads) {
  __waste_named_barrier(id % 16, threads, 0);
}

__WASTE_DEVICE long long clock64() { return __waste_clock(); }

// CUDA allows any sleep from none to twice what was asked for.
__WASTE_DEVICE void __nanosleep(unsigned /*nanoseconds*/) { __waste_yield(); }

[[noreturn]] __WASTE_DEVICE void __trap() { __waste_trap(); }

// With no debugger attached, a breakpoint ends the kernel.
__WASTE_DEVICE void __brkpt() { __waste_trap(); }

// Only NVIDIA's profiler could see the counter.
__WASTE_DEVICE void __prof_trigger(int /*counter*/) {}

#endif
