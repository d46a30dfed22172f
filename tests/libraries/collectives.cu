// NCCL's routines give the right numbers among the devices of one process, and among processes.
// RUN: %wastecc -std=c++17 -I%S/Inputs %s -lnccl -o %t
// RUN: export NCCL_SOCKET_IFNAME=lo
// RUN: %waste --devices=3 %t all | FileCheck %s
// RUN: %waste --devices=3 --check=race,init,sync %t threads | FileCheck %s
// RUN: %if gloo %{ %t processes | FileCheck %s %}
// CHECK-COUNT-3: rank {{[0-2]}}: 0 wrong
#include "ranks.h"

#include <cuda_fp16.h>

constexpr int Size = 3, Count = 70000;

__global__ void fill(int *data, int count, int rank) {
  for (int at = threadIdx.x; at < count; at += blockDim.x)
    data[at] = at + 1000000 * rank;
}

int valueOf(int rank, int at) { return at + 1000000 * rank; }

void run(ncclComm_t comm, int rank) {
  cudaStream_t stream, other;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  int *in, *out, wrong = 0;
  cudaMalloc(&in, Size * Count * sizeof(int));
  cudaMalloc(&out, Size * Count * sizeof(int));
  auto expect = [&](int line, ncclResult_t status, int count, auto wanted) {
    std::vector<int> got(count);
    cudaMemcpyAsync(got.data(), out, count * sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    bool isRight = status == ncclSuccess;
    for (int at = 0; at < count; ++at)
      isRight &= got[at] == wanted(at);
    if (!isRight)
      printf("rank %d is wrong at line %d\n", rank, line), ++wrong;
  };
#define EXPECT(call, count, value) expect(__LINE__, call, count, [&](int at) { return value; })

  fill<<<1, 64, 0, stream>>>(in, Size * Count, rank);
  const int own = rank * Count, left = (rank + Size - 1) % Size;
  EXPECT(ncclAllReduce(in, out, Count, ncclInt, ncclSum, comm, stream), Count, 3 * valueOf(1, at));
  EXPECT(ncclAllReduce(out, out, Count, ncclInt, ncclAvg, comm, stream), Count, 3 * valueOf(1, at));
  EXPECT(ncclReduce(in, rank == 1 ? out : nullptr, Count, ncclInt, ncclMax, 1, comm, stream), rank == 1 ? Count : 0, valueOf(2, at));
  EXPECT(ncclReduceScatter(in, out, Count, ncclInt, ncclMin, comm, stream), Count, valueOf(0, own + at));
  EXPECT(ncclBroadcast(in, out, Count, ncclInt, 2, comm, stream), Count, valueOf(2, at));
  EXPECT(ncclAllGather(in, out, Count, ncclInt, comm, stream), Size * Count, valueOf(at / Count, at % Count));
  EXPECT(ncclAlltoAll(in, out, Count, ncclInt, comm, stream), Size * Count, valueOf(at / Count, own + at % Count));
  EXPECT(ncclScatter(in, out, Count, ncclInt, 1, comm, stream), Count, valueOf(1, own + at));
  EXPECT(ncclGather(in, out, Count, ncclInt, 0, comm, stream), rank == 0 ? Size * Count : 0, valueOf(at / Count, at % Count));

  // A ring, whose group joins two streams.
  ncclGroupStart();
  ncclSend(in, Count, ncclInt, (rank + 1) % Size, comm, other);
  ncclRecv(out, Count, ncclInt, left, comm, stream);
  EXPECT(ncclGroupEnd(), Count, valueOf(left, at));

  ncclRedOp_t scaled;
  int factor = rank == 2 ? 2 : 0;
  ncclRedOpCreatePreMulSum(&scaled, &factor, ncclInt, ncclScalarHostImmediate, comm);
  EXPECT(ncclAllReduce(in, out, Count, ncclInt, scaled, comm, stream), Count, 2 * valueOf(2, at));

  const __half2 pair(0.5f + rank, -1.0f), sum(4.5f, -3.0f);
  cudaMemcpyAsync(out, &pair, sizeof pair, cudaMemcpyHostToDevice, stream);
  EXPECT(ncclAllReduce(out, out, 2, ncclHalf, ncclSum, comm, stream), 1, *(const int *)&sum);

  // Ranks 2 and 0, in that order, and rank 1 by itself.
  ncclComm_t part;
  ncclCommSplit(comm, rank % 2, -rank, &part, nullptr);
  EXPECT(ncclBroadcast(in, out, Count, ncclInt, 0, part, stream), Count, valueOf(rank == 1 ? 1 : 2, at));
  ncclCommDestroy(part);

  cudaGraph_t graph;
  cudaGraphExec_t twice;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  ncclAllReduce(in, in, Count, ncclInt, ncclSum, comm, stream);
  ncclAllReduce(in, out, Count, ncclInt, ncclMax, comm, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&twice, graph);
  cudaGraphLaunch(twice, stream);
  EXPECT(ncclResult_t(cudaGraphLaunch(twice, stream)), Count, 9 * valueOf(1, at));

  printf("rank %d: %d wrong\n", rank, wrong + (ncclCommDestroy(comm) != ncclSuccess));
}

int main(int, char **arguments) { return runRanks(arguments[1], Size, run); }
