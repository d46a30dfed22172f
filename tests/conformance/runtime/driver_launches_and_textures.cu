// Launches in each of the driver API's forms, its graph nodes, and its arrays and textures.
// flags: -lcuda
#include "parts/show_result.h"

__global__ void add(int* p, int x) { p[blockIdx.x * blockDim.x + threadIdx.x] += x; }
__global__ void sample(float* p, cudaTextureObject_t t) { p[threadIdx.x] = tex2D<float>(t, threadIdx.x + 0.5f, 1.5f); }

CUdeviceptr d;
void print() {
  int h[4];
  cuMemcpyDtoH(h, d, sizeof h);
  printf("%d %d %d %d\n", h[0], h[1], h[2], h[3]);
}

int main() {
  CUfunction f;
  cudaGetFuncBySymbol(&f, (void*)add);
  cuMemAlloc(&d, 64);
  cuMemsetD8(d, 0, 64);
  int x = 1, value;
  void* args[] = {&d, &x};
  SHOW(cuLaunchKernel(f, 2, 1, 1, 2, 1, 1, 0, 0, args, nullptr));
  struct { CUdeviceptr p; int x; } packed = {d, 10};
  size_t size = 12;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  SHOW(cuLaunchKernel(f, 1, 1, 1, 3, 1, 1, 0, 0, nullptr, extra));
  CUlaunchConfig config = {1, 1, 1, 2, 1, 1};
  x = 100;
  SHOW(cuLaunchKernelEx(&config, f, args, nullptr));
  x = 1000;
  SHOW(cuLaunchCooperativeKernel(f, 1, 1, 1, 1, 1, 1, 0, 0, args));
  print();
  SHOW(cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, 0, args, extra));
  SHOW(cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, nullptr));
  SHOW(cuLaunchKernel(f, 1, 1, 1, 2048, 1, 1, 0, 0, args, nullptr));
  SHOW(cuLaunchKernel(nullptr, 1, 1, 1, 1, 1, 1, 0, 0, args, nullptr));
  cuFuncSetAttribute(f, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000);
  cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, f);
  size_t offset;
  cuFuncGetParamInfo(f, 1, &offset, &size);
  printf("shared %d, parameter at %zu of %zu\n", value, offset, size);

  CUcontext context;
  CUgraph g;
  CUgraphNode fill, kernel, copy;
  CUgraphExec e;
  cuCtxGetCurrent(&context);
  cuGraphCreate(&g, 0);
  CUDA_MEMSET_NODE_PARAMS m = {d, 0, 7, 4, 2, 1};
  SHOW(cuGraphAddMemsetNode(&fill, g, nullptr, 0, &m, context));
  CUDA_KERNEL_NODE_PARAMS k = {f, 1, 1, 1, 1, 1, 1, 0, args};
  SHOW(cuGraphAddKernelNode(&kernel, g, &fill, 1, &k));
  CUDA_MEMCPY3D box = {};
  box.srcMemoryType = box.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  box.srcDevice = d, box.dstDevice = d + 8, box.WidthInBytes = 8, box.Height = box.Depth = 1;
  SHOW(cuGraphAddMemcpyNode(&copy, g, &kernel, 1, &box, context));
  cuGraphKernelNodeGetParams(kernel, &k);
  cuGraphMemcpyNodeGetParams(copy, &box);
  printf("read back %d %d\n", k.func == f, box.dstDevice == d + 8);
  cuGraphInstantiate(&e, g, 0);
  cuGraphLaunch(e, 0);
  print();

  unsigned char texels[2][4] = {{1, 2, 3, 4}, {0, 51, 102, 255}};
  CUarray array;
  CUDA_ARRAY_DESCRIPTOR shape = {4, 2, CU_AD_FORMAT_UNSIGNED_INT8, 3};
  SHOW(cuArrayCreate(&array, &shape));
  shape.NumChannels = 1;
  SHOW(cuArrayCreate(&array, &shape));
  CUDA_MEMCPY2D rows = {};
  rows.srcMemoryType = CU_MEMORYTYPE_HOST, rows.srcHost = texels, rows.srcPitch = 4;
  rows.dstMemoryType = CU_MEMORYTYPE_ARRAY, rows.dstArray = array, rows.WidthInBytes = 4, rows.Height = 2;
  SHOW(cuMemcpy2D(&rows));
  CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY};
  resource.res.array.hArray = array;
  CUDA_TEXTURE_DESC sampling = {};
  CUtexObject texture;
  SHOW(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  sample<<<1, 4>>>((float*)d, texture);
  float fetched[4];
  cuMemcpyDtoH(fetched, d, sizeof fetched);
  shape = {};
  cuArrayGetDescriptor(&shape, array);
  printf("%.2f %.2f %.2f from %zux%zu of format %d\n", fetched[1], fetched[2], fetched[3], shape.Width, shape.Height, shape.Format);
  SHOW(cuTexObjectDestroy(texture));
  SHOW(cuArrayDestroy(array));
}
