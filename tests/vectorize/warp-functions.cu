// Shuffles and votes are vector operations, and math goes to SLEEF's vector forms.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc --keep -c %s
// RUN: %waste-opt --passes=code %t/warp-functions.device.ll | FileCheck %s --check-prefixes=CHECK,AVX512
// RUN: %waste-opt --passes=code --cpu=x86-64-v3 %t/warp-functions.device.ll | FileCheck %s --check-prefixes=CHECK,AVX2

// CHECK-LABEL: define {{.*}}.rows32(
// AVX512-COUNT-2: call <16 x float> @Sleef_sinf16_u10avx512f
// AVX2-COUNT-4: call <8 x float> @Sleef_sinf8_u10avx2
// CHECK: shufflevector {{.*}} <i32 1, i32 0, i32 3, i32 2,
// CHECK: bitcast <32 x i1> {{.*}} to i32
// CHECK-NOT: @__waste{{Shuffle|Ballot}}
__global__ void kernel(unsigned *out) {
  float partner = __shfl_xor_sync(~0u, sinf(threadIdx.x), 1);
  *out = __ballot_sync(~0u, partner > 0);
}
