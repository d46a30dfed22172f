// RUN: %wastecc --extended-lambda -cuda %s -o %t.ii
// RUN: FileCheck %s < %t.ii
// RUN: clang++ -fsyntax-only -w %t.ii

// CHECK: __attribute__((annotate("waste.constant"))) float weights[4];
__constant__ float weights[4];

// CHECK: __attribute__((annotate("waste.device"))) __attribute__((noinline)) int keyword();
__device__ __noinline__ int keyword();
// CHECK: __attribute__((__noinline__)) int attribute();
__attribute__((__noinline__)) int attribute();

// CHECK: void parameter( float *tile);
__device__ void parameter(__shared__ float *tile);

// CHECK: __attribute__((annotate("waste.global"))) void kernel()
__global__ void kernel() {
  // CHECK: static thread_local __attribute__((annotate("waste.shared"))) int plain;
  __shared__ int plain;
  // CHECK: {{^ *}}static volatile thread_local {{.*}} int already;
  static volatile __shared__ int already;
  // CHECK: extern __thread {{.*}} int dynamic[];
  extern __shared__ int dynamic[];
  // CHECK: alignas(16) static thread_local {{.*}} int aligned[4];
  __shared__ alignas(16) int aligned[4];
}

void host() {
  // CHECK: = [] {{\[\[}}clang::annotate("waste.host")]] {{\[\[}}clang::annotate("waste.device")]] {};
  auto both = [] __host__ __device__ {};
}
