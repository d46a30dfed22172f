// The host object has stubs and shadows, and nothing that only a device could define.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %wastecc -c --keep %s && opt -passes=verify -disable-output host-module.host.ll
// RUN: FileCheck %s < host-module.host.ll --implicit-check-not=contract
// RUN: llvm-nm -C host-module.o | FileCheck %s --check-prefix=SYMBOLS \
// RUN:   --implicit-check-not=__waste_barrier --implicit-check-not=threadIdx
// RUN: llvm-readelf -S host-module.o | grep debug_line

// A file without device code registers nothing.
// RUN: echo 'int main() {}' > plain.cu && %wastecc -c plain.cu && llvm-nm plain.o | not grep __waste

// CHECK: @scale = internal global float
// CHECK: @llvm.global_ctors = {{.*}} i32 100, ptr @__waste_register
__constant__ float scale;

__device__ void wait() { __syncthreads(); }

// CHECK-LABEL: define void @_Z6kernelPf(
// CHECK: call i32 @__cudaPopCallConfiguration(
// CHECK: call i32 @cudaLaunchKernel(ptr @_Z6kernelPf,
__global__ void kernel(float *out) {
  wait();
  out[threadIdx.x] = scale;
}

float unfused(float a, float b) { return a * b + a; }

// CHECK-LABEL: define internal void @__waste_register(
// CHECK: call void @__wasteRegisterImage(
// CHECK: call void @__wasteBindKernel({{.*}} @_Z6kernelPf)
// CHECK: call void @__wasteBindVariable({{.*}} @scale)

// SYMBOLS-DAG: T kernel(float*)
// SYMBOLS-DAG: b scale
