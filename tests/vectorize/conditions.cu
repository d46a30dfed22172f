// Only a warp that straddles the bound compares its lanes.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep -c %s
// RUN: %waste-opt --passes=code %t/conditions.device.ll | FileCheck %s

// CHECK: [[LAST:%.*]] = add {{.*}}i32 {{.*}}, 31
// CHECK: icmp slt i32 [[LAST]]
// CHECK: icmp {{.*}} <32 x i32>
__global__ void guarded(int *out, int first, int n) {
  int i = first + threadIdx.x;
  if (i < n)
    out[i] = 0;
}
