// Under -use_fast_math, every division that the program writes is __fdividef and every power is
// __powf. Divisions with a rounding mode, reciprocals and doubles stay as they are.
// flags: -use_fast_math
#include <cmath>
#include <cstdio>

template <class T> __device__ T quotient(T x, T y) { return x / y; }

__global__ void compute(float *out, float huge, float negative, float two) {
  out[0] = quotient(huge, huge);
  out[1] = fdividef(huge, -huge);
  out[2] = __fdiv_rn(huge, huge);
  out[3] = quotient<double>(huge, huge);
  out[4] = huge * huge / huge;
  out[5] = 1e38f / 1.5e38f;
  out[6] = std::pow(negative, two);
  out[7] = pow(negative, 2);
  out[8] = powf(-3.0f, 2.0f);
  out[9] = powf(negative, 0.0f);
  out[10] = powf(two, negative);
  out[11] = 1 / huge;
  out[12] = rhypotf(huge, 0) * huge >= 0;
}

int main() {
  float *out;
  cudaMallocManaged(&out, 13 * sizeof(float));
  compute<<<1, 1>>>(out, 1.5e38f, -3, 2);
  cudaDeviceSynchronize();
  for (int i = 0; i < 13; ++i)
    std::isnan(out[i]) ? printf("%d: nan\n", i) : printf("%d: %.3g\n", i, out[i]);
}
