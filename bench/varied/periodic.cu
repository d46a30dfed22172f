// Diffusion in a periodic cube of doubles, with blocks of 10 x 10 x 4.
#include "cuda_host.h"
#include "problems.h"

__global__ void diffuse(const double *in, double *out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  auto at = [&](int i, int j, int k) { return ((k + n) % n * n + (j + n) % n) * n + (i + n) % n; };
  double around = in[at(x - 1, y, z)] + in[at(x + 1, y, z)] + in[at(x, y - 1, z)] +
                  in[at(x, y + 1, z)] + in[at(x, y, z - 1)] + in[at(x, y, z + 1)];
  out[at(x, y, z)] = 0.25 * in[at(x, y, z)] + 0.125 * around;
}

int main() {
  using namespace bench;
  Cube p;
  DeviceArray<double> even(p.cells), odd(p.cells.size());
  dim3 grid(p.side / 10, p.side / 10, p.side / 4), block(10, 10, 4);
  double ms = best_ms([&] { even.upload(p.cells); },
                      [&] {
                        for (int step = 0; step < p.steps; step += 2) {
                          diffuse<<<grid, block>>>(even.get(), odd.get(), p.side);
                          diffuse<<<grid, block>>>(odd.get(), even.get(), p.side);
                        }
                        synchronize();
                      });
  report("periodic", ms, even.download());
}
