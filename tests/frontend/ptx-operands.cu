// The type of an operand of inline PTX must suit its constraint.
// RUN: %wastecc %s --run -o %t | FileCheck %s --check-prefix=RESULT
// RUN: not %wastecc -c %s -o %t.o -DWRONG 2>&1 | FileCheck %s --implicit-check-not=error:
#include <cstdio>

#ifdef WRONG
template <class T> __host__ __device__ void increment(T &x) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: inline PTX: the constraint 'r' takes a 32-bit integer, and this operand has type 'long'
  asm("add.s32 %0, %0, 1;" : "+r"(x));
}

__global__ void wrong(long *wide, int *narrow, float *real, const char *text) {
  increment(*narrow);
  increment(*wide);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: inline PTX: the constraint 'r' takes a 32-bit integer, and this operand has type 'float'
  asm("mov.b32 %0, 0;" : "=r"(*real));
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: inline PTX: the constraint 'f' takes a float, and this operand has type 'double'
  asm("mov.f32 %0, %1;" : "=f"(*real) : "f"(1.0));
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: inline PTX: the constraint 'l' takes a 64-bit integer or a pointer, and this operand has type 'int'
  asm("mov.u64 %0, %1;" : "=l"(*wide) : "l"(0));
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: inline PTX: the constraint 'C' takes a string that is known at compile time
  asm("add%1.f32 %0, %0, %0;" : "+f"(*real) : "C"(text));
}
#endif

template <bool Upward> struct Rounding {
  static constexpr char mode[] = {'.', 'r', Upward ? 'p' : 'z', 0};
};

template <bool Upward> __device__ float add(float x, float y) {
  asm("add%2.f32 %0, %0, %1;" : "+f"(x) : "f"(y), "C"(Rounding<Upward>::mode));
  return x;
}

__global__ void right(float one) {
  float larger;
  asm("max.NaN.f32 %0, %1, %2;" : "=f"(larger) : "f"(one), "f"(2.0f));
  asm volatile("" : "+f"(larger) : "l"(&one) : "memory");
  // RESULT: 1.00000012 1 2
  printf("%.9g %.9g %g\n", add<true>(one, 1e-9f), add<false>(one, 1e-9f), larger);
}

int main() {
  right<<<1, 1>>>(1);
  return cudaDeviceSynchronize();
}
