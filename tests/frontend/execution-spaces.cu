// Calls and variables that cross from one side to the other.
// RUN: not %wastecc --extended-lambda -c %s -o %t.o 2> %t.err
// RUN: FileCheck %s --implicit-check-not=error: --implicit-check-not=warning: < %t.err
#include <algorithm>

int onHost();
int hostVariable;
__device__ int deviceVariable;
__device__ int onDevice() { return 1; }
struct HostResource {
  ~HostResource();
};

// CHECK-DAG: :[[@LINE+1]]:37: error: calling __host__ function 'onHost' from __device__ function 'neverCalled' is not allowed
__device__ int neverCalled(){return onHost();}

// CHECK-DAG: :[[@LINE+1]]:49: warning: calling __host__ function 'onHost' from __host__ __device__ function 'reached' is not allowed
__host__ __device__ inline int reached(){return onHost();}

template <class T> __host__ __device__ T hostUseOnly() { return onHost(); }

#pragma nv_exec_check_disable
template <class T> __host__ __device__ T unchecked(bool host) {
  return host ? onHost() : onDevice();
}

template <class F> __global__ void apply(F f) {
  // CHECK-DAG: :[[@LINE+1]]:3: error: calling a __host__ lambda from __global__ function
  f();
}

__global__ void kernel(int *out) {
  // CHECK-DAG: :[[@LINE+1]]:12: error: calling __host__ function 'onHost' from __global__ function 'kernel' is not allowed
  out[0] = onHost();
  // CHECK-DAG: :[[@LINE+1]]:12: error: host variable 'hostVariable' cannot be used in device code
  out[1] = hostVariable;
  // CHECK-DAG: :[[@LINE+2]]:12: error: calling constexpr __host__ function 'std::max<int>'
  // CHECK-DAG: note: --expt-relaxed-constexpr allows this call
  out[2] = std::max(out[0], 1);
  // CHECK-DAG: :[[@LINE+1]]:12: note: 'reached' is called here
  out[3] = reached() + unchecked<int>(false);
  // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: calling __host__ function 'HostResource::~HostResource'
  { HostResource resource; }
  // CHECK-DAG: :[[@LINE+1]]:{{[0-9]+}}: error: launching a kernel from device code needs -rdc=true
  kernel<<<1, 1>>>(out);
}

// CHECK-DAG: :[[@LINE+1]]:42: error: calling __device__ function 'onDevice' from __host__ __device__ function 'both' is not allowed
__host__ __device__ int both()  { return onDevice(); }

int main() {
  // CHECK-DAG: :[[@LINE+1]]:3: error: calling __device__ function 'onDevice' from __host__ function 'main' is not allowed
  onDevice();
  // CHECK-DAG: :[[@LINE+1]]:18: warning: device variable 'deviceVariable' cannot be directly written in a host function
  deviceVariable = hostUseOnly<int>() + unchecked<int>(true);
  auto lambda = [] __device__ {};
  // CHECK-DAG: :[[@LINE+1]]:3: error: calling a __device__ lambda from __host__ function 'main'
  lambda();
  apply<<<1, 1>>>([] {});
}
