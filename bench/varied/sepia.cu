// A colour matrix on pixels of three bytes.
#include "cuda_host.h"
#include "problems.h"

__global__ void sepia(const uchar3 *in, uchar3 *out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  uchar3 c = in[y * width + x];
  out[y * width + x] = make_uchar3(min(255, (101 * c.x + 197 * c.y + 48 * c.z) >> 8),
                                   min(255, (89 * c.x + 176 * c.y + 43 * c.z) >> 8),
                                   (70 * c.x + 137 * c.y + 34 * c.z) >> 8);
}

int main() {
  using namespace bench;
  Photo p;
  DeviceArray<unsigned char> in(p.rgb), out(p.rgb.size());
  dim3 grid(ceil_div(p.width, 32), ceil_div(p.height, 8));
  double ms = best_ms([&] {
    for (int pass = 0; pass < p.passes; ++pass)
      sepia<<<grid, dim3(32, 8)>>>((uchar3 *)in.get(), (uchar3 *)out.get(), p.width, p.height);
    synchronize();
  });
  report("sepia", ms, out.download());
}
