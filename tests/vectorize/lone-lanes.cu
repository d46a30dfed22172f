// What follows from a warp's number is computed once for it, however the optimizer has written it.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep -c %s
// RUN: %waste-opt --passes=code lone-lanes.device.ll | FileCheck %s \
// RUN:   --implicit-check-not='{{masked.gather|masked.scatter|vpermi2var|<8 x i32>}}'

// CHECK: define {{.*}}partials{{.*}}.rows32(
__global__ void partials(int *data) {
  __shared__ int totals[32];
  // nvcc leaves out the mask, since the lane is known.
  if (threadIdx.x % 32 == 0)
    *(int *)((char *)totals + (threadIdx.x >> 3)) = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = *(int *)((char *)totals + (threadIdx.x >> 3 & 124));
}
