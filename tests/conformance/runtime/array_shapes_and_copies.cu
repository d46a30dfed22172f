// Arrays of every shape, their copy functions, and the errors for misusing them.
// flags: -Wno-deprecated-declarations
#include <cstdio>
#include <cstring>

#define SHOW(call) (printf("%s: ", #call), puts(cudaGetErrorName(call)), (void)cudaGetLastError())

constexpr auto In = cudaMemcpyHostToDevice, Out = cudaMemcpyDeviceToHost, Within = cudaMemcpyDeviceToDevice;
constexpr auto Signed = cudaChannelFormatKindSigned, Float = cudaChannelFormatKindFloat;
const cudaChannelFormatDesc shorts = cudaCreateChannelDesc<short>();

void describe(cudaArray_t array) {
  cudaChannelFormatDesc f = {};
  cudaExtent e = {};
  unsigned flags = 0;
  cudaArrayGetInfo(&f, &e, &flags, array);
  printf("  %zu x %zu x %zu, flags %u, bits %d %d %d %d, kind %d\n", e.width, e.height, e.depth, flags, f.x, f.y, f.z, f.w, f.f);
}

cudaError_t shape(size_t width, size_t height, size_t depth, unsigned flags, cudaChannelFormatDesc f = shorts) {
  cudaArray_t array = nullptr;
  cudaError_t error = cudaMalloc3DArray(&array, &f, {width, height, depth}, flags);
  if (array) describe(array);
  cudaFreeArray(array);
  return error;
}

cudaError_t format(int x, int y, int z, int w, cudaChannelFormatKind kind) { return shape(4, 4, 0, 0, {x, y, z, w, kind}); }

cudaError_t mipmap(size_t width, size_t height, size_t depth, unsigned levels, unsigned flags) {
  cudaMipmappedArray_t all = nullptr;
  cudaError_t error = cudaMallocMipmappedArray(&all, &shorts, {width, height, depth}, levels, flags);
  if (error != cudaSuccess) return error;
  cudaArray_t level;
  for (unsigned i = 0; i < 20 && (error = cudaGetMipmappedArrayLevel(&level, all, i)) == cudaSuccess; ++i) describe(level);
  cudaFreeMipmappedArray(all);
  return error;
}

void print(const short* values, int count) {
  for (int i = 0; i < count; ++i) printf(" %d", values[i]);
  puts("");
}

void dump(cudaArray_t array) {
  short back[24];
  cudaMemcpy2DFromArray(back, 12, array, 0, 0, 12, 4, Out);
  print(back, 24);
}

