// The form of the device module.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %wastecc -w -c --keep %s -Xcompiler -fstack-protector-all,-march=x86-64-v2,-ffast-math
// RUN: opt -passes=verify -disable-output device-module.device.ll
// RUN: FileCheck %s < device-module.device.ll --implicit-check-not=hostOnly --implicit-check-not=invoke \
// RUN:   --implicit-check-not=optnone --implicit-check-not=tbaa --implicit-check-not=thread_local \
// RUN:   --implicit-check-not=target-cpu --implicit-check-not=poison --implicit-check-not=ssp
// RUN: %wastecc -w -c --keep %s -fmad=false && not grep -w contract device-module.device.ll
// RUN: %wastecc -w -c --keep %s -G && not grep -w contract device-module.device.ll
// RUN: grep 'DILocalVariable(name: "tile"\|DIGlobalVariable(name: "tile"' device-module.device.ll

// CHECK-DAG: @{{.*}}unused = {{.*}}global i32 5, {{.*}} !waste.symbol
static __device__ int unused = 5;
// CHECK-DAG: @{{.*}}tile = internal global [8 x float] zeroinitializer, {{.*}} !waste.symbol
// CHECK-DAG: @dynamic = external global [0 x float], {{.*}} !waste.symbol
// CHECK-DAG: @threadIdx = external

int hostOnly() { return 1; }

struct Guard {
  __device__ ~Guard() {}
};
struct Large {
  double values[4];
};

// CHECK-LABEL: define internal {{.*}} @_Z5fusedff(
// CHECK: fmul contract float
// CHECK: fadd contract float
// CHECK: fdiv float
__device__ float fused(float a, float b) { return (a * b + a) / b; }

// CHECK-LABEL: define internal {{.*}} @_Z5apartff(
// CHECK: fmul float
// CHECK: fadd float
__device__ float apart(float a, float b) {
#pragma clang fp contract(off)
  return a * b + a;
}

// CHECK-LABEL: define internal void @_Z9constantsPi(
// CHECK: store i32 0,
// CHECK: store i32 -1,
// CHECK: fptosi float 0x4415AF1D80000000 to i32
__device__ void constants(int *out) {
  out[0] = 1u << 32;
  out[1] = -8 >> 40;
  out[2] = static_cast<int>(1e20f);
}

// CHECK-LABEL: define void @_Z6kernelb5LargeS_Pi(ptr %params) {{.*}}!dbg {{.*}} !waste.kernel
// CHECK: load i8
// CHECK: call void @llvm.memcpy{{.*}} i64 32
// CHECK-NOT: memcpy
// CHECK: call void @_Z6kernelb5LargeS_Pi.body({{.*}} !dbg
// CHECK: !{!"kernel", i32 128, i32 0, i32 0, i32 0, i32 0, i32 1, i32 8, i32 32, i32 40, i32 32, i32 72, i32 8, i32 0}
__global__ void __launch_bounds__(128) kernel(bool flag, Large copied, const Large kept, int *out) {
  __shared__ float tile[8];
  extern __shared__ float dynamic[];
  Guard guard;
  tile[threadIdx.x] = fused(dynamic[0], 1) + apart(2, 3);
  constants(out);
}
