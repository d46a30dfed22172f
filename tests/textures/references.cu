// The texture and surface references of old CUDA.
// RUN: %wastecc --remarks %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %t | FileCheck %s
// RUN: %waste --check=all %t | FileCheck %s
// REMARK-COUNT-4: runs on vectorized warps
#include <cstdio>

texture<int> line;
typedef texture<uchar2, 2, cudaReadModeNormalizedFloat> Picture;
static Picture picture;
surface<void, 2> canvas;
__managed__ float out[3];

__global__ void fetch(int skip) { out[threadIdx.x] = tex1Dfetch(line, skip + threadIdx.x); }
__device__ float second(Picture from, float x) { return tex2D(from, x, 0.5f).y; }
__global__ void sample() { out[threadIdx.x] = 255 * second(picture, 0.75f * threadIdx.x); }
__global__ void gather() { out[threadIdx.x] = 255 * tex2Dgather(picture, 1, 0.5f, 1).y; }
__global__ void paint() { surf2Dwrite(make_uchar2(0, 40 + threadIdx.x * 100), canvas, threadIdx.x * 2, 0); }

void print(const char *what) {
  const cudaError_t error = cudaDeviceSynchronize();
  printf("%s %d: %.0f %.0f %.0f\n", what, error, out[0], out[1], out[2]);
}

int main() {
  int values[] = {10, 11, 12, 13}, *memory;
  size_t offset = 0;
  cudaMalloc(&memory, sizeof values);
  cudaMemcpy(memory, values, sizeof values, cudaMemcpyHostToDevice);
  cudaBindTexture(0, line, memory, 2 * sizeof(int));
  fetch<<<1, 3>>>(0);
  // The launch keeps the binding that it was made with.
  cudaBindTexture(&offset, line, memory + 1);
  // CHECK: bound 0: 10 11 0
  print("bound");
  fetch<<<1, 3>>>(offset / sizeof(int));
  // CHECK: offset 0: 11 12 13
  print("offset");

  const textureReference *named = nullptr;
  cudaGetTextureReference(&named, "line");
  // CHECK: named 1
  printf("named %d\n", named == &line);

  cudaArray *array;
  cudaMallocArray(&array, &picture.channelDesc, 2, 1, cudaArraySurfaceLoadStore);
  cudaBindSurfaceToArray(canvas, array);
  cudaBindTextureToArray(picture, array);
  paint<<<1, 2>>>();
  sample<<<1, 3>>>();
  // And the way to sample.
  picture.filterMode = cudaFilterModeLinear;
  // CHECK: point 0: 40 40 140
  print("point");
  sample<<<1, 3>>>();
  // CHECK: linear 0: 40 65 140
  print("linear");
  gather<<<1, 3>>>();
  cudaUnbindTexture(picture);
  // CHECK: gather 0: 140 140 140
  print("gather");
  cudaFreeArray(array);
  cudaFree(memory);
}
