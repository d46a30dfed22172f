// bug: out-of-bounds
// flags: -gencode arch=compute_100a,code=sm_100a
// device: b200
// There are two stages of sums, and columns for one.
#include "tensor_memory.h"

#ifdef FIXED
constexpr int Columns = 64;
#else
constexpr int Columns = 32;
#endif

__global__ void product(float *out) {
    __shared__ Factors factors;
    __shared__ uint64_t done;
    __shared__ unsigned sums;
    if (threadIdx.x < 32) allocate(&sums, Columns);
    if (threadIdx.x == 0) init(&done);
    fill(factors, threadIdx.x, 1);
    sync_block();
    if (threadIdx.x == 0) {
        for (int stage = 0; stage < 2; stage++) multiply(sums + 32 * stage, factors, false); // <- here
        commit(&done);
    }
    wait(&done, 0);
    out[threadIdx.x] = load(sums + own_lanes()) + load(sums + own_lanes() + 32);
    sync_block();
    if (threadIdx.x < 32) release(sums, Columns);
}

int main() { return run(product, 128, 2); }
