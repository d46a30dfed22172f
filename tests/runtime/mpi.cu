// Each rank of an MPI program has a runtime of its own, and MPI takes its device pointers.

// REQUIRES: mpi
// Open MPI leaks and races by itself.
// UNSUPPORTED: sanitized
// RUN: mkdir -p %t.home && export HOME=%t.home
// RUN: %wastecc $(mpicxx --showme:compile) %s $(mpicxx --showme:link) -o %t
// RUN: mpirun --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader -np 2 %t | FileCheck %s
// CHECK: total 3072
// CHECK: from the devices 1024 2048 and 3072
// RUN: not mpirun --allow-run-as-root --mca btl self -np 1 %t overrun 2>&1 | FileCheck %s --check-prefix=PAST
// PAST: error: MPI_Bcast uses 16 bytes {{.*}} 4 bytes past its end [out-of-bounds]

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

  int *onDevice, all[3];
  MPI_Request request;
  cudaMalloc(&onDevice, sizeof all);
  cudaMemcpy(onDevice + rank, sum, sizeof(int), cudaMemcpyDefault);
  MPI_Allreduce(onDevice + rank, onDevice + 2, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Iallgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, onDevice, 1, MPI_INT, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  cudaMemcpy(all, onDevice, sizeof all, cudaMemcpyDefault);
  if (rank == 0)
    printf("from the devices %d %d and %d\n", all[0], all[1], all[2]);
  if (argc > 1)
    MPI_Bcast(onDevice, 4, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Finalize();
}
