// cuFFT's callbacks, its plans for several devices, and large transforms.
// RUN: %wastecc -std=c++17 %s -lcufft -o %t && %waste --devices=3 --check=all %t | FileCheck %s
#include <cstdio>
#include <cufftXt.h>
#include <vector>

__device__ cufftReal loadScaled(void *data, size_t at, void *factor, void *) {
  return static_cast<char *>(data)[at] * *static_cast<float *>(factor);
}
__device__ void storeRealPart(void *data, size_t at, cufftComplex value, void *, void *) {
  static_cast<float *>(data)[at] = value.x;
}
__device__ cufftCallbackLoadR loader = loadScaled;
__device__ cufftCallbackStoreC storer = storeRealPart;

void useCallbacks() {
  const char samples[] = {1, 2, 3, 4, 0, 0, 1, 0};
  const float half = 0.5f;
  float results[6];
  void *in, *out, *factor, *routine;
  cudaMalloc(&in, sizeof samples), cudaMalloc(&out, sizeof results), cudaMalloc(&factor, sizeof half);
  cudaMemcpy(in, samples, sizeof samples, cudaMemcpyDefault);
  cudaMemcpy(factor, &half, sizeof half, cudaMemcpyDefault);
  cufftHandle plan;
  cufftPlan1d(&plan, 4, CUFFT_R2C, 2);
  cudaMemcpyFromSymbol(&routine, loader, sizeof routine);
  // CHECK: wrong type 3
  printf("wrong type %d\n", cufftXtSetCallback(plan, &routine, CUFFT_CB_LD_COMPLEX, &factor));
  cufftXtSetCallback(plan, &routine, CUFFT_CB_LD_REAL, &factor);
  cudaMemcpyFromSymbol(&routine, storer, sizeof routine);
  cufftXtSetCallback(plan, &routine, CUFFT_CB_ST_COMPLEX, nullptr);
  cufftExecR2C(plan, static_cast<cufftReal *>(in), static_cast<cufftComplex *>(out));
  cudaMemcpy(results, out, sizeof results, cudaMemcpyDefault);
  // CHECK: 5 -1 -1 0.5 -0.5 0.5
  for (float each : results)
    printf("%g ", each);
  cudaFree(in), cudaFree(out), cudaFree(factor);
}

/// A 4 x 4 image whose rows are 1, 0, -1, 0 has its spectrum in columns 1 and 3 of the first row.
void useDevices() {
  cufftHandle plan;
  int devices[] = {2, 0, 1};
  size_t work[3];
  cufftCreate(&plan);
  cufftXtSetGPUs(plan, 3, devices);
  cufftMakePlan2d(plan, 4, 4, CUFFT_C2C, work);
  cudaLibXtDesc *data;
  cufftXtMalloc(plan, &data, CUFFT_XT_FORMAT_INPLACE);
  std::vector<cufftComplex> image(16);
  for (int row = 0; row < 4; ++row)
    image[4 * row].x = 1, image[4 * row + 2].x = -1;
  cufftXtMemcpy(plan, data, image.data(), CUFFT_COPY_HOST_TO_DEVICE);
  cufftXtExecDescriptorC2C(plan, data, data, CUFFT_FORWARD);
  cufftComplex first;
  cudaMemcpy(&first, data->descriptor->data[2], sizeof first, cudaMemcpyDefault);
  // CHECK: format 3, and device 1 starts with 8
  printf("\nformat %d, and device %d starts with %g\n", data->subFormat, data->descriptor->GPUs[2], first.x);
  cufftXtExecDescriptorC2C(plan, data, data, CUFFT_INVERSE);
  cufftXtMemcpy(plan, image.data(), data, CUFFT_COPY_DEVICE_TO_HOST);
  // CHECK: format 2, and back to 16 -16
  printf("format %d, and back to %g %g\n", data->subFormat, image[12].x, image[14].x);
  cufftXtFree(data);
}

/// Rows of 64 complex numbers are transformed in bands. One wave has one peak, or for real numbers two.
void useLongRows() {
  constexpr int Planes = 6, Rows = 30, Length = 126, Half = Length / 2 + 1, Count = Planes * Rows * Length;
  float *wave;
  cufftComplex *spectrum;
  cudaMallocManaged(&wave, Count * sizeof(float));
  cudaMallocManaged(&spectrum, Planes * Rows * Half * sizeof(cufftComplex));
  auto valueAt = [](int at) {
    return cospif(2.0f * (at / Length / Rows) / Planes + 4.0f * (at / Length % Rows) / Rows + 120.0f * (at % Length) / Length);
  };
  for (int at = 0; at < Count; ++at)
    wave[at] = valueAt(at);
  cufftHandle there, back;
  cufftPlan3d(&there, Planes, Rows, Length, CUFFT_R2C);
  cufftPlan3d(&back, Planes, Rows, Length, CUFFT_C2R);
  cufftExecR2C(there, wave, spectrum);
  cudaDeviceSynchronize();
  const float peak = spectrum[(1 * Rows + 2) * Half + 60].x;
  cufftExecC2R(back, spectrum, wave);
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int at = 0; at < Count; ++at)
    wrong += fabsf(wave[at] / Count - valueAt(at)) > 1e-4f;
  // CHECK: a peak of 0.500, and 0 wrong
  printf("a peak of %.3f, and %d wrong\n", peak / Count, wrong);
  cudaFree(wave), cudaFree(spectrum);
}

int main() { useCallbacks(), useDevices(), useLongRows(); }
