// The runtime API inside kernels: order of streams and tail launches, errors, copies and queries.
// flags: -rdc=true -lcudadevrt
#include <cstdio>

__device__ int trail[16], trail_length;
__device__ int copied[8], source[8] = {1, 2, 3, 4, 5, 6, 7, 8};
__device__ int chain_length;

__device__ void mark(int step) { trail[atomicAdd(&trail_length, 1)] = step; }
__global__ void step(int number) { mark(number); }

__global__ void nest(int number) {
  mark(number);
  step<<<1, 1, 0, cudaStreamTailLaunch>>>(number + 2);
  step<<<1, 1, 0, cudaStreamFireAndForget>>>(number + 1);
}

__global__ void order() {
  step<<<1, 1, 0, cudaStreamTailLaunch>>>(20);
  nest<<<1, 1, 0, cudaStreamTailLaunch>>>(30);
  step<<<1, 1, 0, cudaStreamTailLaunch>>>(40);
  cudaStream_t first, second;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  nest<<<1, 1, 0, first>>>(1);
  step<<<1, 1, 0, first>>>(4);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event, 0);
  step<<<1, 1, 0, second>>>(5);
  cudaEventDestroy(event);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
}

__global__ void chain(int left) {
  ++chain_length;
  if (left > 1) chain<<<1, 1, 0, cudaStreamTailLaunch>>>(left - 1);
}

struct Mixed { char tag; double weight; int cells[5]; };
template <class T> __global__ void receive(bool flag, T mixed, short small, float2 pair) {
  extern __shared__ int lane_values[];
  lane_values[threadIdx.x] = threadIdx.x * small;
  __syncthreads();
  if (threadIdx.x == 0 && blockIdx.y == 1)
    printf("received %d %c %.1f %d %.1f %d in grid %u,%u\n", flag, mixed.tag, mixed.weight, mixed.cells[4],
           pair.y, lane_values[blockDim.x - 1], gridDim.x, gridDim.y);
}
__global__ void arguments() {
  void (*kernel)(bool, Mixed, short, float2) = receive<Mixed>;
  kernel<<<dim3(1, 2), 40, 160>>>(true, Mixed{'m', 2.5, {1, 2, 3, 4, 5}}, -3, make_float2(1, 7.5f));
}

__global__ void __launch_bounds__(64) bounded() { __shared__ volatile int pad[100]; pad[threadIdx.x] = 0; }
__device__ void show(const char* what, cudaError_t status) { printf("%s: %s\n", what, cudaGetErrorName(status)); }

__global__ void errors() {
  show("at first", cudaGetLastError());
  step<<<1, 2000>>>(0);
  show("large block, peek", cudaPeekAtLastError());
  show("large block", cudaGetLastError());
  show("then", cudaGetLastError());
  step<<<0, 1>>>(0);
  show("empty grid", cudaGetLastError());
  step<<<1, 1, 1 << 20>>>(0);
  show("much shared memory", cudaGetLastError());
  cudaStream_t stream;
  cudaEvent_t event;
  show("blocking stream", cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
  show("timed event", cudaEventCreateWithFlags(&event, cudaEventDefault));
  show("last", cudaGetLastError());
  printf("%s\n", cudaGetErrorString(cudaSuccess));
}

__global__ void own_errors() {
  if (threadIdx.x == 1) step<<<1, 2000>>>(0);
  __syncthreads();
  int failed = __syncthreads_count(cudaGetLastError() != cudaSuccess);
  if (threadIdx.x == 0) printf("threads with an error: %d\n", failed);
}

__global__ void queries() {
  int count = 0, device = -1, warp = 0, blocks = 0;
  size_t heap = 0;
  cudaFuncAttributes attributes;
  cudaGetDeviceCount(&count);
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, device);
  cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize);
  show("attributes", cudaFuncGetAttributes(&attributes, (const void*)bounded));
  show("occupancy", cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, (const void*)bounded, 64, 0));
  printf("%d %d %d %d %d %d %d\n", count > 0, device, warp, int(heap >> 20), attributes.maxThreadsPerBlock,
         int(attributes.sharedSizeBytes), blocks > 0);
}

__global__ void release(int* memory) { show("free", cudaFree(memory)); }
__global__ void transfers() {
  int* staging = nullptr;
  show("malloc", cudaMalloc(&staging, sizeof source));
  cudaMemcpyAsync(staging, source, sizeof source, cudaMemcpyDeviceToDevice);
  cudaMemsetAsync(staging + 1, 0, sizeof(int));
  cudaMemcpy2DAsync(copied, 4 * sizeof(int), staging, 3 * sizeof(int), 3 * sizeof(int), 2, cudaMemcpyDeviceToDevice);
  release<<<1, 1>>>(staging);
}

void finish() { printf("host: %s\n", cudaGetErrorName(cudaDeviceSynchronize())); }

int main() {
  int values[16], length;
  order<<<1, 1>>>();
  cudaMemcpyFromSymbol(values, trail, sizeof trail);
  cudaMemcpyFromSymbol(&length, trail_length, sizeof length);
  for (int i = 0; i < length; ++i) printf("%d ", values[i]);
  finish();
  chain<<<1, 1>>>(500);
  cudaMemcpyFromSymbol(&length, chain_length, sizeof length);
  printf("chain of %d ", length);
  finish();
  arguments<<<1, 1>>>();
  finish();
  errors<<<1, 1>>>();
  finish();
  own_errors<<<1, 64>>>();
  finish();
  queries<<<1, 1>>>();
  finish();
  transfers<<<1, 1>>>();
  finish();
  cudaMemcpyFromSymbol(values, copied, sizeof copied);
  for (int i = 0; i < 8; ++i) printf("%d ", values[i]);
  finish();
}
