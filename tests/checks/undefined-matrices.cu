// An undefined element spoils only its row or column of a product, also after an asynchronous copy.
// DEFINE: %{check} = FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: %wastecc -arch=sm_90 %s -o %t
// RUN: not %waste --check=init %t 2>&1 | %{check}
// RUN: not %waste --check=init --engine=scalar %t 2>&1 | %{check}

#include <cuda_pipeline.h>
#include <mma.h>

using namespace nvcuda::wmma;

/// Only 11 rows of A and 5 columns of B are set.
template <int Rows, int Columns> __global__ void multiply(const half *In, float *Out) {
  __shared__ __align__(32) half A[256], B[256];
  __shared__ __align__(32) float D[256];
  __pipeline_memcpy_async(&A[8 * threadIdx.x], &In[8 * threadIdx.x], 16);
  __pipeline_commit();
  for (int I = threadIdx.x; I < 5 * 16; I += 32)
    B[I] = 1;
  __pipeline_wait_prior(0);
  __syncwarp();
  fragment<matrix_a, 16, 16, 16, half, row_major> Left;
  fragment<matrix_b, 16, 16, 16, half, col_major> Right;
  fragment<accumulator, 16, 16, 16, float> Sums;
  load_matrix_sync(Left, A, 16);
  load_matrix_sync(Right, B, 16);
  fill_fragment(Sums, 0);
  // CHECK-NOT: multiply<11, 5>
  // CHECK: :[[@LINE+1]]:{{.*}} error: product of matrices with an element that nothing has written, in kernel 'multiply<11, 6>'
  mma_sync(Sums, Left, Right, Sums);
  store_matrix_sync(D, Sums, 16, mem_row_major);
  __syncwarp();
  if (threadIdx.x < Rows)
    for (int Column = 0; Column < Columns; ++Column)
      Out[threadIdx.x * 16 + Column] = D[threadIdx.x * 16 + Column];
}

int main() {
  half *In;
  float *Out;
  cudaMalloc(&In, 256 * sizeof(half));
  cudaMalloc(&Out, 256 * sizeof(float));
  cudaMemset(In, 0, 11 * 16 * sizeof(half));
  multiply<11, 5><<<1, 32>>>(In, Out);
  multiply<11, 6><<<1, 32>>>(In, Out);
  multiply<12, 5><<<1, 32>>>(In, Out);
  // That is 11 elements of a column, and 5 of a row.
  // CHECK: note: 15 more uninitialized faults at this line
  return cudaDeviceSynchronize();
}
