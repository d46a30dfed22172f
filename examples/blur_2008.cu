// A program as they were written in 2008: cutil, a texture reference, and a warp in lock step.
// It blurs an image, and checks that the blur keeps its brightness.
//
//   wastecc -deviceemu blur_2008.cu -o blur && ./blur [-input=in.pgm] [-output=out.pgm] -noprompt
#include <cutil.h>

texture<float, 2, cudaReadModeElementType> picture;

// A filtered fetch between four texels is their mean.
__global__ void blur(float *out, int width, int height) {
  int x = __mul24(blockIdx.x, blockDim.x) + threadIdx.x;
  int y = __mul24(blockIdx.y, blockDim.y) + threadIdx.y;
  if (x < width && y < height)
    out[y * width + x] = (tex2D(picture, x, y) + tex2D(picture, x + 1, y + 1)) / 2;
}

// One warp, which needs no barrier.
__global__ void mean(const float *values, int count, float *result) {
  __shared__ volatile float sums[32];
  int lane = threadIdx.x;
  sums[lane] = 0;
  for (int i = lane; i < count; i += 32)
    sums[lane] += values[i];
  for (int half = 16; half > 0; half /= 2)
    if (lane < half)
      sums[lane] += sums[lane + half];
  if (lane == 0)
    *result = sums[0] / count;
}

int main(int argc, char **argv) {
  CUT_DEVICE_INIT(argc, argv);

  char *path = NULL;
  float *pixels = NULL;
  unsigned width = 256, height = 256;
  if (cutGetCmdLineArgumentstr(argc, (const char **)argv, "input", &path)) {
    CUT_SAFE_CALL(cutLoadPGMf(path, &pixels, &width, &height));
  } else {
    CUT_SAFE_MALLOC(pixels = (float *)malloc(width * height * sizeof(float)));
    for (unsigned i = 0; i < width * height; ++i)
      pixels[i] = (i / 8 + i / width / 8) % 2;
  }
  unsigned count = width * height, size = count * sizeof(float), timer;
  float before = 0, after = 0, *blurred, *brightness;
  for (unsigned i = 0; i < count; ++i)
    before += pixels[i] / count;

  cudaArray *array;
  CUDA_SAFE_CALL(cudaMallocArray(&array, &picture.channelDesc, width, height));
  CUDA_SAFE_CALL(cudaMemcpyToArray(array, 0, 0, pixels, size, cudaMemcpyHostToDevice));
  picture.filterMode = cudaFilterModeLinear;
  CUDA_SAFE_CALL(cudaBindTextureToArray(picture, array));
  CUDA_SAFE_CALL(cudaMalloc((void **)&blurred, size));
  CUDA_SAFE_CALL(cudaMalloc((void **)&brightness, sizeof(float)));

  CUT_SAFE_CALL(cutCreateTimer(&timer));
  CUT_SAFE_CALL(cutStartTimer(timer));
  blur<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(blurred, width, height);
  mean<<<1, 32>>>(blurred, count, brightness);
  CUT_CHECK_ERROR("the kernels");
  CUDA_SAFE_CALL(cudaThreadSynchronize());
  CUT_SAFE_CALL(cutStopTimer(timer));

  CUDA_SAFE_CALL(cudaMemcpy(&after, brightness, sizeof(float), cudaMemcpyDeviceToHost));
  CUDA_SAFE_CALL(cudaMemcpy(pixels, blurred, size, cudaMemcpyDeviceToHost));
  if (cutGetCmdLineArgumentstr(argc, (const char **)argv, "output", &path))
    CUT_SAFE_CALL(cutSavePGMf(path, pixels, width, height));
  printf("Blurred %u x %u pixels in %.2f ms\n", width, height, cutGetTimerValue(timer));
  printf("Test %s\n", cutComparefe(&before, &after, 1, 0.01f) ? "PASSED" : "FAILED");

  cutFree(pixels);
  CUT_EXIT(argc, argv);
}
