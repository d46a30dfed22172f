// `#pragma unroll` is followed where it gains something, and a wide body stays a loop.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep -c %s
// RUN: %waste-opt --passes=prepare %t/unrolling.device.ll | FileCheck %s

// CHECK-LABEL: define {{.*}}in_registers
// CHECK-NOT: {{alloca|phi}}
// CHECK: ret void
__global__ void in_registers(float *data) {
  float row[24];
#pragma unroll
  for (int i = 0; i < 24; ++i)
    row[i] = data[i * 32 + threadIdx.x];
#pragma unroll
  for (int i = 0; i < 24; ++i)
    data[i * 32 + threadIdx.x] = row[23 - i];
}

// CHECK-LABEL: define {{.*}}wide
// CHECK: phi
// CHECK-COUNT-4: load i32
// CHECK-NOT: load
// CHECK: {{^}}}
__global__ void wide(int *data) {
  int sum = 0;
#pragma unroll
  for (int i = 0; i < 1024; ++i) {
#pragma unroll
    for (int j = 0; j < 4; ++j)
      sum += data[i * threadIdx.x + j] ^ i;
  }
  *data = sum;
}

// Unasked, a loop is unrolled if that takes an array to registers, but not if it stays in memory.
// CHECK-LABEL: define {{.*}}unasked
// CHECK-NOT: {{alloca|phi}}
// CHECK: ret void
__global__ void unasked(int *data) {
  int row[48];
  for (int i = 0; i < 48; ++i)
    row[i] = data[i * 32 + threadIdx.x] * 3 + i;
  for (int i = 0; i < 48; ++i)
    data[i * 32 + threadIdx.x] = row[47 - i] ^ row[i] >> 1;
}

// CHECK-LABEL: define {{.*}}looked_up
// CHECK: alloca
// CHECK: phi
// CHECK: ret void
__global__ void looked_up(int *data) {
  int row[48];
  for (int i = 0; i < 48; ++i)
    row[i] = data[i * 32 + threadIdx.x] * 3 + i;
  data[threadIdx.x] = row[*data];
}
