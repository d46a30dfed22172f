// Surfaces of every geometry, in each boundary mode.
// options: --error-exitcode=0
#include <cstdio>

#define SHOW(call) (printf("%s: ", #call), puts(cudaGetErrorName(call)), (void)cudaGetLastError())

constexpr int Reads = 10;
__managed__ int results[Reads];
enum Shape { Line, Plane, Volume, Lines, Planes, Cube, Cubes };

__device__ void put(Shape shape, int v, cudaSurfaceObject_t s, int x, int y, int z, cudaSurfaceBoundaryMode mode) {
  switch (shape) {
  case Line: return surf1Dwrite(v, s, x * 4, mode);
  case Plane: return surf2Dwrite(v, s, x * 4, y, mode);
  case Volume: return surf3Dwrite(v, s, x * 4, y, z, mode);
  case Lines: return surf1DLayeredwrite(v, s, x * 4, z, mode);
  case Planes: return surf2DLayeredwrite(v, s, x * 4, y, z, mode);
  case Cube: return surfCubemapwrite(v, s, x * 4, y, z, mode);
  case Cubes: return surfCubemapLayeredwrite(v, s, x * 4, y, z, mode);
  }
}

__device__ int get(Shape shape, cudaSurfaceObject_t s, int x, int y, int z, cudaSurfaceBoundaryMode mode) {
  int v;
  switch (shape) {
  case Line: return surf1Dread<int>(s, x * 4, mode);
  case Plane: return surf2Dread(&v, s, x * 4, y, mode), v;
  case Volume: return surf3Dread<int>(s, x * 4, y, z, mode);
  case Lines: return surf1DLayeredread<int>(s, x * 4, z, mode);
  case Planes: return surf2DLayeredread<int>(s, x * 4, y, z, mode);
  case Cube: return surfCubemapread<int>(s, x * 4, y, z, mode);
  default: return surfCubemapLayeredread<int>(s, x * 4, y, z, mode);
  }
}

__global__ void number(Shape shape, cudaSurfaceObject_t s) {
  put(shape, 1000 + threadIdx.z * 100 + threadIdx.y * 10 + threadIdx.x, s, threadIdx.x, threadIdx.y, threadIdx.z, cudaBoundaryModeTrap);
}
__global__ void stray(Shape shape, cudaSurfaceObject_t s, cudaSurfaceBoundaryMode mode) { put(shape, 7, s, 9, 0, 0, mode); }
__global__ void read(Shape shape, cudaSurfaceObject_t s, cudaSurfaceBoundaryMode mode) {
  const int3 at[Reads] = {{0, 0, 0}, {3, 0, 0}, {1, 2, 2}, {-1, 1, 1}, {4, 1, 1}, {1, -1, 1}, {1, 4, 1}, {1, 1, -1}, {1, 1, 7}, {1, 1, 12}};
  const int3 p = at[threadIdx.x];
  results[threadIdx.x] = get(shape, s, p.x, p.y, p.z, mode);
}

// The row has 20 bytes, and an access need not have the size of an element.
__global__ void otherSizes(cudaSurfaceObject_t s) {
  surf2Dwrite(make_uchar2(1, 2), s, 6, 0);
  results[0] = surf2Dread<int>(s, 4, 0);
  results[1] = surf2Dread<char>(s, 4, 0);
  results[2] = surf2Dread<int2>(s, 8, 1).y;
  results[3] = surf2Dread<int4>(s, 0, 1).w;
  results[4] = surf2Dread<int2>(s, 16, 1, cudaBoundaryModeZero).x;
  results[5] = surf2Dread<int2>(s, 16, 1, cudaBoundaryModeClamp).x;
  results[6] = surf2Dread<int2>(s, 64, 1, cudaBoundaryModeClamp).x;
  results[7] = surf2Dread<short>(s, 64, 1, cudaBoundaryModeClamp);
}

cudaResourceDesc array(cudaExtent extent, unsigned flags) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaResourceDesc r = {};
  cudaMalloc3DArray(&r.res.array.array, &format, extent, flags);
  return r;
}

cudaSurfaceObject_t numbered(Shape shape, cudaExtent e, unsigned flags) {
  const cudaResourceDesc r = array(e, flags | cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t s;
  cudaCreateSurfaceObject(&s, &r);
  number<<<1, dim3(e.width, e.height ? e.height : 1, e.depth ? e.depth : 1)>>>(shape, s);
  return s;
}

void print() {
  printf("%d:", cudaDeviceSynchronize());
  for (int r : results) printf(" %d", r);
  puts("");
}

void run(Shape shape, cudaExtent extent, unsigned flags) {
  const cudaSurfaceObject_t s = numbered(shape, extent, flags);
  for (cudaSurfaceBoundaryMode mode : {cudaBoundaryModeZero, cudaBoundaryModeClamp}) {
    stray<<<1, 1>>>(shape, s, mode);
    read<<<1, Reads>>>(shape, s, mode);
    print();
  }
  cudaDestroySurfaceObject(s);
}

int main() {
  run(Line, {4, 0, 0}, 0);
  run(Plane, {4, 4, 0}, 0);
  run(Volume, {4, 4, 3}, 0);
  run(Lines, {4, 0, 3}, cudaArrayLayered);
  run(Planes, {4, 4, 3}, cudaArrayLayered);
  run(Cube, {4, 4, 6}, cudaArrayCubemap);
  run(Cubes, {4, 4, 12}, cudaArrayCubemap | cudaArrayLayered);
  cudaSurfaceObject_t s = numbered(Plane, {5, 2, 0}, 0), other;
  otherSizes<<<1, 1>>>(s);
  print();

  cudaResourceDesc plain = array({4, 4, 0}, 0), linear = {cudaResourceTypeLinear}, back;
  SHOW(cudaCreateSurfaceObject(&other, &plain));
  SHOW(cudaCreateSurfaceObject(&other, &linear));
  SHOW(cudaCreateSurfaceObject(&other, nullptr));
  SHOW(cudaGetSurfaceObjectResourceDesc(&back, s));
  SHOW(cudaDestroySurfaceObject(0));
  stray<<<1, 1>>>(Plane, s, cudaBoundaryModeTrap);
  SHOW(cudaDeviceSynchronize());
}
