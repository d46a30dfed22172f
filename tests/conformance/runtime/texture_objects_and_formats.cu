// Texture objects over every kind of resource: formats, read modes, borders, views and misuse.
#include <cstdio>
#include <cstring>

#define SHOW(call) (printf("%s: ", #call), puts(cudaGetErrorName(call)), (void)cudaGetLastError())

__managed__ uint4 results[8];

// Integer fetches give the bits of whatever the texture produces.
__global__ void fetch(cudaTextureObject_t t) {
  const int at[] = {-1, 0, 3, 4};
  results[threadIdx.x] = tex1Dfetch<uint4>(t, at[threadIdx.x]);
}
__global__ void sample(cudaTextureObject_t t) {
  const float2 at[] = {{-1, 0.5f}, {0.5f, 0.5f}, {3.75f, 1.25f}, {0.25f, 1.5f}};
  results[threadIdx.x] = tex2D<uint4>(t, at[threadIdx.x].x, at[threadIdx.x].y);
}

cudaError_t use(cudaResourceDesc r, cudaTextureDesc d, const cudaResourceViewDesc* view = nullptr) {
  cudaTextureObject_t t;
  if (cudaError_t error = cudaCreateTextureObject(&t, &r, &d, view)) return error;
  (r.resType == cudaResourceTypeLinear ? fetch : sample)<<<1, 4>>>(t);
  cudaDeviceSynchronize();
  for (int i = 0; i < 4; ++i) printf(" (%x %x %x %x)", results[i].x, results[i].y, results[i].z, results[i].w);
  printf(" ");
  return cudaDestroyTextureObject(t);
}

char* memory;
template <class Texel> cudaResourceDesc linear(size_t offset = 0, size_t size = 4 * sizeof(Texel)) {
  cudaResourceDesc r = {cudaResourceTypeLinear};
  r.res.linear = {memory + offset, cudaCreateChannelDesc<Texel>(), size};
  return r;
}
cudaResourceDesc pitched(size_t width, size_t pitch, size_t offset = 0) {
  cudaResourceDesc r = {cudaResourceTypePitch2D};
  r.res.pitch2D = {memory + offset, cudaCreateChannelDesc<uchar2>(), width, 2, pitch};
  return r;
}
cudaResourceDesc array(cudaChannelFormatDesc f) {
  cudaResourceDesc r = {};
  cudaMallocArray(&r.res.array.array, &f, 4, 2);
  cudaMemcpy2DToArray(r.res.array.array, 0, 0, memory, 64, (f.x + f.y + f.z + f.w) / 2, 2, cudaMemcpyDeviceToDevice);
  return r;
}
template <class Texel> cudaResourceDesc array() { return array(cudaCreateChannelDesc<Texel>()); }

enum { Filter = 1, Unit = 2, Border = 4, Scaled = 8, Gamma = 16 };
cudaTextureDesc with(int options) {
  cudaTextureDesc d = {};
  d.filterMode = options & Filter ? cudaFilterModeLinear : cudaFilterModePoint;
  d.readMode = options & Unit ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  d.addressMode[0] = d.addressMode[1] = options & Border ? cudaAddressModeBorder : cudaAddressModeWrap;
  d.normalizedCoords = (options & Scaled) != 0;
  d.sRGB = (options & Gamma) != 0;
  const float color[] = {0.3f, -2.5f, 7, 0.5f};
  memcpy(d.borderColor, color, sizeof color);
  return d;
}

