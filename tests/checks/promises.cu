// What a GPU's compiler takes for granted of __ldg and __restrict__ must hold.
// DEFINE: %{check} = FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: %wastecc %s -o %t
// RUN: not %waste --check=race %t 2>&1 | %{check}
// RUN: not %waste --check=race --engine=scalar %t 2>&1 | %{check}

__global__ void smooths(const float *__restrict__ In, float *__restrict__ Out) {
  for (int Step = 0; Step < 2; ++Step) {
    // CHECK: :[[@LINE+1]]:{{.*}} error: read-only load of data that has changed, {{.*}} [race]
    const float Next = In[(threadIdx.x + 1) % 64];
    __syncthreads();
    // CHECK: :[[@LINE+1]]:{{.*}} note: the same launch writes it
    Out[threadIdx.x] = Next + 1;
    __syncthreads();
  }
}

__global__ void reloads_a_struct(float4 *Cells) {
  Cells[threadIdx.x].y = __ldg(&Cells[threadIdx.x]).x;
  // CHECK: :[[@LINE+1]]:{{.*}} error: read-only load of data that has changed, at offset 4 of
  Cells[threadIdx.x].z = __ldg(&Cells[threadIdx.x]).y;
}

__global__ void passes_a_baton(float *__restrict__ Baton, float *__restrict__ Seen) {
  for (int Turn = 0; Turn < 2; ++Turn) {
    // CHECK: :[[@LINE+1]]:{{.*}} error: read through __restrict__ of data that has changed
    Seen[threadIdx.x] += *Baton;
    __syncthreads();
    if (threadIdx.x == 0)
      // CHECK: :[[@LINE+1]]:{{.*}} note: another thread writes it
      *Baton = Turn;
    __syncthreads();
  }
}

// Nothing is read again once it is written, or only by its writer.
__global__ void scales_in_place(const float *__restrict__ In, float *__restrict__ Out) {
  Out[threadIdx.x] = 2 * In[threadIdx.x] + __ldg(&In[threadIdx.x]);
  __syncthreads();
  Out[threadIdx.x] += 1;
}

int main() {
  float *First, *Second;
  cudaMalloc(&First, 1024);
  cudaMalloc(&Second, 1024);
  smooths<<<1, 64>>>(First, Second);
  scales_in_place<<<1, 64>>>(First, First);
  smooths<<<1, 64>>>(First, First);
  reloads_a_struct<<<1, 1>>>(reinterpret_cast<float4 *>(First));
  passes_a_baton<<<1, 64>>>(First, Second);
  return cudaDeviceSynchronize();
}
