// mma in each element type, ldmatrix, stmatrix, movmatrix and wmma, on values whose sums are exact.
#include <cstdio>

constexpr int Rows = 17;

__device__ unsigned noise(unsigned seed) {
  seed = (seed * 32 + threadIdx.x + 1) * 0x9e3779b1;
  return (seed ^ seed >> 15) * 0x85ebca6b;
}

// Each element of A and B is (noise & keep) | set, and C is small.
#define MMA(keep, set, c_keep, c_set, text)                                                           \
  {                                                                                                   \
    unsigned d[4], x[6];                                                                              \
    for (int i = 0; i < 4; ++i) d[i] = noise(10 + i) & c_keep | c_set;                                \
    for (int i = 0; i < 6; ++i) x[i] = noise(i) & keep | set;                                         \
    asm volatile(text : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])                                \
                 : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(x[4]), "r"(x[5]), "r"(address) : "memory"); \
    out[row++][threadIdx.x] = {d[0], d[1], d[2], d[3]};                                               \
  }
#define D4 "{%0, %1, %2, %3}"
#define WHOLE D4 ", {%4, %5, %6, %7}, {%8, %9}, " D4 ";"
#define HALF D4 ", {%4, %5}, {%8}, " D4 ";"

__global__ void kernel(uint4 (*out)[32]) {
  __shared__ __align__(32) unsigned tile[32][8];
  __shared__ __align__(32) float product[256];
  for (int i = 0; i < 8; ++i) tile[threadIdx.x][i] = noise(20 + i) & 0x83008300 | 0x3c003c00;
  __syncwarp();
  unsigned address = __cvta_generic_to_shared(tile[threadIdx.x * 5 % 32]);
  int row = 0;
  MMA(0x83008300, 0x3c003c00, 0x80700000, 0x41000000, "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 " HALF)
  MMA(0x82008200, 0x3c003c00, 0x82008200, 0x40004000,
      "mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%4, %5, %6, %7}, {%8, %9}, {%2, %3};")
  MMA(0x80608060, 0x3f803f80, 0x80700000, 0x41000000, "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 " WHOLE)
  MMA(0x80601fff, 0x3f800000, 0x80700000, 0x41000000, "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 " WHOLE)
  MMA(0x84848484, 0x38383838, 0x80700000, 0x41000000, "mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e5m2.f32 " WHOLE)
  MMA(~0u, 0, ~0u, 0, "mma.sync.aligned.m16n8k32.row.col.s32.s8.u8.s32 " WHOLE)
  MMA(~0u, 0, 0xff, 0x7fffff00, "mma.sync.aligned.m16n8k16.row.col.satfinite.s32.u8.u8.s32 " HALF)
  MMA(~0u, 0, ~0u, 0, "mma.sync.aligned.m16n8k64.row.col.s32.u4.s4.s32 " WHOLE)
  MMA(~0u, 0, ~0u, 0, "mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc " WHOLE)
  MMA(0xff, 0, 0xff, 0,
      "{ .reg .f64 a, b, c, d; cvt.rn.f64.u32 a, %4; cvt.rn.f64.u32 b, %5; cvt.rn.f64.u32 c, %0; cvt.rn.f64.u32 d, %1;"
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {c, d}, {a}, {b}, {c, d};"
      "cvt.rzi.u32.f64 %0, c; cvt.rzi.u32.f64 %1, d; }")
  MMA(0, 0, 0, 0, "ldmatrix.sync.aligned.m8n8.x4.shared.b16 " D4 ", [%10];")
  MMA(0, 0, 0, 0, "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%10+16];")
  MMA(~0u, 0, 0, 0, "movmatrix.sync.aligned.m8n8.trans.b16 %0, %4;")

  asm volatile("{ .reg .b32 a<8>, b<8>; .reg .f32 c<8>, u; mov.f32 u, 1.0;"
               "wmma.load.a.sync.aligned.col.m32n8k16.f16 {a0, a1, a2, a3, a4, a5, a6, a7}, [%0], 32;"
               "wmma.load.b.sync.aligned.row.m32n8k16.f16 {b0, b1, b2, b3, b4, b5, b6, b7}, [%0], 16;"
               "wmma.mma.sync.aligned.col.row.m32n8k16.f32.f32 {c0, c1, c2, c3, c4, c5, c6, c7},"
               "  {a0, a1, a2, a3, a4, a5, a6, a7}, {b0, b1, b2, b3, b4, b5, b6, b7}, {u, u, u, u, u, u, u, u};"
               "wmma.store.d.sync.aligned.row.m32n8k16.f32 [%1], {c0, c1, c2, c3, c4, c5, c6, c7}; }"
               ::"l"(tile), "l"(product) : "memory");
  __syncwarp();
  for (int half = 0; half < 2; ++half) out[row++][threadIdx.x] = ((uint4*)product)[32 * half + threadIdx.x];

  MMA(~0u, 0, 0, 0, "stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%10], {%4, %5, %6, %7};")
  __syncwarp();
  out[row][threadIdx.x] = *(uint4*)tile[threadIdx.x];
}

int main() {
  uint4(*d)[32], h[Rows][32];
  cudaMalloc(&d, sizeof h);
  kernel<<<1, 32>>>(d);
  printf("%s\n", cudaGetErrorName(cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost)));
  for (int row = 0; row < Rows; ++row) {
    unsigned hash = 0;
    for (uint4 v : h[row])
      for (unsigned word : {v.x, v.y, v.z, v.w}) hash = (hash ^ hash >> 13) * 0x01000193 + word;
    printf("%2d: %08x  lane 6: %08x %08x %08x %08x\n", row, hash, h[row][6].x, h[row][6].y, h[row][6].z, h[row][6].w);
  }
}
