// Accesses form a run even if the constants between them lie deep within their indices.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep -c %s
// RUN: %waste-opt --passes=code hidden-constants.device.ll | FileCheck %s --implicit-check-not=@llvm.masked.gather

// CHECK: define {{.*}}blocked{{.*}}.rows32(
__global__ void blocked(const int *in, int *out, int first) {
  int sum = 0;
#pragma unroll
  for (int item = 0; item < 15; ++item)
    sum = sum * 3 + in[first + item + int(threadIdx.x) * 15];
  out[threadIdx.x] = sum;
}
