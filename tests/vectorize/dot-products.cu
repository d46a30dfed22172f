// Products of fields that lie 16 bits apart are made in pairs, however the fields were written.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep %s -o run && ./run > out
// RUN: FileCheck %s < out && %waste --engine=scalar ./run | diff out -
// RUN: %waste --cpu=x86-64-v3 ./run | diff out - && %waste --cpu=x86-64 ./run | diff out -
// RUN: %waste-opt --passes=code dot-products.device.ll | FileCheck %s --check-prefix=CODE
#include <cstdio>
#include <initializer_list>

constexpr int Count = 256;
__managed__ int words[Count + 1], sums[Count];

#define KERNEL(name, ...)                                                                          \
  __global__ void name() {                                                                         \
    const int x = words[threadIdx.x], y = words[threadIdx.x + 1];                                  \
    const unsigned ux = x, uy = y;                                                                 \
    sums[threadIdx.x] = __VA_ARGS__;                                                               \
  }

__device__ int mixedSigns(unsigned x, int y) {
  int sum;
  asm("dp4a.u32.s32 %0, %1, %2, 7;" : "=r"(sum) : "r"(x), "r"(y));
  return sum;
}

// CODE-LABEL: define {{.*}}bytes{{.*}}.rows32(
// CODE-NOT:   mul {{.*}}<32 x i32>
// CODE:       pmaddw
KERNEL(bytes, __dp4a(x, y, int(__dp4a(ux, uy, 5u))) + mixedSigns(ux, y))
// CODE-LABEL: define {{.*}}nibbles{{.*}}.rows32(
// CODE:       pmaddw
KERNEL(nibbles, __dp4a(x >> 4 & 0x0f0f0f0f, y, __dp4a(x & 0x03030303, y >> 8, 0)))
KERNEL(shorts, unsigned(short(x) * short(y)) + (x >> 16) * (y >> 16))
// These must not be paired: the halves have no sign, or the fields do not match.
KERNEL(wide, (ux & 0xffff) * (uy & 0xffff) + (ux >> 16) * (uy >> 16))
KERNEL(unlike, (signed char)x * (y & 255) + (x >> 16 & 255) * (y >> 16 & 255) + (x & 127) * (y >> 24))
KERNEL(twice, (x & 255) * (y & 255) + (y & 255) * (x & 255) + (x >> 16 & 255) * (y >> 16 & 255))

int main() {
  for (int i = 0; i <= Count; ++i)
    words[i] = i < 2 ? 0x80808080 : i < 4 ? 0x80008000 : i * 2654435761u;
  // 4 * 128 * 128 twice, less once, and 5 + 7.
  // CHECK: 65548,
  for (void (*kernel)() : {bytes, nibbles, shorts, wide, unlike, twice}) {
    kernel<<<1, Count>>>();
    cudaDeviceSynchronize();
    unsigned digest = 0;
    for (int each : sums)
      digest = digest * 31 + each;
    printf("%d, %u\n", sums[0], digest);
  }
}
