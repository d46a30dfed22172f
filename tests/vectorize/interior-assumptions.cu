// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep -c %s
// RUN: %waste-opt --passes=prepare,interior %t/interior-assumptions.device.ll | FileCheck %s

// The guard and the clamp move into a test for the whole block.
// CHECK-LABEL: function guarded
// CHECK-NOT: {{icmp|smin|br }}
// CHECK: store float
// CHECK: define {{.*}}@guarded.choose32(
// CHECK: icmp slt i64
// CHECK: @__wasteOpenWindow
extern "C" __global__ void guarded(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[min(i + 1, n - 1)];
}

// This guard divides every block, so there is nothing to gain.
// CHECK-LABEL: function divided
// CHECK: icmp {{.*}}ult i32
// CHECK-NOT: choose32
extern "C" __global__ void divided(float *out) {
  if (threadIdx.x < 10)
    out[threadIdx.x] = 1;
}
