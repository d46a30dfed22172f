// Runs each row of ROWS on every triple of a case's inputs, and prints a hash of its results.
//
// A row reads a, b and c (32 bits), ah, bh and ch (16), al, bl and cl (64) and the predicate p. It
// writes d, dh, dl or q. In a REAL row all NaNs count as one. A file named on the command line gets
// the raw results.
#include <cstdio>

struct Input {
  unsigned short half;
  unsigned word;
  unsigned long long wide;
};

template <bool OneNaN> __device__ unsigned long long join(unsigned short dh, unsigned d, unsigned long long dl) {
  if (OneNaN && (d & 0x7fffffff) > 0x7f800000) d = 0x7fffffff;
  if (OneNaN && (dl << 1) > 0xffe0000000000000) dl = ~0ull;
  return dl ^ d ^ (unsigned long long)dh << 32;
}

#define RUN(one_nan, text)                                                                          \
  {                                                                                                 \
    unsigned short dh;                                                                              \
    unsigned d;                                                                                     \
    unsigned long long dl;                                                                          \
    asm volatile("{ .reg .b16 ah, bh, ch, dh; .reg .b32 a, b, c, d; .reg .b64 al, bl, cl, dl; .reg .pred p, q;" \
        "mov.b16 ah, %3; mov.b16 bh, %4; mov.b16 ch, %5; mov.b32 a, %6; mov.b32 b, %7; mov.b32 c, %8;" \
        "mov.b64 al, %9; mov.b64 bl, %10; mov.b64 cl, %11; setp.lt.s32 p, c, 0;"                    \
        "mov.b16 dh, 0; mov.b32 d, 0; mov.b64 dl, 0; mov.pred q, 0;" text                           \
        "@q xor.b16 dh, dh, 1; mov.b16 %0, dh; mov.b32 %1, d; mov.b64 %2, dl; }"                    \
        : "=h"(dh), "=r"(d), "=l"(dl)                                                               \
        : "h"(a.half), "h"(b.half), "h"(c.half), "r"(a.word), "r"(b.word), "r"(c.word),             \
          "l"(a.wide), "l"(b.wide), "l"(c.wide));                                                   \
    *out = join<one_nan>(dh, d, dl);                                                                \
    out += count * count * count;                                                                   \
  }
#define RUN_BITS(text) RUN(false, text)
#define RUN_REAL(text) RUN(true, text)
#define TEXT(text) text,

__global__ void run_rows(const Input* inputs, unsigned long long* out) {
  int count = blockDim.x;
  Input a = inputs[threadIdx.x], b = inputs[blockIdx.x], c = inputs[blockIdx.y];
  out += (blockIdx.y * count + blockIdx.x) * count + threadIdx.x;
  ROWS(RUN_BITS, RUN_REAL)
}

template <int Count> int run_table(const Input (&inputs)[Count], const char* raw_file) {
  static const char* const texts[] = {ROWS(TEXT, TEXT)};
  static unsigned long long results[sizeof texts / sizeof *texts][Count * Count * Count];
  Input* in;
  unsigned long long* out;
  cudaMalloc(&in, sizeof inputs);
  cudaMalloc(&out, sizeof results);
  cudaMemcpy(in, inputs, sizeof inputs, cudaMemcpyHostToDevice);
  run_rows<<<dim3(Count, Count), Count>>>(in, out);
  cudaError_t status = cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
  for (auto& row : results) {
    unsigned long long hash = 0;
    for (unsigned long long result : row) hash = (hash ^ result ^ hash >> 29) * 0x9e3779b97f4a7c15 + 1;
    printf("%016llx %s\n", hash, texts[&row - results]);
  }
  if (FILE* raw = raw_file ? fopen(raw_file, "wb") : nullptr) {
    fwrite(results, 1, sizeof results, raw);
    fclose(raw);
  }
  return status;
}
