// Each shape of address gets its own kind of move.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep -c %s
// RUN: %waste-opt --passes=code %t/accesses.device.ll > %t/code.ll
// RUN: FileCheck %s < %t/code.ll

// CHECK-LABEL: define {{.*}}@contiguous.rows32(
// CHECK-NOT: gather
// CHECK: load <32 x float>
// CHECK: masked.store.v32f32
extern "C" __global__ void contiguous(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i];
}

// CHECK-LABEL: define {{.*}}@indirect.rows32(
// CHECK: masked.gather
extern "C" __global__ void indirect(float *out, const float *in, const int *index) {
  out[threadIdx.x] = in[index[threadIdx.x]];
}

// The warp makes one atomic operation of its 32.
// CHECK-LABEL: define {{.*}}@counts.rows32(
// CHECK: vector.reduce.add
// CHECK-NEXT: sext
// CHECK-NEXT: @__wasteDeferUpdate
extern "C" __global__ void counts(int *total) { atomicAdd(total, threadIdx.x); }

// A local array is interleaved by lane, so a common index is one vector.
// CHECK-LABEL: define {{.*}}@local_array.rows32(
// CHECK-NOT: {{gather|scatter}}
// CHECK: ret void
extern "C" __global__ void local_array(int *out, int n) {
  int own[64];
  for (int k = 0; k < n; ++k)
    own[k] = threadIdx.x * k;
  out[threadIdx.x] = own[n / 2];
}
