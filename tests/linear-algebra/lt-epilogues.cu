// The epilogues of cuBLASLt. The expected lines are those that an H100 gave for the same calls.
// RUN: %wastecc -w -I%S/../conformance/libraries/parts %s -lcublasLt -o %t && %t | FileCheck %s
#include "operands.h"
#include <cublasLt.h>

constexpr int M = 16, N = 8, K = 8;
cublasLtHandle_t handle;

template <class V> void set(cublasLtMatmulDesc_t d, cublasLtMatmulDescAttributes_t what, V value) {
  cublasLtMatmulDescSetAttribute(d, what, &value, sizeof value);
}
template <class V> void set(cublasLtMatrixLayout_t l, cublasLtMatrixLayoutAttribute_t what, V value) {
  cublasLtMatrixLayoutSetAttribute(l, what, &value, sizeof value);
}

cublasLtMatrixLayout_t layout(cudaDataType type, int rows, int columns, cublasLtOrder_t order, int batch) {
  cublasLtMatrixLayout_t l;
  cublasLtMatrixLayoutCreate(&l, type, rows, columns, order == CUBLASLT_ORDER_COL ? rows : columns);
  set(l, CUBLASLT_MATRIX_LAYOUT_ORDER, order);
  set(l, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, batch);
  set(l, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t(rows * columns));
  return l;
}

template <class T>
void multiply(const char* name, cudaDataType type, cublasLtEpilogue_t epilogue, bool transposeA = true, bool transposeB = false,
              cublasLtOrder_t order = CUBLASLT_ORDER_COL, int batch = 1) {
  T *a = numbers<T>(2, 512), *b = numbers<T>(3, 512), *c = numbers<T>(4, 512), *d = numbers<T>(5, 512);
  T *bias = numbers<T>(6, 512), *aux = numbers<T>(8, 2048);
  const bool masks = epilogue == CUBLASLT_EPILOGUE_RELU_AUX_BIAS || epilogue == CUBLASLT_EPILOGUE_DRELU_BGRAD;
  if (masks) cudaMemset(aux, 0x5c, 128);
  cublasLtMatmulDesc_t operation;
  cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  set(operation, CUBLASLT_MATMUL_DESC_TRANSA, transposeA ? CUBLAS_OP_T : CUBLAS_OP_N);
  set(operation, CUBLASLT_MATMUL_DESC_TRANSB, transposeB ? CUBLAS_OP_T : CUBLAS_OP_N);
  set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
  set(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux);
  set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t(masks ? 128 : M));
  const auto la = layout(type, transposeA ? K : M, transposeA ? M : K, order, batch);
  const auto lb = layout(type, K, N, order, batch), lc = layout(type, M, N, order, batch);

  cublasLtMatmulPreference_t preference;
  cublasLtMatmulPreferenceCreate(&preference);
  const size_t room = 32 << 20;
  static char* workspace = upload(std::vector<char>(room));
  cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &room, sizeof room);
  cublasLtMatmulHeuristicResult_t best;
  int found = 0;
  cublasLtMatmulAlgoGetHeuristic(handle, operation, la, lb, lc, lc, preference, 1, &best, &found);
  const float alpha = 0.03125f, beta = 0.5f;
  const int status = cublasLtMatmul(handle, operation, &alpha, a, la, b, lb, &beta, c, lc, d, lc, found ? &best.algo : nullptr, workspace, room, 0);
  printf("%s: found %d, status %d,", name, found, status);
  // A GPU's GELU is an approximation.
  const double grid = epilogue & (32 | 64) ? 4 : 256;
  for (T x : download(d + (batch * N - 1) * M, 10)) put(std::round(float(x) * grid) / grid);
  printf("\n  bias");
  for (T x : download(bias, 4)) put(std::round(float(x) * grid) / grid);
  if (masks) show(", mask", 0, (unsigned char*)aux + 16, 2);
  else show(", aux", 0, aux + M, 4);
}

#define EPILOGUE(name, ...) multiply<float>(#name, CUDA_R_32F, CUBLASLT_EPILOGUE_##name, ##__VA_ARGS__)
int main() {
  cublasLtCreate(&handle);
  EPILOGUE(DEFAULT);
  EPILOGUE(BIAS, false, false, CUBLASLT_ORDER_COL, 2);
  EPILOGUE(RELU_AUX_BIAS);
  EPILOGUE(DRELU_BGRAD, false);
  EPILOGUE(GELU_AUX_BIAS);
  EPILOGUE(BGRADA, false, true);
  EPILOGUE(BGRADB, false, true);

  cublasLtMatmulDesc_t operation;
  cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  int64_t value = 0;
  size_t written = 0;
  STATUS(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSA, &value, 8));
  STATUS(cublasLtMatmulDescGetAttribute(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, &value, 4, &written));
  printf("%d %zu\n", int(value), written);
  float *x = numbers<float>(1, 512), one = 1;
  const auto tall = layout(CUDA_R_32F, M, N, CUBLASLT_ORDER_COL, 1);
  STATUS(cublasLtMatmul(handle, operation, &one, x, tall, x, tall, &one, x, tall, x, tall, nullptr, nullptr, 0, 0));
  STATUS(cublasLtDestroy(handle));
}

// CHECK: DEFAULT: found 1, status 7, 4 -1 4 -3 6 2 3 3 2 6{{$}}
// CHECK: bias 1 -1 -2 -2, aux: status 0, -2 1 -2 6{{$}}
// CHECK: BIAS: found 1, status 0, -1.5625 0.1875 -2.6875 -4.2188 -2.25 2.5312 1.5312 -1.8125 -0.28125 -4.7812{{$}}
// CHECK: bias 1 -1 -2 -2, aux: status 0, -2 1 -2 6{{$}}
// CHECK: RELU_AUX_BIAS: found 1, status 0, 0 1.3438 0 0 0 0 2.875 0 4.9375 0{{$}}
// CHECK: bias 1 -1 -2 -2, mask: status 0, 105 77{{$}}
// CHECK: DRELU_BGRAD: found 1, status 0, 0 0 -2.5938 0.75 -2.375 0 -0.46875 0 0 0{{$}}
// CHECK: bias 0 0 -12.312 -5.625, mask: status 0, 92 92{{$}}
// CHECK: GELU_AUX_BIAS: found 1, status 0, -0.25 1.25 0 -0.25 0 0 2.75 0 5 0{{$}}
// CHECK: bias 1 -1 -2 -2, aux: status 0, 0.78125 -2.5 -4.7812 0.46875{{$}}
// CHECK: BGRADA: found 1, status 0, -0.625 2 -1.7812 1.4375 -2.4375 -4.125 -0.53125 -1.9375 2.4688 -1.0312{{$}}
// CHECK: bias -12 -12 -12 -8, aux: status 0, -2 1 -2 6{{$}}
// CHECK: BGRADB: found 1, status 0, -0.625 2 -1.7812 1.4375 -2.4375 -4.125 -0.53125 -1.9375 2.4688 -1.0312{{$}}
// CHECK: bias 20 26 19 17, aux: status 0, -2 1 -2 6{{$}}
// CHECK: cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSA, &value, 8): 7{{$}}
// CHECK: cublasLtMatmulDescGetAttribute(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, &value, 4, &written): 0{{$}}
// CHECK: 1 4{{$}}
// CHECK: cublasLtMatmul(handle, operation, &one, x, tall, x, tall, &one, x, tall, x, tall, nullptr, nullptr, 0, 0): 7{{$}}
// CHECK: cublasLtDestroy(handle): 0{{$}}
