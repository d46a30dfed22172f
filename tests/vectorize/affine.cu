// Each question about an address sees through the same arithmetic, here a subtraction and a cast.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep -c %s
// RUN: %waste-opt --passes=code %t/affine.device.ll | FileCheck %s

// Later blocks lie 4,096 bytes lower, and a row begins 124 below its first lane.
// CHECK-LABEL: define {{.*}}@backwards.rows32(
// CHECK: [[AHEAD:%.*]] = getelementptr i8, ptr {{.*}}, i64 -4220
// CHECK: @llvm.prefetch.p0(ptr [[AHEAD]]
// CHECK-NOT: scatter
// CHECK: ret void
extern "C" __global__ void backwards(float *out, int n) {
  out[n - int(blockIdx.x * 256 + threadIdx.x)] = 1;
}

// Two reads at a constant distance make one load.
// CHECK-LABEL: define {{.*}}@through_integers.rows32(
// CHECK: load <64 x i32>
// CHECK-NOT: load <64 x i32>
// CHECK: ret void
extern "C" __global__ void through_integers(float *out, unsigned long in) {
  unsigned long pair = in + 8 * (unsigned long)threadIdx.x;
  out[threadIdx.x] = *(float *)pair + *(float *)(pair + 4);
}
