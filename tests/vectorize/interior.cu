// Interior blocks run code with no check in it, and a block that could fault does not.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %wastecc --keep %s -o program
// RUN: FileCheck %s --check-prefix=CODE < interior.lowered.ll
// RUN: not ./program 2>&1 | FileCheck %s --implicit-check-not=error:
#include <cstdio>

// CODE-LABEL: define {{.*}}smooth{{.*}}interior32
// CODE-NOT: {{@__waste|masked}}
// CODE: ret void
__global__ void smooth(const int *in, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[max(i - 1, 0)] + in[min(i + 1, n - 1)];
}

// Only the last thread is out, and only on the last turn.
__global__ void last_turn(const int *in, int *out, int rows, int step) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
  for (int row = 0; row <= rows; row += step)
    // CHECK: :[[@LINE+1]]:{{.*}} error: 4-byte read 0 bytes past the end
    sum += in[row * 128 + x + 1];
  out[x] = sum;
}

__global__ void counts_down(const int *in, int *out, int first) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
  for (int k = first; k >= -1; --k)
    // CHECK: :[[@LINE+1]]:{{.*}} error: 4-byte read 4 bytes before the start
    sum += in[x + k];
  out[x] = sum;
}

__global__ void too_many_threads(int *out) {
  __shared__ int tile[64];
  // CHECK: :[[@LINE+1]]:{{.*}} error: 4-byte write 0 bytes past the end of shared 'tile'
  tile[threadIdx.x] = 1;
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = tile[threadIdx.x / 2];
}

// The sum wraps round, so the guard fails for threads beyond one for which it holds.
__global__ void wraps(int *out, int start) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (int(unsigned(i) + unsigned(start)) > start - 7)
    out[i] = -1;
}

__global__ void misaligned(int *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 4-byte write at an address that is not a multiple of 4
  out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

int main() {
  int *in, *out;
  cudaMallocManaged(&in, 1024 * sizeof(int));
  cudaMallocManaged(&out, 1024 * sizeof(int));
  for (int i = 0; i < 1024; ++i)
    in[i] = i;
  smooth<<<8, 128>>>(in, out, 1000);
  cudaDeviceSynchronize();
  bool right = out[0] == 1 && out[500] == 1000 && out[999] == 1997 && out[1000] == 0;
  last_turn<<<2, 64>>>(in, out, 7, 7);
  counts_down<<<2, 64>>>(in, out, 9);
  too_many_threads<<<2, 96>>>(out);
  wraps<<<2, 64>>>(out, 0x7fffffff - 80);
  cudaDeviceSynchronize();
  right &= out[80] == -1 && out[81] == 1;
  misaligned<<<2, 64>>>((int *)((char *)out + 2));
  cudaDeviceSynchronize();
  // CHECK: results are right
  fprintf(stderr, "results are %s\n", right ? "right" : "wrong");
}
