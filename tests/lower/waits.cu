// A loop calls the runtime to give way, unless it is proved not to wait.
// RUN: %wastecc -c %s -o %t.o --remarks 2>&1 | FileCheck %s --check-prefix=WAY
// RUN: for proof in $(seq 6); do %wastecc -c %s -DONLY=$proof -o %t.o || exit 1; \
// RUN:   llvm-nm %t.o | not grep __wasteWarpWait || exit 1; done
// RUN: for wait in $(seq 7 15); do %wastecc -c %s -DONLY=$wait -o %t.o || exit 1; \
// RUN:   llvm-nm %t.o | grep __wasteWarpWait || exit 1; done
#ifdef ONLY
#define CASE(n) ONLY == n
#else
#define CASE(n) true
#endif

#if CASE(1)
__global__ void plain_search(const int *table, int *found) {
  int slot = threadIdx.x;
  while (table[slot])
    ++slot;
  *found = slot;
}
#endif

#if CASE(2)
__global__ void counted(int *tickets, int n) {
  for (int i = 0; i < n; ++i)
    if (atomicAdd(tickets, 1) == 7)
      tickets[i] = 0;
}
#endif

#if CASE(3)
// WAY-DAG: kernel 'retries' runs on vectorized warps, in loops
__global__ void retries(int *most, float value) {
  __syncthreads();
  int old = *most, assumed;
  do {
    assumed = old;
    old = atomicCAS(most, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
  } while (assumed != old);
}
#endif

#if CASE(4)
__global__ void retries_with_a_fresh_read(int *product) {
  int old;
  do
    old = *(volatile int *)product;
  while (atomicCAS(product, old, old * 3) != old);
}
#endif

#if CASE(5)
__global__ void bound_in_memory(const int *ends, int *data) {
  for (int i = 0; i < ends[blockIdx.x]; ++i) {
    data[threadIdx.x] += i;
    __syncthreads();
  }
}
#endif

#if CASE(6)
__global__ void traps(int *data, int n) {
  for (int i = 0; i < n; ++i) {
    if (data[i] < 0)
      __trap();
    __syncthreads();
  }
}
#endif

#if CASE(7)
// The other warps get their turn at the barrier, so only the block gives way.
// WAY-DAG: kernel 'converges' runs on vectorized warps, in loops
__global__ void converges(int *done) {
  while (!*done)
    __syncthreads();
}
#endif

#if CASE(8)
__global__ void gives_up(volatile int *flag) {
  for (int i = 0; i < 1000 && !*flag; ++i) {
  }
}
#endif

#if CASE(9)
__global__ void counts_what_it_sees(volatile int *flags, int *sums) {
  for (int i = 0; i < 8;)
    if (flags[i])
      sums[i++] = 1;
}
#endif

#if CASE(10)
__global__ void retries_only_when_free(int *count) {
  int old;
  do
    old = *(volatile int *)count;
  while (old > 0 || atomicCAS(count, old, old + 1) != old);
}
#endif

#if CASE(11)
__global__ void compiler_barrier(int *flag) {
  while (!*flag)
    asm volatile("" ::: "memory");
}
#endif

#if CASE(12)
__global__ void warp_barrier(int *flag) {
  while (!*flag)
    __syncwarp();
}
#endif

#if CASE(13)
__global__ void ends_in_a_trap(volatile int *flag) {
  for (;;)
    if (*flag)
      __trap();
}
#endif

#if CASE(14)
__global__ void never_ends(int *data) {
  for (;;)
    atomicAdd(data, 1);
}
#endif

#if CASE(15)
__global__ void races_for_a_flag(int *flag, int *spins) {
  while (!*flag)
    ++spins[threadIdx.x];
}
#endif
