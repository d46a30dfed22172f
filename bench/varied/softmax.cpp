#include "problems.h"

int main() {
  using namespace bench;
  Softmax p;
  Array<float> result(p.x.size());
  double ms = best_ms([&] {
#pragma omp parallel for
    for (int row = 0; row < p.rows; ++row) {
      const float *x = &p.x[row * p.cols];
      float *out = &result[row * p.cols], peak = -INFINITY, sum = 0;
#pragma omp simd reduction(max : peak)
      for (int i = 0; i < p.cols; ++i)
        peak = x[i] > peak ? x[i] : peak;
#pragma omp simd reduction(+ : sum)
      for (int i = 0; i < p.cols; ++i)
        sum += out[i] = std::exp(x[i] - peak);
#pragma omp simd
      for (int i = 0; i < p.cols; ++i)
        out[i] /= sum;
    }
  });
  report("softmax", ms, result);
}
