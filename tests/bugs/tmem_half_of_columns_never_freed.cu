// bug: leak
// flags: -gencode arch=compute_100a,code=sm_100a
// device: b200
// The allocation was doubled, and its release was not.
#include "tensor_memory.h"

__global__ void product(float *out) {
    __shared__ Factors factors;
    __shared__ uint64_t done;
    __shared__ unsigned sums;
    if (threadIdx.x < 32) allocate(&sums, 64); // <- here
    if (threadIdx.x == 0) init(&done);
    fill(factors, threadIdx.x, 1);
    sync_block();
    if (threadIdx.x == 0) {
        multiply(sums, factors, false);
        commit(&done);
    }
    wait(&done, 0);
    out[threadIdx.x] = load(sums + own_lanes());
    sync_block();
#ifdef FIXED
    if (threadIdx.x < 32) release(sums, 64);
#else
    if (threadIdx.x < 32) release(sums, 32);
#endif
}

int main() { return run(product, 128, 1); }
