// shfl, vote, match, redux and elect with whole and partial masks, named barriers, registers that
// outlast a statement, indexed branches and exit.
#include <cstdio>

constexpr int Rows = 21, Threads = 128;

#define ROW(text)                                                                              \
  asm volatile("{ .reg .pred p, q; .reg .b64 wide; mov.b32 %0, 0; mov.pred q, 0; setp.gt.s32 p, %1, 20;" \
               "mov.b64 wide, {%3, %1};" text "@q add.u32 %0, %0, 1000; }"                     \
               : "=&r"(out[row++][t]) : "r"(x), "r"(mask), "r"(t % 3))

__device__ __forceinline__ unsigned add_first(unsigned x, unsigned y) {
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(x) : "r"(y));
  return x;
}
__device__ __forceinline__ unsigned carry_out() {
  unsigned carry;
  asm volatile("addc.u32 %0, 0, 0;" : "=r"(carry));
  return carry;
}

__global__ void kernel(unsigned (*out)[Threads]) {
  __shared__ int mailbox[32];
  int t = threadIdx.x, x = t * 37 % 11 * 7 - 20, row = 0;
  unsigned mask = ~0u;
  ROW("shfl.sync.up.b32 %0|q, %1, 3, 0x1800, %2;");
  ROW("shfl.sync.down.b32 %0|q, %1, %3, 0x101f, %2;");
  ROW("shfl.sync.bfly.b32 %0|q, %1, 9, 0x181f, %2;");
  ROW("shfl.sync.idx.b32 %0|q, %1, %1, 0x000b, %2;");
  ROW("bar.red.popc.u32 %0, 0, p;");
  ROW("barrier.cta.red.or.aligned.pred q, 2, 128, !p;");
  ROW("mov.u32 %0, %%lanemask_gt;");
  mask = t % 32 % 5 < 2 ? 0xc6318c63 : ~0xc6318c63;
  ROW("vote.sync.ballot.b32 %0, !p, %2;");
  ROW("vote.all.sync.pred q, p, %2;");
  ROW("setp.lt.s32 p, %2, 0; vote.sync.uni.pred q, p, %2;");
  ROW("match.any.sync.b32 %0, %1, %2;");
  ROW("match.any.sync.b64 %0, wide, %2;");
  ROW("match.all.sync.b32 %0|q, %2, %2;");
  ROW("redux.sync.min.s32 %0, %1, %2;");
  ROW("redux.sync.add.u32 %0, %1, %2;");
  ROW("elect.sync %0|q, %2;");
  ROW("targets: .branchtargets zero, one, two; brx.idx %3, targets;"
      "zero: add.u32 %0, %0, 1; one: add.u32 %0, %0, 10; two: add.u32 %0, %0, 100;");

  // Warp 3 feeds warp 1, and the others pass by.
  if (t / 32 == 3) {
    mailbox[t % 32] = x;
    asm volatile("bar.arrive 5, 64;" ::: "memory");
  } else if (t / 32 == 1) {
    asm volatile("bar.sync %0, %1;" ::"r"(5), "n"(64) : "memory");
    out[row][t] = mailbox[31 - t % 32];
  }
  ++row;

  unsigned sum = add_first(x, 10), carry = carry_out();
  out[row++][t] = sum * 2 + carry;
  asm volatile("{ .reg .pred odd; .reg .b32 saved<2>;");
  asm volatile("and.b32 saved1, %0, 1; setp.ne.u32 odd, saved1, 0;" ::"r"(t));
  asm volatile("selp.b32 %0, 5, 6, odd; }" : "=r"(out[row++][t]));
  if (t % 4 == 1) asm volatile("exit;");
  out[row][t] = 1;
}

int main() {
  unsigned(*d)[Threads], h[Rows][Threads];
  cudaMalloc(&d, sizeof h);
  cudaMemset(d, 0, sizeof h);
  kernel<<<1, Threads>>>(d);
  printf("%s\n", cudaGetErrorName(cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost)));
  for (int row = 0; row < Rows; ++row) {
    unsigned hash = 0;
    for (unsigned result : h[row]) hash = hash * 31 + result;
    printf("%2d: %08x", row, hash);
    for (int t : {0, 1, 2, 7, 12, 31, 37, 62}) printf(" %8x", h[row][t]);
    printf("\n");
  }
}
