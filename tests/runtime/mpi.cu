// Each rank of an MPI program has a runtime of its own.

// REQUIRES: mpi
// Open MPI leaks and races by itself.
// UNSUPPORTED: sanitized
// RUN: %wastecc $(mpicxx --showme:compile) %s $(mpicxx --showme:link) -o %t
// RUN: mpirun --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader -np 2 %t | FileCheck %s
// CHECK: total 3072

#include <cstdio>
#include <mpi.h>

__global__ void add(int *sum, int amount) { atomicAdd(sum, amount); }

int main(int argc, char **argv) {
  int rank, *sum, total;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  cudaMallocManaged(&sum, sizeof(int));
  *sum = 0;
  add<<<32, 32>>>(sum, rank + 1);
  cudaDeviceSynchronize();
  MPI_Reduce(sum, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    printf("total %d\n", total);
  MPI_Finalize();
}
