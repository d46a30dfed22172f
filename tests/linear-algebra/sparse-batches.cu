// Strided batches, in which a factor may be shared by all products.
// RUN: %wastecc -w -I%S/../conformance/libraries/parts %s -lcusparse -o %t && %t 2>&1 | FileCheck %s
// CHECK: SpMM 0: 20 20 120 40
// CHECK: SDDMM 0: 400 200 2400 400
// CHECK: batches of different sizes
#include "operands.h"
#include <cusparse.h>

void show(const char *name, int status, const float *onDevice) {
  float got[4];
  cudaMemcpy(got, onDevice, sizeof got, cudaMemcpyDeviceToHost);
  printf("%s %d: %g %g %g %g\n", name, status, got[0], got[1], got[2], got[3]);
  fflush(stdout);
}

int main() {
  constexpr auto Plain = CUSPARSE_OPERATION_NON_TRANSPOSE, Turned = CUSPARSE_OPERATION_TRANSPOSE;
  const float one = 1, zero = 0;
  float *values = upload(std::vector<float>{1, 2, 6, 4}), *products = upload(std::vector<float>(4));
  cusparseHandle_t handle;
  cusparseSpMatDescr_t a;
  cusparseDnMatDescr_t b, c;
  cusparseCreate(&handle);
  // Both matrices have their entries off the diagonal, and share their offsets.
  cusparseCreateCsr(&a, 2, 2, 2, upload(std::vector<int>{0, 1, 2}), upload(std::vector<int>{1, 0, 1, 0}),
                    values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateDnMat(&b, 2, 1, 2, upload(std::vector<float>{10, 20}), CUDA_R_32F, CUSPARSE_ORDER_COL);
  cusparseCreateDnMat(&c, 2, 1, 2, products, CUDA_R_32F, CUSPARSE_ORDER_COL);
  cusparseCsrSetStridedBatch(a, 2, 0, 2);
  cusparseDnMatSetStridedBatch(c, 2, 2);
  auto multiply = [&] {
    return cusparseSpMM(handle, Plain, Plain, &one, a, b, &zero, c, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT, nullptr);
  };
  show("SpMM", multiply(), products);
  show("SDDMM", cusparseSDDMM(handle, Plain, Turned, &one, c, b, &zero, a, CUDA_R_32F, CUSPARSE_SDDMM_ALG_DEFAULT, nullptr), values);
  cusparseDnMatSetStridedBatch(b, 3, 0);
  return multiply() != CUSPARSE_STATUS_INVALID_VALUE;
}
