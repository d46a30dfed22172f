// bug: race
// flags: -gencode arch=compute_100a,code=sm_100a
// device: b200
// The sums are cleared by stores that nobody waits for.
#include "tensor_memory.h"

__global__ void product(float *out) {
    __shared__ Factors factors;
    __shared__ uint64_t done;
    __shared__ unsigned sums;
    if (threadIdx.x < 32) allocate(&sums, 32);
    if (threadIdx.x == 0) init(&done);
    fill(factors, threadIdx.x, 1);
    sync_block();
    for (int column = 0; column < 32; column++)
        PTX("tcgen05.st.sync.aligned.32x32b.x1.b32 [%0], {%1};", "r"(sums + own_lanes() + column), "r"(0)); // <- here
#ifdef FIXED
    PTX("tcgen05.wait::st.sync.aligned;");
#endif
    sync_block();
    if (threadIdx.x == 0) {
        multiply(sums, factors, true); // <- here
        commit(&done);
    }
    wait(&done, 0);
    out[threadIdx.x] = load(sums + own_lanes());
    sync_block();
    if (threadIdx.x < 32) release(sums, 32);
}

int main() { return run(product, 128, 1); }
