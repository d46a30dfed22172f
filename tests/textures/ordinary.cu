// The short way for ordinary planes gives the bits of the general one, for any texels and modes.
// RUN: %wastecc -O2 %s -o %t && %t | FileCheck %s
// RUN: not %t freed 2>&1 | FileCheck %s --check-prefix=FREED
#include <cstdio>
#include <random>
#include <vector>

__managed__ int differences, fetches;

template <class Result> __global__ void compare(cudaTextureObject_t image, float reach) {
  const unsigned mixed = (blockIdx.x * blockDim.x + threadIdx.x) * 2654435761u;
  const float x = (mixed % 4099 / 2048.0f - 0.5f) * reach;
  const float y = (mixed / 4099 % 4099 / 2048.0f - 0.5f) * reach;
  using namespace __waste::tex;
  // FREED: ordinary.cu:[[@LINE+1]]:{{.*}} [use-after-free]
  const Texel quick = open<Result>(image).template sample<Plane>({x, y, 0}, 0);
  const Texel general = open<Result>(image).template filter<Plane, false>({x, y, 0}, 0, 0);
  atomicAdd(&differences, quick.x != general.x || quick.y != general.y || quick.z != general.z ||
                              quick.w != general.w);
  atomicAdd(&fetches, 1);
}

constexpr int Side = 24;
std::mt19937 random_bits;
bool frees;

// Floats of like sizes, whose sums cancel and tie, among some of any size.
unsigned word(int round) {
  const unsigned bits = random_bits(), kind = random_bits() % 32;
  if (kind < 2)
    return kind == 0 ? bits : bits & 0x80000000;
  const unsigned exponent = (round * 21 + random_bits() % 4) % 256;
  return (bits & (kind < 16 ? 0x807fffff : 0x80700003)) | exponent << 23;
}

template <class Result> void run(cudaChannelFormatDesc format, bool asUnits, bool mayFilter = true) {
  const size_t pitch = Side * (format.x + format.y + format.z + format.w) / 8;
  for (int round = 0; round < 32; ++round) {
    std::vector<unsigned> texels(pitch * Side / 4);
    for (unsigned &each : texels)
      each = word(round);
    cudaResourceDesc resource{};
    cudaArray_t &array = resource.res.array.array;
    cudaMallocArray(&array, &format, Side, Side);
    cudaMemcpy2DToArray(array, 0, 0, texels.data(), pitch, pitch, Side, cudaMemcpyHostToDevice);
    cudaTextureDesc sampling{};
    sampling.addressMode[0] = cudaTextureAddressMode(round % 4);
    sampling.addressMode[1] = cudaTextureAddressMode(round / 3 % 4);
    sampling.normalizedCoords = round / 4 % 2;
    sampling.filterMode = cudaTextureFilterMode(mayFilter && round < 24);
    sampling.readMode = cudaTextureReadMode(asUnits);
    sampling.borderColor[0] = 0.5f, sampling.borderColor[3] = 1;
    cudaTextureObject_t image;
    cudaCreateTextureObject(&image, &resource, &sampling, nullptr);
    if (frees)
      cudaFreeArray(array);
    compare<Result><<<64, 256>>>(image, sampling.normalizedCoords ? 1 : Side);
    cudaDeviceSynchronize();
    cudaDestroyTextureObject(image);
    cudaFreeArray(array);
  }
}

int main(int argc, char **) {
  frees = argc > 1;
  run<float>(cudaCreateChannelDescHalf(), false);
  run<float>(cudaCreateChannelDesc<float>(), false);
  run<float4>(cudaCreateChannelDesc<float2>(), false);
  run<float4>(cudaCreateChannelDesc<uchar4>(), true);
  run<float4>(cudaCreateChannelDesc<short4>(), true);
  run<float4>(cudaCreateChannelDesc<char2>(), true);
  run<float>(cudaCreateChannelDesc<unsigned char>(), true);
  run<short>(cudaCreateChannelDesc<short>(), false, false);
  // CHECK: 0 of 4194304 differ
  printf("%d of %d differ\n", differences, fetches);
}
