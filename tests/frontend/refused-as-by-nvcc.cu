// RUN: not %wastecc %s -c -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %wastecc %s -c -o %t.o -deviceemu -DEMULATED
// RUN: not %wastecc %s -c -o %t.o -DCLUSTER -arch=sm_80 2>&1 | FileCheck %s --check-prefix=CLUSTER
// RUN: %wastecc %s -c -o %t.o -DCLUSTER -arch=sm_90

#ifdef CLUSTER
// CLUSTER: :[[@LINE+1]]:{{.*}} error: __cluster_dims__ needs -arch=sm_90 or later
__global__ void __cluster_dims__(2, 1, 1) paired() {}
#else
__constant__ int limit, *target;

__global__ void assigns() {
  // CHECK: :[[@LINE+1]]:3: error: device code cannot assign to __constant__ variable 'limit'
  limit = 1;
  // CHECK: :[[@LINE+1]]:5: error: device code cannot assign to __constant__ variable 'limit'
  ++limit;
  *target = limit;
}

// CHECK: :[[@LINE+1]]:{{.*}} error: __grid_constant__ parameter 'x' must be const
__global__ void changeable(__grid_constant__ int x) {}
template <class T> __global__ void fixed(const __grid_constant__ T x) { *target = x; }
template __global__ void fixed<int>(int);

#ifndef EMULATED
__global__ void variableLength(int n) {
  // CHECK: :[[@LINE+1]]:7: error: in device code, the length of array 'a' must be a constant
  int a[n];
}
#endif
#endif
