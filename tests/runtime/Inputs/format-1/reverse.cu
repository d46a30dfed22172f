// The source of reverse.module, which a wastecc of format 1 made with -ptx. Never make it again.
__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*table[])(int) = {twice, negated};

extern "C" __global__ void reverse(int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = table[threadIdx.x % 2](threadIdx.x);
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}
