// An access fetches what the same warp of a later block will want.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep -c %s
// RUN: %waste-opt --passes=code %t/prefetches.device.ll | FileCheck %s

// Four blocks of 256 floats ahead.
// CHECK-LABEL: define {{.*}}@by_block.rows32(
// CHECK: [[AHEAD:%.*]] = getelementptr i8, ptr {{.*}}, i64 4096
// CHECK: @llvm.prefetch.p0(ptr [[AHEAD]]
extern "C" __global__ void by_block(float *out) { out[blockIdx.x * 256 + threadIdx.x] = 1; }

// CHECK-LABEL: define {{.*}}@in_place.rows32(
// CHECK-NOT: call void @llvm.prefetch
// CHECK: ret void
extern "C" __global__ void in_place(float *out) { out[threadIdx.x] = 1; }
