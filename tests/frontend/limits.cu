// What is too large for a GPU is refused, and what only seems so is not.
// RUN: %wastecc -c %s -o %t.o -DCONSTANT=65536 -DSHARED=49152
// RUN: not %wastecc -c %s -o %t.o -DCONSTANT=65537 -DSHARED=2 2>&1 | FileCheck %s --check-prefix=CONSTANT
// RUN: not %wastecc -c %s -o %t.o -DCONSTANT=2 -DSHARED=49153 2>&1 | FileCheck %s --check-prefix=SHARED
// RUN: not %wastecc -rdc=true %s -o %t -DCONSTANT=2 -DSHARED=49153 2>&1 | FileCheck %s --check-prefix=SHARED
// RUN: %wastecc -c %s -o %t.o -DCONSTANT=2 -DSHARED=49153 -arch=sm_90a
// RUN: %wastecc -c %s -o %t.o -DCONSTANT=65537 -DSHARED=49153 -deviceemu

// CONSTANT: error: this file's __constant__ variables take 65537 bytes, and the limit is 65536; the largest is 'table'
__constant__ char first, table[CONSTANT - 1];
static __constant__ char unused[80000];

template <int Size> __device__ char exchange(int index, bool wanted) {
  __shared__ char tile[Size];
  if (!wanted)
    return 0;
  tile[threadIdx.x] = table[index];
  __syncthreads();
  return tile[index];
}

// SHARED: limits.cu:[[@LINE+1]]{{.*}} error: the __shared__ variables of kernel 'use' take 49153 bytes, and the limit is 49152
__global__ void use(char *out) {
  *out = exchange<SHARED - 1>(*out, true) + exchange<1>(*out, true) + exchange<60000>(*out, false);
}

int main() {}
