// bug: race
// flags: -gencode arch=compute_100a,code=sm_100a
// device: b200
// A block barrier stands where the wait for the product should.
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
        multiply(sums, factors, false); // <- here
        commit(&done);
    }
#ifdef FIXED
    wait(&done, 0);
#else
    sync_block();
#endif
    out[threadIdx.x] = load(sums + own_lanes()); // <- here
    sync_block();
    if (threadIdx.x < 32) release(sums, 32);
}

int main() { return run(product, 128, 1); }
