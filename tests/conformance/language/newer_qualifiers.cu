// __cluster_dims__, __grid_constant__, __managed__, compiler hints and alloca.
#include <cooperative_groups.h>
#include <cstdio>

__managed__ int results[8];
template <class T> __managed__ T scale = T(3);

template <int Width> __global__ void __cluster_dims__(Width, 1, 1) clustered() {
  auto cluster = cooperative_groups::this_cluster();
  results[blockIdx.x] = 10 * cluster.num_blocks() + cluster.block_rank();
}

struct Table { int cells[40]; };
__device__ __noinline__ int pick(const Table& table, int index) { return table.cells[index]; }
__global__ void __maxnreg__(64) constant_parameter(const __grid_constant__ Table table) {
  results[threadIdx.x] = pick(table, threadIdx.x) * scale<int> + 100 * __isGridConstant(&table);
}

__global__ void __launch_bounds__(32, 1, 1) hints(int count) {
  __builtin_assume(count > 0);
  int* cells = static_cast<int*>(alloca(count * sizeof(int)));
  for (int i = 0; i < count; ++i) cells[i] = i * threadIdx.x;
  int* aligned = static_cast<int*>(malloc(sizeof(int)));
  *static_cast<int*>(__builtin_assume_aligned(aligned, 16)) = cells[count - 1];
  if (__builtin_expect(threadIdx.x < 8, 1)) results[threadIdx.x] = *aligned + size_t(aligned) % 16;
  free(aligned);
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
}

void show(const char* what) {
  printf("%s: %s", what, cudaGetErrorName(cudaGetLastError()));
  cudaDeviceSynchronize();
  for (int& x : results) printf(" %d", x), x = 0;
  printf("\n");
}

int main() {
  clustered<2><<<8, 1>>>();
  show("pairs");
  clustered<4><<<8, 1>>>();
  show("fours");
  clustered<4><<<6, 1>>>();
  show("uneven");
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, clustered<4>);
  printf("required %d %d %d\n", attributes.requiredClusterWidth, attributes.requiredClusterHeight, attributes.requiredClusterDepth);

  Table table;
  for (int i = 0; i < 40; ++i) table.cells[i] = i;
  constant_parameter<<<1, 8>>>(table);
  show("grid constant");
  hints<<<1, 8>>>(5);
  show("hints");
}