int main() {
  SHOW(shape(5, 0, 0, 0));
  SHOW(shape(5, 1, 0, 0));
  SHOW(shape(5, 4, 3, cudaArraySurfaceLoadStore));
  SHOW(shape(0, 0, 0, 0));
  SHOW(shape(0, 4, 0, 0));
  SHOW(shape(5, 0, 3, 0));
  SHOW(shape(5, 0, 3, cudaArrayLayered));
  SHOW(shape(5, 4, 0, cudaArrayLayered));
  SHOW(shape(4, 4, 6, cudaArrayCubemap));
  SHOW(shape(4, 5, 6, cudaArrayCubemap));
  SHOW(shape(4, 4, 12, cudaArrayCubemap));
  SHOW(shape(4, 4, 12, cudaArrayCubemap | cudaArrayLayered));
  SHOW(shape(4, 4, 13, cudaArrayCubemap | cudaArrayLayered));
  SHOW(shape(4, 4, 0, cudaArrayTextureGather));
  SHOW(shape(4, 4, 4, cudaArrayTextureGather));
  SHOW(shape(4, 4, 0, 0x1000));
  SHOW(shape(131072, 0, 0, 0));
  SHOW(shape(131073, 0, 0, 0));
  SHOW(shape(1, 65537, 0, 0));
  SHOW(shape(1, 1, 40000, 0));
  SHOW(shape(1, 1, 2049, cudaArrayLayered));
  SHOW(format(8, 8, 8, 0, Signed));
  SHOW(format(8, 16, 0, 0, Signed));
  SHOW(format(0, 8, 0, 0, Signed));
  SHOW(format(64, 0, 0, 0, Float));
  SHOW(format(8, 0, 0, 0, Float));
  SHOW(format(16, 16, 0, 0, Float));
  SHOW(format(32, 0, 0, 0, cudaChannelFormatKindNone));
  SHOW(format(8, 8, 0, 0, cudaChannelFormatKindUnsignedNormalized8X2));
  SHOW(format(8, 0, 0, 0, cudaChannelFormatKindUnsignedNormalized8X2));
  SHOW(shape(4, 4, 0, 0, cudaCreateChannelDesc<char>()));
  SHOW(shape(4, 4, 0, 0, cudaCreateChannelDesc<uint4>()));
  SHOW(shape(4, 4, 0, 0, cudaCreateChannelDesc<float3>()));
  SHOW(shape(4, 4, 0, 0, cudaCreateChannelDesc<double>()));
  SHOW(shape(4, 4, 0, 0, cudaCreateChannelDescHalf4()));
  SHOW(mipmap(10, 3, 0, 9, 0));
  SHOW(mipmap(4, 2, 9, 9, 0));
  SHOW(mipmap(4, 2, 9, 9, cudaArrayLayered));
  SHOW(mipmap(4, 4, 6, 2, cudaArrayCubemap));
  SHOW(mipmap(4, 0, 0, 0, 0));

  short values[120], back[120] = {}, *device;
  for (int i = 0; i < 120; ++i) values[i] = i;
  cudaMalloc(&device, sizeof values);
  cudaMemcpy(device, values, sizeof values, In);
  cudaArray_t a, b, volume, wide;
  cudaMallocArray(&a, &shorts, 6, 4);
  cudaMallocArray(&b, &shorts, 6, 4);
  SHOW(cudaMallocArray(&wide, &shorts, 6, 4, cudaArrayLayered));
  SHOW(cudaMallocArray(nullptr, &shorts, 6, 4));
  SHOW(cudaMallocArray(&wide, nullptr, 6, 4));
  SHOW(cudaMemcpyToArray(a, 0, 0, values, 48, In));
  SHOW(cudaMemcpyToArrayAsync(b, 0, 0, device + 50, 48, Within));
  SHOW(cudaMemcpyToArray(a, 8, 1, values + 100, 20, cudaMemcpyDefault));
  dump(a);
  SHOW(cudaMemcpyFromArray(back, a, 4, 0, 26, Out));
  print(back, 14);
  SHOW(cudaMemcpyArrayToArray(b, 2, 0, a, 6, 1, 18));
  SHOW(cudaMemcpy2DArrayToArray(b, 8, 2, a, 0, 0, 4, 2));
  SHOW(cudaMemcpy2DToArrayAsync(b, 0, 2, device + 90, 20, 4, 2, Within));
  dump(b);
  SHOW(cudaMemcpyToArray(a, 0, 0, values, 50, In));
  SHOW(cudaMemcpyToArray(a, 0, 0, values, 48, Out));
  SHOW(cudaMemcpyToArray(a, 0, 0, values, 0, In));
  SHOW(cudaMemcpyToArray(nullptr, 0, 0, values, 2, In));
  SHOW(cudaMemcpy2DToArray(a, 2, 0, values, 12, 12, 4, In));
  SHOW(cudaMemcpy2DToArray(a, 0, 1, values, 12, 12, 4, In));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, values, 10, 12, 4, In));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, values, 0, 12, 1, In));
  SHOW(cudaMemcpy2DToArray(a, 1, 0, values, 12, 2, 1, In));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, values, 12, 3, 1, In));
  SHOW(cudaMemcpy2DToArray(a, 0, 0, values, 12, 12, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy2DFromArray(back, 12, a, 0, 0, 12, 4, In));
  SHOW(cudaMemcpy2DArrayToArray(b, 0, 0, a, 0, 0, 4, 2, In));

  cudaMalloc3DArray(&volume, &shorts, {6, 4, 5});
  cudaMemcpy3DParms up = {}, down = {}, across = {};
  up.srcPtr = {values, 12, 6, 4}, up.dstArray = volume, up.extent = {6, 4, 5}, up.kind = In;
  SHOW(cudaMemcpy3D(&up));
  down.srcArray = volume, down.srcPos = {1, 2, 3}, down.dstPtr = {back, 8, 4, 2}, down.dstPos = {2, 0, 0};
  down.extent = {3, 2, 2}, down.kind = Out;
  memset(back, 0, sizeof back);
  SHOW(cudaMemcpy3DAsync(&down));
  cudaDeviceSynchronize();
  print(back, 16);
  across.srcArray = volume, across.srcPos = {0, 0, 4}, across.dstArray = b, across.dstPos = {1, 1, 0};
  across.extent = {2, 3, 1}, across.kind = Within;
  SHOW(cudaMemcpy3D(&across));
  dump(b);
  SHOW((across.extent.depth = 2, cudaMemcpy3D(&across)));
  SHOW((up.extent.width = 12, cudaMemcpy3D(&up)));
  SHOW((up.extent.width = 6, up.kind = Out, cudaMemcpy3D(&up)));
  SHOW((up.kind = In, up.dstPtr = {device, 12, 6, 4}, cudaMemcpy3D(&up)));
  SHOW(cudaMemcpy2DFromArray(back, 12, volume, 0, 0, 12, 4, Out));
  SHOW(cudaMemcpyFromArray(back, volume, 0, 0, 96, Out));
  SHOW(cudaGetChannelDesc(nullptr, a));
  SHOW(cudaArrayGetInfo(nullptr, nullptr, nullptr, a));
  SHOW(cudaArrayGetInfo(nullptr, nullptr, nullptr, nullptr));
  SHOW(cudaArrayGetPlane(&wide, a, 0));
  cudaArraySparseProperties sparse;
  cudaArrayMemoryRequirements needs;
  SHOW(cudaArrayGetSparseProperties(&sparse, a));
  SHOW(cudaArrayGetMemoryRequirements(&needs, a, 0));
  SHOW(cudaFreeArray(nullptr));
  SHOW(cudaFreeMipmappedArray(nullptr));
  SHOW(cudaFreeArray(a));
}
