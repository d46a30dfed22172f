// The registers that give the size of a block's shared memory, and the number of its launch.
#include "../hopper/parts/common.h"

template <int bytes> __global__ void ask(unsigned* out) {
  if constexpr (bytes != 0) {
    __shared__ volatile char tile[bytes];
    tile[bytes - 1] = 1;
  }
  asm volatile("mov.u32 %0, %%total_smem_size;" : "=r"(out[0]));
  asm volatile("mov.u32 %0, %%aggr_smem_size;" : "=r"(out[1]));
}

__global__ void identify(unsigned long long* out) { asm volatile("mov.u64 %0, %%gridid;" : "=l"(out[blockIdx.x])); }

int main() {
  unsigned* out = upload(std::vector<unsigned>(2));
  for (int dynamic : {0, 1, 200, 4000}) {
    printf("%4d dynamic bytes:", dynamic);
    for (auto kernel : {ask<0>, ask<4>, ask<1000>}) {
      kernel<<<1, 1, dynamic>>>(out);
      for (unsigned answer : download(out, 2)) printf(" %u", answer);
    }
    printf("\n");
  }
  unsigned long long* ids = upload(std::vector<unsigned long long>(4));
  identify<<<2, 1>>>(ids);
  identify<<<2, 1>>>(ids + 2);
  const std::vector<unsigned long long> got = download(ids, 4);
  printf("a grid has one number: %d; the next has another: %d\n", got[0] == got[1] && got[2] == got[3], got[0] != got[2]);
}
