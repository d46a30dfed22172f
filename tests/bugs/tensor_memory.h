// What the tmem_ cases share: a block of 128 threads multiplies 128 x 16 by 16 x 32.
#pragma once
#include <cstdint>
#include <cstdio>
#include <cuda_fp16.h>
#define SHARED(pointer) unsigned(__cvta_generic_to_shared(pointer))
#define PTX(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")

// Lines of 16 bytes, with no swizzle.
struct alignas(128) Factors {
    __half a[2][128][8], b[2][32][8];
};
constexpr unsigned Shape = 1 << 4 | 32 / 8 << 17 | 128 / 16 << 24;

// Each element of the product is then 16 * scale * row.
__device__ inline void fill(Factors &factors, int row, int scale) {
    for (int k = 0; k < 16; k++) {
        factors.a[k / 8][row][k % 8] = row;
        if (row < 32) factors.b[k / 8][row][k % 8] = scale;
    }
    PTX("fence.proxy.async;");
}

__device__ inline uint64_t describe(const void *matrix, uint64_t lines) {
    return SHARED(matrix) % (1 << 18) / 16 | lines << 16 | 8ull << 32 | 1ull << 46;
}

__device__ inline void allocate(unsigned *slot, int columns) {
    PTX("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], %1;", "r"(SHARED(slot)), "r"(columns));
}

__device__ inline void release(unsigned address, int columns) {
    PTX("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, %1;", "r"(address), "r"(columns));
}

__device__ inline void multiply(unsigned sums, const Factors &factors, bool adds) {
    PTX("{ .reg .pred p; setp.ne.b32 p, %4, 0; tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %2, %3, p; }",
        "r"(sums), "l"(describe(factors.a, 128)), "l"(describe(factors.b, 32)), "r"(Shape), "r"(int(adds)));
}

__device__ inline void init(uint64_t *barrier) { PTX("mbarrier.init.shared::cta.b64 [%0], 1;", "r"(SHARED(barrier))); }

__device__ inline void commit(uint64_t *barrier) {
    PTX("tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%0];", "r"(SHARED(barrier)));
}

__device__ inline void wait(uint64_t *barrier, int parity) {
    PTX("{ .reg .pred p; again: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1; @!p bra again; }"
        "tcgen05.fence::after_thread_sync;", "r"(SHARED(barrier)), "r"(parity));
}

__device__ inline void sync_block() {
    PTX("tcgen05.fence::before_thread_sync; bar.sync 0; tcgen05.fence::after_thread_sync;");
}

__device__ inline unsigned own_lanes() { return threadIdx.x / 32 % 4 * 32 << 16; }

__device__ inline float start_load(unsigned address) {
    float value;
    asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];" : "=f"(value) : "r"(address));
    return value;
}

__device__ inline float load(unsigned address) {
    float value = start_load(address);
    PTX("tcgen05.wait::ld.sync.aligned;");
    return value;
}

// The kernel must leave 16 * scale * row for each row.
inline int run(void (*kernel)(float *), int threads, int scale) {
    float *out;
    cudaMallocManaged(&out, 128 * sizeof(float));
    kernel<<<1, threads>>>(out);
    if (cudaError_t error = cudaDeviceSynchronize()) {
        std::printf("%s\n", cudaGetErrorName(error));
        return 1;
    }
    int wrong = 0;
    for (int row = 0; row < 128; row++) wrong += out[row] != 16 * scale * row;
    cudaFree(out);
    std::printf("%d wrong\n", wrong);
    return wrong != 0;
}
