// bug: uninitialized
// flags: -gencode arch=compute_100a,code=sm_100a
// device: b200
// The first step adds to sums that nothing has cleared.
#include "tensor_memory.h"

__global__ void product(float *out) {
    __shared__ Factors factors;
    __shared__ uint64_t done;
    __shared__ unsigned sums;
    if (threadIdx.x < 32) allocate(&sums, 32);
    if (threadIdx.x == 0) init(&done);
    fill(factors, threadIdx.x, 1);
    sync_block();
    if (threadIdx.x == 0) {
        for (int step = 0; step < 2; step++)
#ifdef FIXED
            multiply(sums, factors, step > 0);
#else
            multiply(sums, factors, true); // <- here
#endif
        commit(&done);
    }
    wait(&done, 0);
    out[threadIdx.x] = load(sums + own_lanes());
    sync_block();
    if (threadIdx.x < 32) release(sums, 32);
}

int main() { return run(product, 128, 2); }
