// The program of docs/tutorial.md. Its kernel gives the right answer, and has a bug, and is slow.
#include <cstdio>
#include <numeric>
#include <nvtx3/nvToolsExt.h>
#include <vector>

__global__ void transpose(const float *in, float *out, int n) {
  __shared__ float tile[32][32];
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 32 + threadIdx.y;
  if (x < n && y <= n)
    tile[threadIdx.y][threadIdx.x] = in[y * n + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x;
  y = blockIdx.x * 32 + threadIdx.y;
  if (x < n && y < n)
    out[y * n + x] = tile[threadIdx.x][threadIdx.y];
}

int main() {
  const int n = 200, tiles = (n + 31) / 32;
  const size_t bytes = n * n * sizeof(float);
  std::vector<float> matrix(n * n), result(n * n);
  std::iota(matrix.begin(), matrix.end(), 0.0f);

  float *in, *out;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  nvtxRangePush("there and back");
  cudaMemcpy(in, matrix.data(), bytes, cudaMemcpyHostToDevice);
  transpose<<<dim3(tiles, tiles), dim3(32, 32)>>>(in, out, n);
  cudaMemcpy(result.data(), out, bytes, cudaMemcpyDeviceToHost);
  nvtxRangePop();
  cudaFree(in);
  cudaFree(out);

  int wrong = 0;
  for (int i = 0; i < n * n; ++i)
    wrong += result[i] != matrix[i % n * n + i / n];
  std::printf("%d wrong\n", wrong);
}
