// The few device operations that C++ cannot express. The compiler gives each its meaning in every
// engine; all other intrinsics are written in C++ on top of these.
#ifndef WASTE_PRIMITIVES_H
#define WASTE_PRIMITIVES_H

extern "C" {

__device__ unsigned __waste_lane() noexcept;

// Waits for the block's unfinished threads. The second form counts those whose vote is not 0.
__device__ void __waste_barrier() noexcept;
__device__ unsigned __waste_barrier_count(unsigned vote) noexcept;

// These wait for the unfinished lanes in mask. source_lane is taken modulo 32.
__device__ unsigned __waste_shuffle(unsigned mask, unsigned value, unsigned source_lane) noexcept;
__device__ unsigned __waste_ballot(unsigned mask, unsigned vote) noexcept;
__device__ unsigned __waste_active_mask() noexcept;

// Lets the block's other threads run.
__device__ void __waste_yield() noexcept;

__device__ unsigned long long __waste_clock() noexcept;
[[noreturn]] __device__ void __waste_trap() noexcept;

// 0 for global, 1 for shared, 2 for constant and 3 for local memory, and 4 for kernel parameters.
__device__ unsigned __waste_address_space(const void *pointer) noexcept;
}

#endif
