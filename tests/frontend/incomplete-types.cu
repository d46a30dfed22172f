// A type with no size is an error where the device needs one.
// RUN: not %wastecc -c %s -o %t.o -DPARAMETER 2>&1 | FileCheck %s --check-prefix=PARAMETER --implicit-check-not=signal
// RUN: not %wastecc -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=signal
// RUN: %wastecc -dc %s -o %t.o
struct Hidden;

#ifdef PARAMETER
// PARAMETER: error: variable has incomplete type 'Hidden'
__global__ void take(Hidden value) {}
#endif

// CHECK: error: undefined device variable 'elsewhere'
extern __device__ Hidden elsewhere;
__global__ void point(Hidden **out) { *out = &elsewhere; }
