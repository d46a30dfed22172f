#include <cmath>

#include "problems.h"

static float normal_cdf(float x) {
  float t = 1.0f / (1.0f + 0.2316419f * std::fabs(x));
  float series =
      t * (0.31938153f + t * (-0.35656378f + t * (1.7814779f + t * (-1.821256f + t * 1.3302744f))));
  float tail = 0.39894228f * std::exp(-0.5f * x * x) * series;
  return x > 0.0f ? 1.0f - tail : tail;
}

static void price(const float *spot, const float *strike, const float *years, float *prices, int n,
                  float rate, float volatility) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i) {
    float s = spot[i], k = strike[i], t = years[i];
    float spread = volatility * std::sqrt(t);
    float d1 = (std::log(s / k) + (rate + 0.5f * volatility * volatility) * t) / spread;
    float discounted = k * std::exp(-rate * t);
    float call = s * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
    prices[i] = call;
    prices[n + i] = call - s + discounted;
  }
}

int main() {
  using namespace bench;
  BlackScholes p;
  Array<float> prices(2 * p.n);
  double ms = best_ms([&] {
    price(p.spot.data(), p.strike.data(), p.years.data(), prices.data(), p.n, p.rate, p.volatility);
  });
  report("black_scholes", ms, prices);
}
