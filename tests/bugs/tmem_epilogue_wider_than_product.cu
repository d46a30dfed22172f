// bug: uninitialized
// flags: -gencode arch=compute_100a,code=sm_100a
// device: b200
// The epilogue reads a column that is allocated, but beyond the product.
#include "tensor_memory.h"

__global__ void product(float *out) {
    __shared__ Factors factors;
    __shared__ uint64_t done;
    __shared__ unsigned sums;
    if (threadIdx.x < 32) allocate(&sums, 64);
    if (threadIdx.x == 0) init(&done);
    fill(factors, threadIdx.x, 1);
    sync_block();
    if (threadIdx.x == 0) {
        multiply(sums, factors, false);
        commit(&done);
    }
    wait(&done, 0);
#ifdef FIXED
    int last = 31;
#else
    int last = 63;
#endif
    out[threadIdx.x] = load(sums + own_lanes()) + load(sums + own_lanes() + last); // <- here
    sync_block();
    if (threadIdx.x < 32) release(sums, 64);
}

int main() { return run(product, 128, 2); }
