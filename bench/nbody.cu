// All-pairs gravity, the bodies passing through shared memory; n is a multiple of BLOCK.
#include "cuda_host.h"
#include "problems.h"

#define BLOCK 256

__global__ void accelerate(const float4 *bodies, float4 *out, int n, float softening) {
  __shared__ float4 tile[BLOCK];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 self = bodies[i];
  float ax = 0.0f, ay = 0.0f, az = 0.0f;
  for (int base = 0; base < n; base += BLOCK) {
    tile[threadIdx.x] = bodies[base + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < BLOCK; ++j) {
      float4 other = tile[j];
      float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
      float pull = other.w * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    __syncthreads();
  }
  out[i] = make_float4(ax, ay, az, 0.0f);
}

int main() {
  using namespace bench;
  Nbody p;
  DeviceArray<float> bodies(p.bodies), out(4 * p.n);
  double ms = best_ms([&] {
    accelerate<<<p.n / BLOCK, BLOCK>>>((float4 *)bodies.get(), (float4 *)out.get(), p.n,
                                       p.softening);
    synchronize();
  });
  report("nbody", ms, out.download());
}
