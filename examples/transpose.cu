// Transposes a matrix through tiles in shared memory, and checks the result on the host.

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

constexpr int tileSize = 32;

__global__ void transpose(const float *in, float *out, int rows, int columns) {
  // The extra column keeps a GPU's shared-memory banks from conflicting.
  __shared__ float tile[tileSize][tileSize + 1];

  int row = blockIdx.y * tileSize + threadIdx.y;
  int column = blockIdx.x * tileSize + threadIdx.x;
  if (row < rows && column < columns)
    tile[threadIdx.y][threadIdx.x] = in[row * columns + column];

  __syncthreads();

  row = blockIdx.y * tileSize + threadIdx.x;
  column = blockIdx.x * tileSize + threadIdx.y;
  if (row < rows && column < columns)
    out[column * rows + row] = tile[threadIdx.x][threadIdx.y];
}

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
    std::exit(1);
  }
}

int main() {
  const int rows = 1000, columns = 700;
  const size_t bytes = sizeof(float) * rows * columns;
  std::vector<float> matrix(rows * columns), result(rows * columns);
  std::iota(matrix.begin(), matrix.end(), 0.0f);

  float *in, *out;
  check(cudaMalloc(&in, bytes));
  check(cudaMalloc(&out, bytes));
  check(cudaMemcpy(in, matrix.data(), bytes, cudaMemcpyHostToDevice));

  dim3 block(tileSize, tileSize);
  dim3 grid((columns + tileSize - 1) / tileSize, (rows + tileSize - 1) / tileSize);
  transpose<<<grid, block>>>(in, out, rows, columns);
  check(cudaGetLastError());

  check(cudaMemcpy(result.data(), out, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(in));
  check(cudaFree(out));

  int wrong = 0;
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column)
      wrong += result[column * rows + row] != matrix[row * columns + column];
  std::printf("transposed %d x %d: %d wrong\n", rows, columns, wrong);
  return wrong == 0 ? 0 : 1;
}
