// RUN: %wastecc -g %s -o %t
// RUN: not %t unbound 2>&1 | FileCheck %s --check-prefix=UNBOUND
// RUN: not %t trap 2>&1 | FileCheck %s --check-prefix=TRAP
// RUN: not %t freed 2>&1 | FileCheck %s --check-prefix=FREED
texture<float> line;
surface<void, 1> strip;
__device__ float out;

// UNBOUND: findings.cu:[[@LINE+1]]:{{.*}} through a texture or surface reference that is not bound
__global__ void fetch() { out = tex1Dfetch(line, 0); }
// TRAP: findings.cu:[[@LINE+2]]:{{.*}} outside a surface
// FREED: findings.cu:[[@LINE+1]]:{{.*}} freed 16-byte array{{.*}} [use-after-free]
__global__ void read(int x) { out = surf1Dread<float>(strip, x); }

int main(int, char **argv) {
  cudaArray *array;
  cudaMallocArray(&array, &line.channelDesc, 4);
  cudaBindSurfaceToArray(strip, array);
  const char which = argv[1][0];
  if (which == 'f')
    cudaFreeArray(array);
  if (which == 'u')
    fetch<<<1, 1>>>();
  else
    read<<<1, 1>>>(which == 't' ? 16 : 0);
  cudaDeviceSynchronize();
}
