// Bad operands are findings at the line of the call, even those that only the work can see.
// RUN: %wastecc -g %s -lcublas -lcusparse -o %t && not %t 2>&1 >/dev/null | FileCheck %s
#include <cublas_v2.h>
#include <cusparse.h>

int main() {
  constexpr cublasOperation_t N = CUBLAS_OP_N;
  cublasHandle_t h;
  cublasCreate(&h);
  float *a, *c, one = 1, onHost[4] = {};
  cudaMalloc(&a, 16 * sizeof(float));
  cudaMalloc(&c, 16 * sizeof(float));

  // CHECK: findings.cu:[[@LINE+1]]:3: error: cublasSgemm is given a leading dimension of 3 for 'A', which needs 4 or more [bad-argument]
  cublasSgemm(h, N, N, 4, 4, 4, &one, a, 3, a, 4, &one, c, 4);
  // CHECK: findings.cu:[[@LINE+1]]:3: error: cublasSgemm reads 76 bytes of 'B' {{.*}} [out-of-bounds]
  cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, a, 5, &one, c, 4);
  // CHECK: findings.cu:[[@LINE+1]]:3: error: cublasSaxpy reads 16 bytes of 'x' {{.*}} [host-pointer-on-device]
  cublasSaxpy(h, 4, &one, onHost, 1, c, 1);
  // CHECK: findings.cu:[[@LINE+1]]:3: error: cublasSscal is given a pointer for 'alpha' that the host cannot use
  cublasSscal(h, 4, a, c, 1);
  // CHECK: findings.cu:[[@LINE+1]]:3: error: cublasSgemmStridedBatched writes 16 bytes of 'C' 0 bytes past the end
  cublasSgemmStridedBatched(h, N, N, 2, 2, 2, &one, a, 2, 0, a, 2, 0, &one, c, 2, 4, 5);
  cudaDeviceSynchronize();

  int *indices;
  cudaMallocManaged(&indices, 3 * sizeof(int));
  indices[0] = 0, indices[1] = 1, indices[2] = 4;
  cusparseHandle_t s;
  cusparseSpVecDescr_t few;
  cusparseDnVecDescr_t all;
  cusparseCreate(&s);
  cusparseCreateSpVec(&few, 4, 3, indices, a, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateDnVec(&all, 4, c, CUDA_R_32F);
  // CHECK: findings.cu:[[@LINE+1]]:3: error: cusparseScatter is given the index 4, which is not among the 4 from 0
  cusparseScatter(s, few, all);
  cudaDeviceSynchronize();
}
