// bug: out-of-bounds
// flags: -gencode arch=compute_100a,code=sm_100a
// device: b200
// Warps 2 to 5 read the sums, and take their lanes from their rank among those four.
#include "tensor_memory.h"

__global__ void product(float *out) {
    __shared__ Factors factors;
    __shared__ uint64_t done;
    __shared__ unsigned sums;
    if (threadIdx.x < 32) allocate(&sums, 32);
    if (threadIdx.x == 0) init(&done);
    if (threadIdx.x < 128) fill(factors, threadIdx.x, 1);
    sync_block();
    if (threadIdx.x == 0) {
        multiply(sums, factors, false);
        commit(&done);
    }
    if (threadIdx.x >= 64) {
        wait(&done, 0);
#ifdef FIXED
        int row = threadIdx.x % 128;
#else
        int row = threadIdx.x - 64;
#endif
        out[row] = load(sums + (row / 32 * 32 << 16)); // <- here
    }
    sync_block();
    if (threadIdx.x < 32) release(sums, 32);
}

int main() { return run(product, 192, 1); }
