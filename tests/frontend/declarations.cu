// Declarations and statements that CUDA does not allow.
// RUN: not %wastecc -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

struct Counter {
  __device__ Counter() { value = 1; }
  int value;
  // CHECK: :[[@LINE+1]]:19: error: __global__ function 'member' cannot be a non-static member
  __global__ void member();
};
struct Huge {
  char bytes[40000];
};
int compute();

// CHECK: :[[@LINE+1]]:16: error: __global__ function 'returns' must return void
__global__ int returns();
// CHECK: :[[@LINE+1]]:17: error: __global__ function 'heavy' has 40000 bytes of parameters, and the limit is 32764
__global__ void heavy(Huge) {}

__global__ void kernel() {
  // CHECK: :[[@LINE+1]]:18: error: __shared__ variable 'zero' cannot have an initializer
  __shared__ int zero = 0;
  // CHECK: :[[@LINE+1]]:18: error: __device__ variable 'local' must be static or extern inside a function
  __device__ int local;
  // CHECK: :[[@LINE+1]]:3: error: device code does not support exceptions
  throw 1;
}

int main() {
  // CHECK: :[[@LINE+1]]:18: error: __shared__ variable 'tile' cannot be declared in a host function
  __shared__ int tile;
  // CHECK: :[[@LINE+1]]:3: error: a call of __global__ function 'kernel' must be configured with <<<grid, block>>>
  kernel();
  // CHECK: :[[@LINE+1]]:3: error: 'compute' is not a __global__ function, so it cannot be launched
  compute<<<1, 1>>>();
  // CHECK: :[[@LINE+1]]:17: error: a __device__ lambda in host code needs --extended-lambda
  auto lambda = [] __device__ {};
}

// CHECK: :[[@LINE+1]]:17: error: __global__ function 'moved' cannot take an rvalue reference
__global__ void moved(int &&value) {}
// CHECK: :[[@LINE+1]]:23: error: __managed__ variable 'fixed' cannot be const
__managed__ const int fixed = 1;

// CHECK: :[[@LINE+1]]:16: error: dynamic initialization is not supported for __device__ variable 'computed'
__device__ int computed = compute();
// CHECK: :[[@LINE+1]]:22: error: dynamic initialization is not supported for __constant__ variable 'counter'
__constant__ Counter counter;
__device__ void function() {
  // CHECK: :[[@LINE+1]]:22: warning: the constructor of __shared__ variable 'shared' is never run
  __shared__ Counter shared;
}
