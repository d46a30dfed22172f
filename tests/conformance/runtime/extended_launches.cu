// Cooperative and extended launches, cluster attributes, and what a kernel says about itself.
#include <cstdio>

#define TRY(call) (printf("%-78s %s\n", #call, cudaGetErrorName(call)), cudaGetLastError())

__global__ void count(int* total, char, double step) { atomicAdd(total, (int)step); }
__global__ void plain() {}
__global__ void tuned() {}
extern "C" __global__ void unmangled() {}

static int* total;
static cudaLaunchAttribute attribute;

static cudaLaunchConfig_t with(dim3 grid, cudaLaunchAttributeID id, unsigned x, unsigned y = 1) {
  attribute = {};
  attribute.id = id;
  attribute.val.clusterDim.x = x;
  if (id == cudaLaunchAttributeClusterDimension)
    attribute.val.clusterDim.y = y, attribute.val.clusterDim.z = y != 0;
  return {grid, 32, 0, 0, &attribute, 1};
}

static cudaError_t launch(cudaLaunchConfig_t config, void (*kernel)() = plain) {
  return cudaLaunchKernelEx(&config, kernel);
}

static void showCluster(void (*kernel)()) {
  cudaFuncAttributes a;
  cudaFuncGetAttributes(&a, kernel);
  printf("must be set %d, size (%d,%d,%d), policy %d, non-portable %d\n", a.clusterDimMustBeSet,
         a.requiredClusterWidth, a.requiredClusterHeight, a.requiredClusterDepth,
         a.clusterSchedulingPolicyPreference, a.nonPortableClusterSizeAllowed);
}

