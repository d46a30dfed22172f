// A pointer's address space is the same whether the compiler settles it or the runtime looks it up.
// RUN: %wastecc %s --run -o %t | FileCheck %s

// CHECK:      global 1000 1000
// CHECK-NEXT: shared 0100 0100
// CHECK-NEXT: constant 0010 0010
// CHECK-NEXT: local 0001 0001
// CHECK-NEXT: converted 0100 0100

__constant__ int Table[4];
__device__ const int *volatile Hidden;

__device__ void show(const char *Name, const int *Known) {
  printf("%s", Name);
  Hidden = Known;
  const int *Unknown = Hidden;
  printf(" %u%u%u%u", __isGlobal(Known), __isShared(Known), __isConstant(Known), __isLocal(Known));
  printf(" %u%u%u%u\n", __isGlobal(Unknown), __isShared(Unknown), __isConstant(Unknown), __isLocal(Unknown));
}

__global__ void kernel(int *Data, int Index) {
  __shared__ int Shared[4];
  int Local[4] = {};
  show("global", Data + Index);
  show("shared", Shared + Index);
  show("constant", Table + Index);
  show("local", Local + Index);
  show("converted", static_cast<int *>(__cvta_shared_to_generic(__cvta_generic_to_shared(Shared + Index))));
}

int main() {
  int *Data;
  cudaMalloc(&Data, 4 * sizeof(int));
  kernel<<<1, 1>>>(Data, 2);
  return cudaDeviceSynchronize();
}
