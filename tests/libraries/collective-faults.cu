// Ranks whose calls do not meet get a finding and an error, and do not hang.
// RUN: %wastecc -g -std=c++17 -I%S/Inputs %s -lnccl -o %t
// RUN: export NCCL_SOCKET_IFNAME=lo
// DEFINE: %{check} = 2>&1 | FileCheck %s --check-prefix
// RUN: for fault in COUNT TYPE ROUTINE CROSS RING LEFT OPERAND; do \
// RUN:   not %waste --devices=3 %t all $fault %{check}=$fault || exit; done
// RUN: %if gloo %{ for fault in COUNT CROSS RING KILLED; do not %t processes $fault %{check}=$fault || exit; done %}
// RUN: %t alone %{check}=ALONE
#include "ranks.h"

#include <csignal>

std::string fault;

void run(ncclComm_t comm, int rank) {
  float *data;
  cudaMalloc(&data, 32 * sizeof(float));
  const bool isOdd = rank == 1;
  if (fault == "COUNT" && isOdd)
    // COUNT-DAG: collective-faults.cu:[[@LINE+1]]:{{.*}} error: rank 1 calls ncclAllReduce (7 x float, sum), but rank 0 calls ncclAllReduce (8 x float, sum) [deadlock]
    ncclAllReduce(data, data, 7, ncclFloat, ncclSum, comm, 0);
  else if (fault == "TYPE" && isOdd)
    // TYPE: error: rank 1 calls ncclAllReduce (8 x int32, sum), but rank 0 calls ncclAllReduce (8 x float, sum)
    ncclAllReduce(data, data, 8, ncclInt, ncclSum, comm, 0);
  else if (fault == "ROUTINE" && isOdd)
    // ROUTINE: error: rank 1 calls ncclBroadcast (8 x float, root 2), but rank 0 calls ncclAllReduce
    ncclBroadcast(data, data, 8, ncclFloat, 2, comm, 0);
  else if (fault == "CROSS" && isOdd)
    // CROSS: error: rank 1 calls ncclRecv (8 x float, peer 0), but rank 0 calls ncclAllReduce
    ncclRecv(data, 8, ncclFloat, 0, comm, 0);
  else if (fault == "RING")
    // RING: error: rank {{.}} calls ncclSend (8 x float, peer {{.}}), but rank {{.}} calls ncclSend
    // RING: note: each waits for the other
    ncclSend(data, 8, ncclFloat, (rank + 1) % 3, comm, 0);
  else if (fault == "OPERAND")
    // OPERAND: error: ncclAllGather reads 128000 bytes of 'sendbuff' {{.*}} [out-of-bounds]
    // OPERAND: gives 4
    printf("gives %d\n", ncclAllGather(data, data, 32000, ncclFloat, comm, 0));
  else if (fault == "KILLED" && isOdd)
    // KILLED: error: rank {{.}} calls ncclAllReduce (8 x float, sum), but rank 1 has ended
    // KILLED: has error 6
    raise(SIGKILL);
  else if (fault != "LEFT" || !isOdd)
    // LEFT: error: rank {{.}} calls ncclAllReduce (8 x float, sum), but rank 1 has given up its communicator
    // COUNT-DAG: collective-faults.cu:[[@LINE+1]]:{{.*}} note: rank 0 makes its call here
    ncclAllReduce(data, data, 8, ncclFloat, ncclSum, comm, 0);
  cudaDeviceSynchronize();
  ncclResult_t error;
  ncclCommGetAsyncError(comm, &error);
  // COUNT-DAG: rank 0 has error 5
  // COUNT-DAG: rank 2 has error 5
  printf("rank %d has error %d\n", rank, error);
  ncclCommDestroy(comm);
}

/// One thread makes two ranks.
void misuse() {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  ncclUniqueId id;
  ncclComm_t comms[2];
  for (int secondSize : {2, 3}) {
    ncclGetUniqueId(&id);
    ncclGroupStart();
    ncclCommInitRank(&comms[0], 2, id, 0);
    ncclCommInitRank(&comms[1], secondSize, id, 1);
    const ncclResult_t status = ncclGroupEnd();
    printf("%d: %s\n", status, ncclGetLastError(nullptr));
  }
  // ALONE: 5: ncclGroupEnd is given device 0 for two ranks of one process
  // ALONE: 5: ncclGroupEnd is given {{[23]}} ranks by rank {{.}}, and {{[23]}} by rank

  float *data;
  cudaMalloc(&data, 2 * sizeof(float));
  ncclCommInitAll(comms, 1, nullptr);
  ncclGroupStart();
  ncclAllReduce(data, data + 1, 1, ncclFloat, ncclSum, comms[0], 0);
  // ALONE: collective-faults.cu:[[@LINE+1]]:{{.*}} warning: ncclBroadcast is given a buffer that ncclAllReduce {{.*}} writes in the same group
  ncclBroadcast(data + 1, data + 1, 1, ncclFloat, 0, comms[0], 0);
  ncclGroupEnd();

  ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
  config.blocking = 0;
  ncclGetUniqueId(&id);
  const ncclResult_t status = ncclCommInitRankConfig(comms, 2, id, 0, &config);
  // ALONE: without its peer 7, and aborted 0
  printf("without its peer %d, and aborted %d\n", status, ncclCommAbort(comms[0]));
}

int main(int count, char **arguments) {
  if (count == 2)
    return misuse(), 0;
  fault = arguments[2];
  return runRanks(arguments[1], 3, run);
}
