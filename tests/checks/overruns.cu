// The default check knows each kind of memory, in each engine.
// RUN: %wastecc %s -o %t
// RUN: not %t 2>&1 | FileCheck %s
// RUN: not %waste --engine=scalar %t 2>&1 | FileCheck %s
// RUN: %waste --check=none %t

__device__ int Table[4], Sink;

__global__ void overruns(int Index) {
  __shared__ int Tile[4];
  int Own[4] = {Index, Index};
  Tile[Index % 4] = Own[Index % 3];
  // CHECK: :[[@LINE+1]]:{{.*}} error: 4-byte read 0 bytes past the end of {{.*}} 'Table' {{.*}} [out-of-bounds]
  Sink = Table[Index];
  // CHECK: :[[@LINE+1]]:{{.*}} error: 4-byte write 4 bytes before the start of shared 'Tile' (16 bytes)
  Tile[3 - Index] = Sink;
  // CHECK: :[[@LINE+1]]:{{.*}} error: 4-byte read 4 bytes past the end of {{.*}}local
  Sink += Own[Index + 1];
}

int main() {
  overruns<<<1, 1>>>(4);
  return cudaDeviceSynchronize();
}
