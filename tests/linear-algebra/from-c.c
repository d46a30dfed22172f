// The headers are C too, and a plain C compiler can link the libraries.
// RUN: gcc -std=c99 -Wall -Werror -I%toolkit/include %s -L%toolkit/lib64 -lcublas -lcudart -o %t && %t
#include <cublasLt.h>
#include <cublasXt.h>
#include <cublas_v2.h>
#include <cusolverDn.h>
#include <cusolverSp.h>
#include <cusparse.h>

int main(void) {
  double values[] = {3, 4}, *x, length = 0;
  cublasHandle_t handle;
  cublasCreate(&handle);
  cudaMalloc((void **)&x, sizeof values);
  cublasSetVector(2, sizeof(double), values, 1, x, 1);
  cublasDnrm2(handle, 2, x, 1, &length);
  return length != 5;
}
