// Before sm_13, doubles are computed as floats.

// RUN: %wastecc -arch=sm_12 %s -o %t 2>&1 | FileCheck %s --check-prefix=WARNING --implicit-check-not=warning
// RUN: %t | FileCheck %s --check-prefix=FLOAT
// RUN: %wastecc -arch=sm_13 -Werror all-warnings %s -o %t && %t | FileCheck %s --check-prefix=DOUBLE
// FLOAT:  0.3333333433 1.7320507765 16777216 host 0.3333333333
// DOUBLE: 0.3333333333 1.7320508076 16777217 host 0.3333333333

#include <cstdio>

__host__ __device__ double third(double whole) {
  // WARNING-DAG: double-demotion.cu:[[#@LINE+1]]:{{.*}} warning: double is not supported before sm_13, and is demoted to float in 'third'
  return whole / 3;
}

__global__ void withDoubles(double *out, int odd) {
  out[0] = third(1);
  // WARNING-DAG: double-demotion.cu:[[#@LINE+1]]:{{.*}} warning: {{.*}} in 'withDoubles'
  out[1] = sqrt(3 * out[2]);
  out[2] = odd;
}

__global__ void withFloats(float value) { printf("%f\n", sinpif(value)); }

int main() {
  double values[3] = {0, 0, 1}, *onDevice;
  cudaMalloc(&onDevice, sizeof values);
  cudaMemcpy(onDevice, values, sizeof values, cudaMemcpyHostToDevice);
  withDoubles<<<1, 1>>>(onDevice, (1 << 24) + 1);
  cudaMemcpy(values, onDevice, sizeof values, cudaMemcpyDeviceToHost);
  printf("%.10f %.10f %.0f host %.10f\n", values[0], values[1], values[2], third(1));
}
