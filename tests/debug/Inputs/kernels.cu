#include <cstdio>
#include <cstring>

struct Scale {
  float factors[6];
};
__constant__ int offsets[3] = {10, 20, 30};
__device__ int total = 7;

__device__ __forceinline__ int mirror(int t) {
  return blockDim.x - 1 - t;
}

__device__ float scaled(float value, const Scale &by) {
  float result = value * by.factors[1];
  return result;
}

__global__ void reverse(float *data, Scale by) {
  __shared__ float tile[64];
  extern __shared__ int marks[];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  tile[t] = data[i];
  marks[t] = 100 + t + offsets[0];
  __syncthreads();
  float other = tile[mirror(t)];
  data[i] = scaled(other, by);
  atomicAdd(&total, 1);
}

__global__ void overrun(float *data) {
  int i = 250 + threadIdx.x;
  data[i] = 1;
  i = -1;
}

__global__ void race(float *data) {
  data[0] = threadIdx.x;
}

int main(int argc, char **argv) {
  float values[256], *data;
  for (int i = 0; i < 256; ++i)
    values[i] = i;
  cudaMalloc(&data, sizeof values);
  cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
  const char *job = argc > 1 ? argv[1] : "";
  if (!strcmp(job, "overrun"))
    overrun<<<1, 8>>>(data);
  else if (!strcmp(job, "race"))
    race<<<1, 64>>>(data);
  else if (!strcmp(job, "host"))
    values[0] = *data;
  else if (!strcmp(job, "free"))
    cudaFree(data + 1);
  else
    reverse<<<4, 64, 64 * sizeof(int)>>>(data, {{1, 2, 3}});
  cudaMemcpy(values, data, sizeof values, cudaMemcpyDeviceToHost);
  cudaFree(data);
  std::printf("%s: %g %g\n", job, values[0], values[255]);
}
