// Every texture geometry, with filtering, explicit levels, gradients and gathers.
#include <cstdio>
#include <vector>

constexpr int Samples = 12;
__managed__ float results[Samples];

enum Call { Line, Volume, Lines, Planes, Cube, Cubes, Gather, LineLod, PlaneLod, VolumeLod, PlanesLod, CubesLod,
            LineGrad, PlaneGrad, VolumeGrad, PlanesGrad };

__global__ void sample(cudaTextureObject_t t, Call call) {
  const int i = threadIdx.x, layer = i % 5 - 1;
  const float x = i * 7 % 12 / 8.f - 0.1875f, y = i * 5 % 12 / 8.f - 0.125f, z = i / 8.f - 0.25f, level = i * 0.375f - 0.5f;
  const float step = (1 << i % 4) / 8.f;
  const float3 to = i % 3 == 0 ? float3{i % 2 - 0.5f, x / 4, y / 4} : i % 3 == 1 ? float3{x / 4, i % 2 - 0.5f, y / 4} : float3{x / 4, y / 4, i % 2 - 0.5f};
  float& r = results[i];
  switch (call) {
  case Line: r = tex1D<float>(t, x); break;
  case Volume: tex3D(&r, t, x, y, z); break;
  case Lines: r = tex1DLayered<float>(t, x, layer); break;
  case Planes: r = tex2DLayered<float>(t, x, y, layer); break;
  case Cube: r = texCubemap<float>(t, to.x, to.y, to.z); break;
  case Cubes: r = texCubemapLayered<float>(t, to.x, to.y, to.z, layer); break;
  case Gather: {
    const float4 four = tex2Dgather<float4>(t, i / 4 * 0.45f, 0.3f, 0);
    r = i % 4 == 0 ? four.x : i % 4 == 1 ? four.y : i % 4 == 2 ? four.z : four.w;
    break;
  }
  case LineLod: r = tex1DLod<float>(t, x, level); break;
  case PlaneLod: r = tex2DLod<float>(t, x, y, level); break;
  case VolumeLod: r = tex3DLod<float>(t, x, y, z, i % 4); break;
  case PlanesLod: r = tex2DLayeredLod<float>(t, x, y, layer, level); break;
  case CubesLod: r = texCubemapLayeredLod<float>(t, to.x, to.y, to.z, i % 2, i % 4); break;
  case LineGrad: r = tex1DGrad<float>(t, x, step, 0); break;
  case PlaneGrad: r = tex2DGrad<float>(t, x, y, {step / 2, 0}, {0, step}); break;
  case VolumeGrad: r = tex3DGrad<float>(t, x, y, z, {0, 0, -step, 0}, {0, 0, 0, 0}); break;
  case PlanesGrad: r = tex2DLayeredGrad<float>(t, x, y, 1, {0, step}, {0, 0}); break;
  }
}

void fill(cudaArray_t array, int seed) {
  cudaMemcpy3DParms copy = {};
  cudaExtent& e = copy.extent;
  cudaArrayGetInfo(nullptr, &e, nullptr, array);
  e.height += e.height == 0, e.depth += e.depth == 0;
  std::vector<float> texels(e.width * e.height * e.depth);
  for (size_t i = 0; i < texels.size(); ++i) texels[i] = (i * i * 7 + i * 13 + seed * 29) % 61 + seed * 100;
  copy.srcPtr = {texels.data(), e.width * sizeof(float), e.width, e.height};
  copy.dstArray = array, copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
}

void run(const char* name, Call call, cudaExtent extent, unsigned flags, const cudaResourceViewDesc* view = nullptr) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {};
  if (call < LineLod) {
    cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags);
    fill(resource.res.array.array, 0);
  } else {
    resource.resType = cudaResourceTypeMipmappedArray;
    cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, extent, 4, flags);
    for (int i = 0; i < 4; ++i) {
      cudaArray_t level;
      cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, i);
      fill(level, i);
    }
  }
  for (int mode = 0; mode < 4; ++mode) {
    cudaTextureDesc d = {};
    for (int axis = 0; axis < 3; ++axis) d.addressMode[axis] = cudaTextureAddressMode(flags & cudaArrayCubemap ? 1 : (mode + axis) % 4);
    d.filterMode = cudaTextureFilterMode(mode % 2), d.mipmapFilterMode = cudaTextureFilterMode(mode / 2);
    d.normalizedCoords = d.disableTrilinearOptimization = 1, d.maxMipmapLevelClamp = 9;
    cudaTextureObject_t t;
    cudaCreateTextureObject(&t, &resource, &d, view);
    sample<<<1, Samples>>>(t, call);
    printf("%-18s %d", name, cudaDeviceSynchronize());
    for (float r : results) printf(" %.7g", r);
    puts("");
    cudaDestroyTextureObject(t);
  }
}

#define RUN(call, ...) run(#call, call, __VA_ARGS__)
int main() {
  RUN(Line, {8, 0, 0}, 0);
  RUN(Volume, {4, 2, 4}, 0);
  RUN(Lines, {8, 0, 3}, cudaArrayLayered);
  RUN(Planes, {4, 4, 3}, cudaArrayLayered);
  RUN(Cube, {4, 4, 6}, cudaArrayCubemap);
  RUN(Cubes, {4, 4, 12}, cudaArrayCubemap | cudaArrayLayered);
  RUN(Gather, {4, 4, 0}, cudaArrayTextureGather);
  RUN(LineLod, {8, 0, 0}, 0);
  RUN(PlaneLod, {8, 4, 0}, 0);
  RUN(VolumeLod, {8, 4, 8}, 0);
  RUN(PlanesLod, {8, 8, 3}, cudaArrayLayered);
  RUN(CubesLod, {8, 8, 12}, cudaArrayCubemap | cudaArrayLayered);
  RUN(LineGrad, {8, 0, 0}, 0);
  RUN(PlaneGrad, {8, 8, 0}, 0);
  RUN(VolumeGrad, {8, 8, 8}, 0);
  RUN(PlanesGrad, {8, 8, 3}, cudaArrayLayered);
  const cudaResourceViewDesc part = {cudaResViewFormatFloat1, 8, 8, 3, 1, 2, 1, 2};
  RUN(PlanesLod, {8, 8, 3}, cudaArrayLayered, &part);
}