int main() {
  unsigned char bytes[1024];
  for (int i = 0; i < 1024; ++i) bytes[i] = i % 2 ? 0x38 + i % 11 + i / 2 % 2 * 0x80 : i * 37 + 5;
  cudaMalloc(&memory, sizeof bytes);
  cudaMemcpy(memory, bytes, sizeof bytes, cudaMemcpyHostToDevice);

  SHOW(use(linear<float>(), with(0)));
  SHOW(use(linear<char2>(), with(0)));
  SHOW(use(linear<ushort4>(), with(Border)));
  SHOW(use(linear<short>(), with(Unit)));
  SHOW(use(linear<uchar4>(), with(Unit)));
  SHOW(use(linear<float>(), with(Filter | Scaled)));
  SHOW(use(linear<int>(), with(Filter)));
  SHOW(use(linear<int>(), with(Unit)));
  SHOW(use(linear<float>(), with(Unit)));
  SHOW(use(linear<int>(512, 15), with(0)));
  SHOW(use(linear<int>(4), with(0)));
  SHOW(use(linear<int>(32), with(0)));
  SHOW(use(linear<int>(256), with(0)));
  SHOW(use(linear<int>(0, 0), with(0)));
  SHOW(use(linear<int>(0, 4096), with(0)));
  SHOW(use(linear<int>(0, size_t(1) << 40), with(0)));
  SHOW(use(linear<float3>(), with(0)));
  SHOW(use(pitched(4, 32), with(0)));
  SHOW(use(pitched(4, 64), with(Filter | Unit)));
  SHOW(use(pitched(4, 64), with(Scaled)));
  SHOW(use(pitched(4, 8), with(0)));
  SHOW(use(pitched(40, 32), with(0)));
  SHOW(use(pitched(4, 32, 32), with(0)));
  SHOW(use(pitched(0, 32), with(0)));
  SHOW(use(array<float>(), with(0)));
  SHOW(use(array<float2>(), with(Border)));
  SHOW(use(array<float4>(), with(Border | Filter)));
  SHOW(use(array<int4>(), with(Border)));
  SHOW(use(array<char4>(), with(Border)));
  SHOW(use(array<ushort4>(), with(Border)));
  SHOW(use(array<uchar4>(), with(Border | Unit)));
  SHOW(use(array<uchar4>(), with(Border | Unit | Filter)));
  SHOW(use(array<char4>(), with(Border | Unit)));
  SHOW(use(array<short4>(), with(Border | Unit)));
  SHOW(use(array<ushort2>(), with(Border | Unit | Filter)));
  SHOW(use(array<uchar4>(), with(Unit | Gamma)));
  SHOW(use(array<uchar1>(), with(Filter)));
  SHOW(use(array(cudaCreateChannelDescHalf4()), with(Border)));
  SHOW(use(array(cudaCreateChannelDescHalf()), with(Filter)));
  SHOW(use(array(cudaCreateChannelDescHalf()), with(Unit)));
  SHOW(use(array(cudaCreateChannelDesc<cudaChannelFormatKindUnsignedNormalized8X2>()), with(0)));
  SHOW(use(array(cudaCreateChannelDesc<cudaChannelFormatKindSignedNormalized16X1>()), with(Unit)));
  cudaResourceViewDesc asBytes = {cudaResViewFormatUnsignedChar4, 4, 2}, tooWide = {cudaResViewFormatFloat2, 4, 2};
  SHOW(use(array<float>(), with(0), &asBytes));
  SHOW(use(array<float>(), with(0), &tooWide));
  SHOW(use(linear<float>(), with(0), &asBytes));
  SHOW(use(cudaResourceDesc{}, with(0)));
  SHOW(use(cudaResourceDesc{cudaResourceType(7)}, with(0)));

  cudaResourceDesc r = pitched(4, 64), rBack;
  cudaTextureDesc d = with(Filter | Unit | Border), dBack;
  cudaResourceViewDesc viewBack;
  cudaTextureObject_t t;
  SHOW(cudaCreateTextureObject(nullptr, &r, &d, nullptr));
  SHOW(cudaCreateTextureObject(&t, nullptr, &d, nullptr));
  SHOW(cudaCreateTextureObject(&t, &r, &d, nullptr));
  SHOW(cudaGetTextureObjectResourceDesc(&rBack, t));
  SHOW(cudaGetTextureObjectTextureDesc(&dBack, t));
  SHOW(cudaGetTextureObjectResourceViewDesc(&viewBack, t));
  printf("%d %zu %d %d %d %g\n", rBack.resType, rBack.res.pitch2D.pitchInBytes, dBack.addressMode[1], dBack.filterMode,
         dBack.readMode, dBack.borderColor[1]);
  SHOW(cudaDestroyTextureObject(t));
  SHOW(cudaDestroyTextureObject(t));
  SHOW(cudaDestroyTextureObject(0));
  SHOW(cudaGetTextureObjectResourceDesc(&rBack, 0));
  size_t width = 0;
  SHOW(cudaDeviceGetTexture1DLinearMaxWidth(&width, &r.res.pitch2D.desc, 0));
  printf("%zu\n", width);
}
