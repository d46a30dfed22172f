// Stream-ordered memory is there only between its allocation and its free, in their streams' order.
// RUN: %wastecc -g %s -o %t
// RUN: not %waste --check=all %t 2>&1 | FileCheck %s --implicit-check-not=error:

__global__ void fill(int *Values) { Values[threadIdx.x] = 1; }

int main() {
  cudaStream_t Owner, Other;
  cudaEvent_t Done;
  cudaStreamCreateWithFlags(&Owner, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&Other, cudaStreamNonBlocking);
  cudaEventCreate(&Done);
  auto Follow = [&](cudaStream_t Later, cudaStream_t Earlier) {
    cudaEventRecord(Done, Earlier);
    cudaStreamWaitEvent(Later, Done);
  };

  int *Values;
  cudaMallocAsync(&Values, 128, Owner);
  Follow(Other, Owner);
  fill<<<1, 32, 0, Other>>>(Values);
  Follow(Owner, Other);
  cudaFreeAsync(Values, Owner);
  cudaDeviceSynchronize();

  // CHECK: :[[@LINE+3]]:{{.*}} error: {{.*}} on stream 2 writes {{.*}} without waiting for cudaMallocAsync [missing-sync]
  // CHECK: :[[@LINE+1]]:{{.*}} note: cudaMallocAsync on stream 1 allocates it
  cudaMallocAsync(&Values, 128, Owner);
  cudaMemsetAsync(Values, 0, 128, Other);
  cudaDeviceSynchronize();
  cudaFree(Values);

  cudaMallocAsync(&Values, 128, Owner);
  // CHECK: :[[@LINE+1]]:{{.*}} error: cudaFreeAsync on stream 2 frees memory {{.*}} without waiting for cudaMallocAsync
  cudaFreeAsync(Values, Other);
  cudaDeviceSynchronize();

  // The free waits behind a kernel, and so comes after the use, but only by chance.
  int *Spare;
  cudaMalloc(&Spare, 128);
  cudaMallocAsync(&Values, 128, Owner);
  cudaDeviceSynchronize();
  fill<<<1, 32, 0, Owner>>>(Values);
  fill<<<1, 32, 0, Other>>>(Spare);
  // CHECK: :[[@LINE+1]]:{{.*}} error: cudaFreeAsync on stream 2 frees memory {{.*}} without waiting for kernel 'fill'
  cudaFreeAsync(Values, Other);
  cudaStreamSynchronize(Owner);
  cudaDeviceSynchronize();
  return cudaFree(Spare);
}
