#!/usr/bin/env bash
# Tries the wastecc on PATH as a user would. It needs g++, make and cmake.
set -euo pipefail

toolkit=$(waste --toolkit)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$toolkit/share/doc/wastecc/examples" "$scratch"
cd "$scratch/examples"

waste --doctor
wastecc transpose.cu -o transpose
./transpose

wastecc overrun.cu -o overrun
if ./overrun 2>findings; then exit 1; fi
grep 'overrun.cu:8:15: error: .*out-of-bounds' findings
grep 'overrun.cu:14:3: note: the memory is allocated here' findings

make -sC make CUDA_PATH="$toolkit"
make/histogram

cmake -S cmake -B built --toolchain "$toolkit/share/wastecc/toolchain.cmake" >/dev/null
cmake --build built >/dev/null
built/sum

# What the toolkit takes from elsewhere: CCCL, SLEEF, OpenMP and OpenBLAS.
cat >borrowed.cu <<'CUDA'
#include <cublas_v2.h>
#include <cuda/std/limits>
#include <omp.h>
__global__ void fill(double *values) { values[threadIdx.x] = tgamma(1. + threadIdx.x); }
int main() {
  double *values, sum = cuda::std::numeric_limits<double>::max();
  cublasHandle_t handle;
  cudaMalloc(&values, 4 * sizeof *values);
  fill<<<1, 4>>>(values);
  cublasCreate(&handle);
  cublasDasum(handle, 4, values, 1, &sum);
  int threads = 0;
#pragma omp parallel num_threads(2) reduction(+ : threads)
  threads = omp_get_num_threads();
  return fabs(sum - 10) > 1e-9 || threads != 4;
}
CUDA
"$toolkit/bin/nvcc" -Xcompiler -fopenmp -c borrowed.cu
g++ -fopenmp borrowed.o -L"$toolkit/lib" -lcublas -lcudart -o borrowed
./borrowed
"$toolkit/bin/compute-sanitizer" --tool racecheck --error-exitcode 1 ./borrowed
waste nvidia-smi -L
echo "$toolkit works"
