// Launches with well-known patterns of access. With a number, runs only that launch; with none,
// runs all. Each prints its name.
#include <cstdio>
#include <cstdlib>
#include <string>

constexpr int side = 128, tile = 32;

__global__ void naiveTranspose(const float *in, float *out) {
  int x = blockIdx.x * tile + threadIdx.x, y = blockIdx.y * tile + threadIdx.y;
  out[x * side + y] = in[y * side + x];
}

template <int padding> __global__ void tiledTranspose(const float *in, float *out) {
  __shared__ float part[tile][tile + padding];
  int x = blockIdx.x * tile, y = blockIdx.y * tile;
  part[threadIdx.y][threadIdx.x] = in[(y + threadIdx.y) * side + x + threadIdx.x];
  __syncthreads();
  out[(x + threadIdx.y) * side + y + threadIdx.x] = part[threadIdx.x][threadIdx.y];
}

__global__ void stridedCopy(const float *in, float *out, int stride, int offset) {
  int i = (blockIdx.x * blockDim.x + threadIdx.x) * stride + offset;
  out[i] = in[i];
}

template <bool divergent> __global__ void reduce(const float *in, float *out) {
  extern __shared__ float sums[];
  unsigned t = threadIdx.x;
  sums[t] = in[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    unsigned i = divergent ? t : 2 * step * t;
    if (divergent ? t % (2 * step) == 0 : i < blockDim.x)
      sums[i] += sums[i + step];
    __syncthreads();
  }
  if (t == 0)
    out[blockIdx.x] = sums[0];
}

// One warp moves the elements that a table names; -1 leaves a lane out.
template <class T> __global__ void throughShared(const int *table, const T *in, T *out) {
  __shared__ T buffer[1024];
  int i = table[threadIdx.x];
  if (i >= 0)
    buffer[i] = in[i];
  __syncthreads();
  if (i >= 0)
    out[i] = buffer[i];
}

const struct {
  const char *name;
  int (*element)(int lane);
} shapes[] = {
    {"row", [](int lane) { return lane; }},
    {"stride-2", [](int lane) { return 2 * lane; }},
    {"stride-3", [](int lane) { return 3 * lane; }},
    {"stride-32", [](int lane) { return 32 * lane; }},
    {"one-element", [](int) { return 5; }},
    {"pairs-stride-2", [](int lane) { return lane / 2 * 2; }},
    {"first-8", [](int lane) { return lane < 8 ? lane : -1; }},
};

int wanted = -1, launches = 0;
float *in, *out;
int *table;

bool runs(const std::string &name) {
  bool chosen = wanted < 0 || wanted == launches;
  ++launches;
  if (chosen)
    std::puts(name.c_str());
  return chosen;
}

template <class T> void runShapes() {
  for (const auto &shape : shapes) {
    if (!runs(std::to_string(sizeof(T)) + "-byte " + shape.name))
      continue;
    int elements[32];
    for (int lane = 0; lane < 32; ++lane)
      elements[lane] = shape.element(lane);
    cudaMemcpy(table, elements, sizeof elements, cudaMemcpyHostToDevice);
    throughShared<<<1, 32>>>(table, (const T *)in, (T *)out);
  }
}

int main(int argc, char **argv) {
  if (argc > 1)
    wanted = std::atoi(argv[1]);
  cudaMalloc(&in, side * side * sizeof(float));
  cudaMalloc(&out, side * side * sizeof(float));
  cudaMalloc(&table, 32 * sizeof(int));
  cudaMemset(in, 0, side * side * sizeof(float));

  dim3 grid(side / tile, side / tile), block(tile, tile);
  if (runs("naive transpose"))
    naiveTranspose<<<grid, block>>>(in, out);
  if (runs("tiled transpose"))
    tiledTranspose<0><<<grid, block>>>(in, out);
  if (runs("padded transpose"))
    tiledTranspose<1><<<grid, block>>>(in, out);
  for (int stride : {1, 2, 4, 16})
    if (runs("copy with stride " + std::to_string(stride)))
      stridedCopy<<<4, 256>>>(in, out, stride, 0);
  if (runs("copy with offset 1"))
    stridedCopy<<<4, 256>>>(in, out, 1, 1);
  if (runs("divergent reduction"))
    reduce<true><<<16, 256, 256 * sizeof(float)>>>(in, out);
  if (runs("strided reduction"))
    reduce<false><<<16, 256, 256 * sizeof(float)>>>(in, out);
  runShapes<char>();
  runShapes<int>();
  runShapes<int2>();
  runShapes<int4>();
  return cudaDeviceSynchronize();
}