int main() {
  const auto cluster = cudaLaunchAttributeClusterDimension;
  const auto cooperative = cudaLaunchAttributeCooperative;
  cudaMallocManaged(&total, sizeof(int));
  *total = 0;
  char unused = 0;
  double step = 2;
  void* arguments[] = {&total, &unused, &step};
  int perUnit, units, n = -1;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&perUnit, plain, 32, 0);
  cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0);
  const int most = perUnit * units;
  TRY(cudaLaunchCooperativeKernel(count, 2, 32, arguments));
  TRY(cudaLaunchCooperativeKernel(plain, most, 32, nullptr));
  TRY(cudaLaunchCooperativeKernel(plain, most + 1, 32, nullptr));
  TRY(cudaLaunchCooperativeKernel(plain, 1, 1025, nullptr));
  TRY(cudaLaunchCooperativeKernel(plain, 0, 32, nullptr));
  TRY(launch(with(most + 1, cooperative, 1)));
  TRY(launch(with(most + 1, cooperative, 0)));

  cudaLaunchConfig_t config = with(4, cluster, 2);
  TRY(cudaLaunchKernelEx(&config, count, total, 'x', 10));
  TRY(cudaDeviceSynchronize());
  printf("total %d\n", *total);
  TRY(launch(with(8, cluster, 8)));
  TRY(launch(with(3, cluster, 3)));
  TRY(launch(with(3, cluster, 2)));
  TRY(launch(with(16, cluster, 16)));
  TRY(launch(with(4, cluster, 0)));
  TRY(launch(with(4, cluster, 0, 0)));
  TRY(launch(with(dim3(4, 4), cluster, 4, 4)));
  TRY(launch(with(1, cudaLaunchAttributeIgnore, 0)));
  TRY(launch(with(1, cudaLaunchAttributePriority, 0)));
  TRY(launch(with(1, cudaLaunchAttributeProgrammaticStreamSerialization, 1)));
  TRY(launch(with(1, cudaLaunchAttributeMemSyncDomain, 1)));
  TRY(launch(with(1, cudaLaunchAttributeMemSyncDomain, 9)));
  TRY(launch(with(1, cudaLaunchAttributeSynchronizationPolicy, 1)));
  TRY(launch(with(1, cudaLaunchAttributeClusterSchedulingPolicyPreference, 9)));
  TRY(launch(with(1, cudaLaunchAttributePreferredSharedMemoryCarveout, 50)));
  TRY(launch(with(1, cudaLaunchAttributePreferredSharedMemoryCarveout, 101)));
  TRY(launch(with(1, (cudaLaunchAttributeID)99, 0)));
  TRY(launch({1, 32, 0, 0, nullptr, 0}));

  cudaEvent_t event;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  config = with(1, cudaLaunchAttributeLaunchCompletionEvent, 0);
  attribute.val.launchCompletionEvent.event = event;
  TRY(launch(config));
  TRY(cudaEventSynchronize(event));

  config = with(16, cudaLaunchAttributeIgnore, 0);
  TRY(cudaOccupancyMaxPotentialClusterSize(&n, tuned, &config));
  printf("largest cluster %d\n", n);
  TRY(cudaOccupancyMaxActiveClusters(&n, tuned, &config));
  config = with(16, cluster, 2);
  TRY(cudaOccupancyMaxActiveClusters(&n, tuned, &config));
  printf("clusters fit: %d\n", n > 0 && 2 * n <= most);
  config = with(16, cluster, 16);
  TRY(cudaOccupancyMaxActiveClusters(&n, tuned, &config));
  showCluster(tuned);
  TRY(cudaFuncSetAttribute(tuned, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  TRY(launch(with(16, cluster, 16), tuned));
  TRY(launch(with(32, cluster, 32), tuned));
  config = with(16, cudaLaunchAttributeIgnore, 0);
  TRY(cudaOccupancyMaxPotentialClusterSize(&n, tuned, &config));
  printf("largest cluster %d\n", n);
  TRY(cudaFuncSetAttribute(tuned, cudaFuncAttributeClusterDimMustBeSet, 1));
  TRY(cudaFuncSetAttribute(tuned, cudaFuncAttributeClusterSchedulingPolicyPreference, 9));
  TRY(cudaFuncSetAttribute(tuned, cudaFuncAttributeClusterSchedulingPolicyPreference, 1));
  TRY(cudaFuncSetAttribute(tuned, cudaFuncAttributeRequiredClusterWidth, 2));
  TRY(launch({4, 32, 0, 0, nullptr, 0}, tuned));
  TRY(cudaFuncSetAttribute(tuned, cudaFuncAttributeRequiredClusterHeight, 1));
  TRY(cudaFuncSetAttribute(tuned, cudaFuncAttributeRequiredClusterDepth, 1));
  showCluster(tuned);
  TRY(launch({4, 32, 0, 0, nullptr, 0}, tuned));
  TRY(launch({3, 32, 0, 0, nullptr, 0}, tuned));
  TRY(launch(with(4, cluster, 4), tuned));

  const char* name = "";
  TRY(cudaFuncGetName(&name, unmangled));
  puts(name);
  TRY(cudaFuncGetName(&name, count));
  puts(name);
  size_t offset, size;
  for (size_t i = 0; i < 3; i++) {
    cudaFuncGetParamInfo((const void*)count, i, &offset, &size);
    printf("parameter %zu: %zu bytes at %zu\n", i, size, offset);
  }
  TRY(cudaFuncGetParamInfo((const void*)count, 3, &offset, &size));
  TRY(cudaFuncGetParamInfo((const void*)count, 0, &offset, nullptr));
  cudaKernel_t handle;
  cudaFunction_t function;
  TRY(cudaGetKernel(&handle, count));
  TRY(cudaGetFuncBySymbol(&function, (const void*)count));
  TRY(cudaLaunchKernel((const void*)handle, 1, 1, arguments, 0, 0));
  TRY(cudaKernelSetAttributeForDevice(handle, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024, 0));
  TRY(cudaKernelSetAttributeForDevice(handle, cudaFuncAttributeMaxDynamicSharedMemorySize, 0, 99));
  TRY(cudaGetKernel(&handle, (const void*)showCluster));
  TRY(cudaDeviceSynchronize());
  printf("total %d\n", *total);
  cudaFree(total);
}
