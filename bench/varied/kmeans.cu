// The nearest centre of each point. A thread reads its own row, whose length is an argument.
#include "cuda_host.h"
#include "problems.h"

__global__ void assign(const float *points, const float *means, int *nearest, int features,
                       int centres) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, best = 0;
  float least = INFINITY;
  for (int centre = 0; centre < centres; ++centre) {
    float distance = 0;
    for (int k = 0; k < features; ++k) {
      float step = points[i * features + k] - means[centre * features + k];
      distance += step * step;
    }
    if (distance < least)
      least = distance, best = centre;
  }
  nearest[i] = best;
}

int main() {
  using namespace bench;
  Clusters p;
  DeviceArray<float> points(p.points), means(p.means);
  DeviceArray<int> nearest(p.n);
  double ms = best_ms([&] {
    assign<<<p.n / 256, 256>>>(points.get(), means.get(), nearest.get(), p.features, p.centres);
    synchronize();
  });
  report("kmeans", ms, nearest.download());
}
