// Inline PTX parses, and x86 assembly is left as it is.
// RUN: %wastecc -cuda %s -o - | FileCheck %s
// RUN: %wastecc -c %s -o %t.o

__device__ float ptx(float x, long long *address, unsigned short half) {
  unsigned lane;
  // CHECK: asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  // CHECK: "{ .reg .pred p; ld.f32 %0|p, [%1]; }" : "+r#f"(x) : "l"(address), "r#h"(half) : "memory"
  asm volatile("{ .reg .pred p; ld.f32 %0|p, [%1]; }" : "+f"(x) : "l"(address), "h"(half) : "memory");
  // CHECK: :: "r"(lane) ,"l"(address)
  asm volatile("st.u32 [%1], %0;" :: "r"(lane) "l"(address));
  return x;
}

unsigned x86() {
  unsigned low, high;
  // CHECK: asm volatile("rdtsc" : "=a"(low), "=d"(high));
  asm volatile("rdtsc" : "=a"(low), "=d"(high));
  return low;
}
