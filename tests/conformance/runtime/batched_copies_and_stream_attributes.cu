// Batches of copies, 3D peer copies, and the identity and attributes of streams.
#include "parts/show.h"
#include <cstring>

int main() {
  cudaStream_t s, t;
  cudaStreamCreateWithPriority(&s, cudaStreamNonBlocking, -1);
  cudaStreamCreate(&t);
  char *d, text[] = "abcdefghijklmnopqrstuvwx", back[25] = {};
  cudaMalloc(&d, 64);
  void* to[] = {d + 16, d + 8, d};
  const void* from[] = {text, text + 8, text + 16};
  size_t sizes[] = {8, 8, 8}, start = 0;
  cudaMemcpyAttributes how = {cudaMemcpySrcAccessOrderDuringApiCall};
  SHOW(cudaMemcpyBatchAsync(to, from, sizes, 3, &how, &start, 1, s));
  memset(text, '-', 24);
  cudaStreamSynchronize(s);
  cudaMemcpy(back, d, 24, cudaMemcpyDeviceToHost);
  printf("%s\n", back);
  SHOW(cudaMemcpyBatchAsync(to, from, sizes, 3, &how, &start, 1, 0));
  SHOW(cudaMemcpyBatchAsync(to, from, sizes, 0, &how, &start, 1, s));
  SHOW(cudaMemcpyBatchAsync(to, from, sizes, 3, &how, &start, 0, s));
  start = 1;
  SHOW(cudaMemcpyBatchAsync(to, from, sizes, 3, &how, &start, 1, s));
  start = 0, how.srcAccessOrder = cudaMemcpySrcAccessOrderInvalid;
  SHOW(cudaMemcpyBatchAsync(to, from, sizes, 3, &how, &start, 1, s));

  cudaMemcpy3DBatchOp op = {};
  op.src.type = op.dst.type = cudaMemcpyOperandTypePointer;
  op.src.op.ptr.ptr = d, op.src.op.ptr.rowLength = 4, op.src.op.ptr.layerHeight = 3;
  op.dst.op.ptr.ptr = text;
  op.extent = make_cudaExtent(3, 2, 2);
  op.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  SHOW(cudaMemcpy3DBatchAsync(1, &op, 0, s));
  cudaStreamSynchronize(s);
  printf("%s\n", text);
  SHOW(cudaMemcpy3DBatchAsync(1, &op, 1, s));
  op.src.op.ptr.rowLength = 2;
  SHOW(cudaMemcpy3DBatchAsync(1, &op, 0, s));

  cudaMemcpy3DPeerParms peer = {};
  peer.srcPtr = make_cudaPitchedPtr(d, 8, 8, 3);
  peer.srcPos = make_cudaPos(2, 1, 0);
  peer.dstPtr = make_cudaPitchedPtr(d + 32, 4, 4, 2);
  peer.extent = make_cudaExtent(4, 2, 1);
  SHOW(cudaMemcpy3DPeer(&peer));
  cudaMemcpy(back, d + 32, 8, cudaMemcpyDeviceToHost);
  printf("%.8s\n", back);
  peer.dstDevice = 99;
  SHOW(cudaMemcpy3DPeerAsync(&peer, s));
  SHOW(cudaMemcpy3DPeer(nullptr));

  unsigned long long ids[4];
  cudaStreamGetId(s, &ids[0]);
  cudaStreamGetId(t, &ids[1]);
  cudaStreamGetId(0, &ids[2]);
  cudaStreamGetId(cudaStreamLegacy, &ids[3]);
  printf("ids differ %d, one default stream %d\n", ids[0] != ids[1] && ids[1] != ids[2], ids[2] == ids[3]);
  SHOW(cudaStreamGetId(s, nullptr));
  cudaStreamAttrValue v = {};
  cudaStreamGetAttribute(s, cudaStreamAttributeSynchronizationPolicy, &v);
  printf("policy %d\n", v.syncPolicy);
  v.syncPolicy = cudaSyncPolicyYield;
  SHOW(cudaStreamSetAttribute(s, cudaStreamAttributeSynchronizationPolicy, &v));
  SHOW(cudaStreamCopyAttributes(t, s));
  cudaStreamGetAttribute(t, cudaStreamAttributeSynchronizationPolicy, &v);
  int priority;
  cudaStreamGetPriority(t, &priority);
  printf("copied policy %d, priority %d\n", v.syncPolicy, priority);
  v.priority = -3;
  SHOW(cudaStreamSetAttribute(t, cudaStreamAttributePriority, &v));
  cudaStreamGetPriority(t, &priority);
  printf("priority %d\n", priority);
  SHOW(cudaStreamGetAttribute(s, cudaLaunchAttributeMemSyncDomainMap, &v));
  printf("domains %d %d\n", v.memSyncDomainMap.default_, v.memSyncDomainMap.remote);
  SHOW(cudaStreamGetAttribute(s, cudaLaunchAttributeCooperative, &v));
  SHOW(cudaStreamDestroy(cudaStreamPerThread));
}
