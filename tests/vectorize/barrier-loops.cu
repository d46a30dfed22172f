// Barriers become loops over warps, with a frame for each; or else switches between fibers.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep -c %s
// RUN: %waste-opt --passes=code %t/barrier-loops.device.ll | FileCheck %s --implicit-check-not=jmpq
// RUN: %waste-opt --passes=code --fibers %t/barrier-loops.device.ll | grep -c jmpq | grep -x 1

// The frame has room for `kept`, which is 128 bytes, but not for `dead` as well.
// CHECK: alloca [192 x i8], i64 %
__global__ void kernel(int *data) {
  int dead = data[threadIdx.x], kept = data[dead];
  __syncthreads();
  data[threadIdx.x] = kept;
}
