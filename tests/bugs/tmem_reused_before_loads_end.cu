// bug: race
// flags: -gencode arch=compute_100a,code=sm_100a
// device: b200
// The sums are handed back for the next product while their load is in flight.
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
    float first = start_load(sums + own_lanes()); // <- here
#ifdef FIXED
    PTX("tcgen05.wait::ld.sync.aligned;");
#endif
    sync_block();
    if (threadIdx.x == 0) {
        multiply(sums, factors, false); // <- here
        commit(&done);
    }
    wait(&done, 1);
    out[threadIdx.x] = first + load(sums + own_lanes());
    sync_block();
    if (threadIdx.x < 32) release(sums, 32);
}

int main() { return run(product, 128, 2); }
