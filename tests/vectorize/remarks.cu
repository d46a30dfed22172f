// --remarks says which way each kernel runs, and why.
// RUN: %wastecc --remarks -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %wastecc --remarks -G -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=DEBUG
// DEBUG: kernel 'plain' runs on a scalar fiber a thread: it was built with -G

// CHECK-DAG: kernel 'plain' runs on vectorized warps{{$}}
__global__ void plain(int *data) { data[threadIdx.x] = 1; }

// CHECK-DAG: kernel 'leaves_early' runs on vectorized warps, in loops
__global__ void leaves_early(int *data, int n) {
  if (threadIdx.x >= n)
    return;
  for (int turn = 0; turn < n; ++turn) {
    data[threadIdx.x] += turn;
    __syncthreads();
  }
}

// CHECK-DAG: kernel 'strides_over_the_grid' runs on vectorized warps, in loops
__global__ void strides_over_the_grid(int *data, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    data[i] = i;
}

// CHECK-DAG: kernel 'barrier_in_each_arm' runs on vectorized warps, a fiber each
__global__ void barrier_in_each_arm(int *data) {
  if (threadIdx.x < 32) {
    data[0] = 1;
    __syncthreads();
  } else {
    __syncthreads();
    data[threadIdx.x] = data[0];
  }
}

// CHECK-DAG: kernel 'waits_for_a_block' runs on vectorized warps, a fiber each
__global__ void waits_for_a_block(volatile int *flag) {
  while (*flag != blockIdx.x) {
  }
}

// CHECK-DAG: kernel 'locks_within_a_warp' runs on vectorized warps, a fiber each
__global__ void locks_within_a_warp(int *lock) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  atomicExch(lock, 0);
}

// CHECK-DAG: kernel 'meets_across_arms' runs on vectorized warps, a fiber each
__global__ void meets_across_arms(int *data) {
  if (threadIdx.x % 2)
    data[0] = __shfl_sync(~0u, 1, 0);
  else
    data[1] = __shfl_sync(~0u, 2, 1);
}

// CHECK-DAG: kernel 'waits_in_recursion' runs on vectorized warps, a fiber each
__device__ int await_all(volatile int *flags, int count) {
  while (*flags == 0) {
  }
  return count ? await_all(flags + 1, count / 2) + await_all(flags + 2, count / 3) : 1;
}
__global__ void waits_in_recursion(int *flags) { flags[0] = await_all(flags + 1, flags[0]); }
