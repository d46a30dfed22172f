// bug: use-after-free
// flags: -gencode arch=compute_100a,code=sm_100a
// device: b200
// The first warp frees the columns as soon as it has read its own lanes.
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
        multiply(sums, factors, false);
        commit(&done);
    }
    wait(&done, 0);
    if (threadIdx.x >= 32) __nanosleep(1000);
    out[threadIdx.x] = load(sums + own_lanes()); // <- here
#ifdef FIXED
    sync_block();
#endif
    if (threadIdx.x < 32) release(sums, 32);
}

int main() { return run(product, 128, 1); }
