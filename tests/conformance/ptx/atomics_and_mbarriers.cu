// atom and red in each operation, type, order and scope; 128-bit accesses; mbarriers that count
// arrivals and the bytes of bulk copies.
#include <cstdio>

constexpr int Cells = 14;

#define ROW(text)                                                                                   \
  asm volatile("{ .reg .b16 h; .reg .b32 r, s; .reg .b64 l, m; .reg .b128 o, n;" text "}"           \
               ::"l"(cell++), "r"(t), "l"(t * 0x0123456789abcdefull) : "memory")

__global__ void atomics(ulonglong2* cell) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  ROW("atom.add.relaxed.gpu.u32 r, [%0], %1; red.release.sys.global.add.u64 [%0+8], %2;");
  ROW("atom.inc.u32 r, [%0], 100; red.dec.u32 [%0+4], 77;");
  ROW("atom.acq_rel.gpu.min.s64 l, [%0], %2; atom.acquire.sys.max.u64 l, [%0+8], %2;");
  ROW("red.xor.b64 [%0], %2; atom.or.b32 r, [%0+8], %1; not.b32 r, %1; red.max.s32 [%0+12], r;");
  ROW("red.add.f32 [%0], 0.25; atom.add.f64 l, [%0+8], 0d3FF8000000000000;");
  ROW("mov.b16 h, 0x3c00; red.add.noftz.f16 [%0+2], h; mov.b32 r, 0x3c004000; atom.add.noftz.f16x2 s, [%0+4], r;");
  ROW("mov.b16 h, 0x3f80; atom.add.noftz.bf16 h, [%0], h;");
  ROW("mov.f32 r, 1.0; mov.f32 s, -2.0; red.global.add.v4.f32 [%0], {r, s, s, r};");
  ROW("cvt.rn.f16.s32 h, %1; red.global.max.noftz.v2.f16 [%0], {h, h};");
  ROW("atom.cas.b16 h, [%0+6], 0, 0x1234; atom.exch.b64 l, [%0+8], 42;");
  ROW("mov.b64 l, 0; mov.b64 m, 7; mov.b128 o, {l, l}; mov.b128 n, {m, m}; atom.cas.b128 o, [%0], o, n;");
  ROW("mov.b64 l, 3; mov.b64 m, 4; mov.b128 n, {l, m}; atom.exch.b128 o, [%0], n;");
  ROW("mov.b64 l, 5; mov.b64 m, 6; st.relaxed.gpu.v2.u64 [%0], {l, m}; fence.sc.gpu;"
      "ld.acquire.gpu.b128 o, [%0]; membar.cta; st.release.gpu.b128 [%0], o;");
  ROW("createpolicy.fractional.L2::evict_last.b64 l, 0.5; prefetch.global.L2 [%0]; mov.b32 r, -2;"
      "st.global.L2::cache_hint.u8 [%0], r, l; ld.volatile.global.s8 m, [%0]; st.wt.b64 [%0+8], m;");
}

__device__ bool wait(unsigned barrier, unsigned parity) {
  unsigned done = 0;
  for (int tries = 0; tries < 1000000 && !done; ++tries)
    asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared::cta.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
                 : "=r"(done) : "r"(barrier), "r"(parity) : "memory");
  return done;
}

__global__ void barriers(const int* in, int* out) {
  __shared__ __align__(16) int stage[64];
  __shared__ unsigned long long storage;
  unsigned barrier = __cvta_generic_to_shared(&storage), buffer = __cvta_generic_to_shared(stage);
  int t = threadIdx.x, sum = 0;
  if (t == 0) asm volatile("mbarrier.init.shared.b64 [%0], 64; fence.proxy.async;" ::"r"(barrier) : "memory");
  __syncthreads();
  for (int round = 0; round < 3; ++round) {
    if (t == 5)
      asm volatile("mbarrier.arrive.expect_tx.release.cta.shared::cta.b64 _, [%0], 256;"
                   "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], 256, [%0];"
                   ::"r"(barrier), "r"(buffer), "l"(in + 64 * round) : "memory");
    else
      asm volatile("{ .reg .b64 token; mbarrier.arrive.b64 token, [%0]; }" ::"l"(&storage) : "memory");
    sum += wait(barrier, round & 1) ? stage[63 - t] : -1000000;
    __syncthreads();
  }

  asm volatile("{ .reg .pred skip; setp.eq.u32 skip, %3, 0; cp.async.ca.shared.global [%1], [%2], 4, skip;"
               "cp.async.mbarrier.arrive.noinc.shared.b64 [%0]; }"
               ::"r"(barrier), "r"(buffer + 4 * t), "l"(in + t), "r"(t % 3) : "memory");
  out[t] = wait(barrier, 1) ? sum + 1000 * stage[t ^ 32] : -1;
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  if (t != 0) return;
  asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.s32 [%0], [%1], 32;"
               "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(out + 64), "r"(buffer) : "memory");
  asm volatile("{ .reg .b64 token; .reg .pred p; mbarrier.arrive_drop.noComplete.shared.b64 token, [%3], 60;"
               "mbarrier.pending_count.b64 %0, token; mbarrier.test_wait.shared.b64 p, [%3], token; selp.b32 %1, 1, 0, p;"
               "mbarrier.arrive.shared.b64 token, [%3], 4; mbarrier.arrive.noComplete.shared.b64 token, [%3], 1;"
               "mbarrier.pending_count.b64 %2, token; mbarrier.inval.shared.b64 [%3]; }"
               : "=&r"(out[72]), "=&r"(out[73]), "=&r"(out[74]) : "r"(barrier) : "memory");
}

int main() {
  ulonglong2* cells;
  int *in, *out;
  cudaMallocManaged(&cells, Cells * sizeof *cells);
  cudaMallocManaged(&in, 192 * sizeof *in);
  cudaMallocManaged(&out, 80 * sizeof *out);
  for (int i = 0; i < Cells; ++i) cells[i] = {0, 0};
  for (int i = 0; i < 192; ++i) in[i] = i + 1, out[i % 80] = 7;
  atomics<<<3, 50>>>(cells);
  barriers<<<1, 64>>>(in, out);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  for (int i = 0; i < Cells; ++i) printf("%2d: %016llx %016llx\n", i, cells[i].x, cells[i].y);
  for (int i = 0; i < 75; ++i) printf("%6d%s", out[i], i % 15 == 14 ? "\n" : "");
}
