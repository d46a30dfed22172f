// Scalar code checks each access, and calls the runtime to switch threads.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep -c %s
// RUN: %waste-opt --passes=code --rows=0 %t/scalar-code.device.ll | FileCheck %s

// CHECK-LABEL: define {{.*}}.scalar(
// CHECK: call ptr @__wasteResolve
// CHECK-COUNT-2: call i32 @__wasteMeet
// CHECK: call void @__wasteYield
// CHECK: atomicrmw add
__global__ void kernel(int *data) {
  int value = data[threadIdx.x];
  __syncthreads();
  atomicAdd(data, __shfl_sync(~0u, value, 0));
}
