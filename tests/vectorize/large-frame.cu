// The loop that probes a large frame uses a register, so it must come before all other code.
// RUN: %wastecc -c %s -o %t.o && objdump -d --no-show-raw-insn %t.o | FileCheck %s
// CHECK: <sometimes.rows32>:
// CHECK-NEXT: push
extern "C" __global__ void sometimes(int *out, int count) {
  if (count < 0)
    return;
  int own[1000];
  for (int k = 0; k < count; ++k)
    own[k] = threadIdx.x * k;
  __syncthreads();
  out[threadIdx.x] = own[count / 2];
}
