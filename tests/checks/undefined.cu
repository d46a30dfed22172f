// An undefined value is reported where it came from, once something depends on it.
// DEFINE: %{check} = FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: %wastecc -arch=sm_90 %s -o %t
// RUN: not %waste --check=init %t 2>&1 | %{check}
// RUN: not %waste --check=all --engine=fibers %t 2>&1 | %{check}
// RUN: not %waste --check=init --engine=scalar %t 2>&1 | %{check}
// RUN: not %waste --check=sync %t 2>&1 | FileCheck %s --check-prefix=SYNC --implicit-check-not=error:

#include <cstdio>

__global__ void branches_on_variable(int *Out) {
  bool Found;
  if (threadIdx.x == 1)
    Found = true;
  // CHECK: :[[@LINE+2]]:{{.*}} error: use of 'Found', which nothing has set, {{.*}} [uninitialized]
  // CHECK: :[[@LINE+1]]:{{.*}} note: the value decides a branch here
  if (Found)
    Out[threadIdx.x] = 1;
}

__global__ void sums_array(int *Out, int Count) {
  float Terms[40];
  for (int I = 0; I < Count; ++I)
    Terms[I] = I;
  float Sum = 0;
  for (int I = 0; I <= Count; ++I)
    // CHECK: :[[@LINE+1]]:{{.*}} error: use of 'Terms', which nothing has set,
    Sum += Terms[I];
  // CHECK: :[[@LINE+1]]:{{.*}} note: the value reaches a result here
  Out[threadIdx.x] = Sum;
}

__global__ void indexes_by_half_a_word(int *Out, int *Fresh) {
  *reinterpret_cast<short *>(Fresh) = 3;
  __threadfence();
  // CHECK: :[[@LINE+1]]:{{.*}} error: read of memory that nothing has written, at offset 0 {{.*}}
  const int Word = *static_cast<volatile int *>(Fresh);
  Out[Word & 0xffff] = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} note: the value makes an address here
  Out[Word >> 16 & 7] = 1;
}

// The report names the first read, and not the one of the copy.
__global__ void passes_through_shared(int *Out) {
  __shared__ int First[32], Second[32];
  if (threadIdx.x != 5)
    First[threadIdx.x] = 1;
  __syncthreads();
  // CHECK: :[[@LINE+2]]:{{.*}} error: read of {{.*}} in shared 'First' at offset 20,
  // CHECK: read by thread (26,0,0)
  Second[threadIdx.x] = First[31 - threadIdx.x] * 3;
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} note: the value reaches a result here
  Out[threadIdx.x] = Second[threadIdx.x ^ 1];
}

__device__ int sum(const int *From, int Count) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: use of 'Parts', which nothing has set,
  return Count == 0 ? 0 : *From + sum(From + 1, Count - 1);
}

__global__ void recurses(int Count) {
  int Parts[4];
  Parts[0] = Parts[1] = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} note: the value reaches a result here
  printf("%d\n", sum(Parts, Count));
}

__global__ void shuffles_from_outside(int *Out) {
  if (threadIdx.x >= 12)
    return;
  // CHECK: :[[@LINE+2]]:{{.*}} error: shuffle from a lane that takes no part, {{.*}} [warp-mask]
  // SYNC: :[[@LINE+1]]:{{.*}} error: shuffle from a lane that takes no part
  const int Next = __shfl_down_sync(0xfff, threadIdx.x, 1);
  Out[threadIdx.x] = Next;
}

__global__ void votes(int *Out, const int *Fresh) {
  const unsigned Votes = __ballot_sync(~0U, threadIdx.x == 7 ? Fresh[1] > 0 : true);
  if (threadIdx.x == 0)
    Out[0] = Votes & 0x7f;
  // CHECK: :[[@LINE-3]]:{{.*}} error: vote in which a lane's value is undefined
  if (threadIdx.x == 1)
    Out[1] = Votes;
}

struct Fields {
  unsigned A : 4, B : 12, C : 16;
};
struct Padded {
  char Tag;
  double Value;
};

__global__ void sets_fields(int *Out, Fields *Global) {
  __shared__ Fields Shared[32];
  Shared[threadIdx.x].A = Global[threadIdx.x].A = 1;
  Global[threadIdx.x].B = 2;
  __syncthreads();
  if (Shared[31 - threadIdx.x].A == 1 && Global[31 - threadIdx.x].B == 2)
    Out[threadIdx.x] = 1;
}

__global__ void copies_and_discards(int *Out, Padded *To, const int *Fresh, int *Copy, int Count) {
  __shared__ Padded Stage[32];
  const int Lane = threadIdx.x;
  Stage[Lane].Tag = 1;
  Stage[Lane].Value = 2;
  __syncthreads();
  To[Lane] = Stage[Lane ^ 1];
  Copy[Lane] = Fresh[Lane];

  const float Garbage = Fresh[Lane] * 0.5F + 1;
  const int Neighbour = __shfl_down_sync(~0U, Lane < Count ? Lane : int(Garbage), 1);
  Out[Lane] = Lane + 1 < Count ? Neighbour : Fresh[Lane] * (Count - 9);
}

template <class T> T *allocate() {
  T *Memory;
  cudaMalloc(&Memory, 32 * sizeof(T));
  return Memory;
}

int main() {
  int *Out = allocate<int>();
  branches_on_variable<<<1, 32>>>(Out);
  sums_array<<<1, 32>>>(Out, 20);
  indexes_by_half_a_word<<<1, 1>>>(Out, allocate<int>());
  passes_through_shared<<<1, 32>>>(Out);
  recurses<<<1, 1>>>(3);
  shuffles_from_outside<<<1, 32>>>(Out);
  votes<<<1, 32>>>(Out, allocate<int>());
  sets_fields<<<1, 32>>>(Out, allocate<Fields>());
  copies_and_discards<<<1, 32>>>(Out, allocate<Padded>(), allocate<int>(), allocate<int>(), 9);
  return cudaDeviceReset();
}
