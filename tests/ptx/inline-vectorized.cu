// Inline PTX costs a kernel neither its vectorization nor the names in its reports.
// RUN: %wastecc -arch=sm_80 --remarks %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: not %t 2>&1 | FileCheck %s

// REMARK: kernel 'rotate' runs on vectorized warps
__global__ void rotate(unsigned *data) {
  __shared__ unsigned tile[32];
  unsigned lane, next, address = __cvta_generic_to_shared(tile);
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4; cp.async.wait_all; bar.sync 0;"
               ::"r"(address + 4 * lane), "l"(data + lane) : "memory");
  // CHECK: inline-vectorized.cu:[[@LINE+1]]:3: error: 4-byte read 2016 bytes past the end of shared 'tile'
  asm volatile("{ .reg .pred last; setp.eq.u32 last, %2, 31; mov.u32 %0, 0; @last ld.shared.u32 %0, [%1+2020]; }"
               : "=r"(next) : "r"(address + 4 * lane), "r"(lane));
  data[lane] = next;
}

int main() {
  unsigned *data;
  cudaMalloc(&data, 32 * sizeof *data);
  rotate<<<1, 32>>>(data);
  cudaDeviceSynchronize();
}
