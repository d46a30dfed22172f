// European option prices, one option per thread.
#include "cuda_host.h"
#include "problems.h"

#define BLOCK 256

// The standard normal distribution, by Abramowitz and Stegun's formula 26.2.17.
__device__ float normal_cdf(float x) {
  float t = 1.0f / (1.0f + 0.2316419f * fabsf(x));
  float series =
      t * (0.31938153f + t * (-0.35656378f + t * (1.7814779f + t * (-1.821256f + t * 1.3302744f))));
  float tail = 0.39894228f * expf(-0.5f * x * x) * series;
  return x > 0.0f ? 1.0f - tail : tail;
}

__global__ void price(const float *spot, const float *strike, const float *years, float *prices,
                      int n, float rate, float volatility) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float s = spot[i], k = strike[i], t = years[i];
  float spread = volatility * sqrtf(t);
  float d1 = (logf(s / k) + (rate + 0.5f * volatility * volatility) * t) / spread;
  float discounted = k * expf(-rate * t);
  float call = s * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
  prices[i] = call;
  prices[n + i] = call - s + discounted;
}

int main() {
  using namespace bench;
  BlackScholes p;
  DeviceArray<float> spot(p.spot), strike(p.strike), years(p.years), prices(2 * p.n);
  double ms = best_ms([&] {
    price<<<ceil_div(p.n, BLOCK), BLOCK>>>(spot.get(), strike.get(), years.get(), prices.get(), p.n,
                                           p.rate, p.volatility);
    synchronize();
  });
  report("black_scholes", ms, prices.download());
}
