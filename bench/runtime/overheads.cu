// What the runtime's own services cost, above all those that workers may contend for. Give it the
// names of some rows, or none for all. It ends with findings, since one row repeats a fault.
#include "../common/cuda_host.h"

#include <cooperative_groups.h>
#include <cstring>
#include <functional>
#include <string>

using namespace bench;

constexpr int blocks = 64, threads = 32, turns = 100;

__global__ void churn() {
  for (int turn = 0; turn < turns; ++turn) {
    volatile int *block = static_cast<int *>(malloc(64));
    *block = turn;
    free(const_cast<int *>(block));
  }
}

__global__ void meet() {
  for (int turn = 0; turn < turns; ++turn)
    cooperative_groups::this_grid().sync();
}

__global__ void overrun(volatile int *one) {
  for (int turn = 0; turn < turns; ++turn)
    one[1 + threadIdx.x];
}

struct Node {
  Node *next;
};

__global__ void chase(Node **nodes, Node **ends) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  Node *at = nodes[i];
  for (int turn = 0; turn < turns; ++turn)
    at = at->next;
  ends[i] = at;
}

__global__ void nothing() {}

// Each row gives the nanoseconds of one operation.
template <class Work> static double each_of(double count, Work work) {
  const double ms = best_ms([&] {
    work();
    synchronize();
  });
  return 1e6 * ms / count;
}

static double grid_barrier() {
  return each_of(turns, [] {
    check(cudaLaunchCooperativeKernel(reinterpret_cast<void *>(meet), blocks, threads, nullptr));
  });
}

static double repeated_finding() {
  DeviceArray<int> one(1);
  return each_of(blocks * threads * turns, [&] { overrun<<<blocks, threads>>>(one.get()); });
}

static double pointer_step(bool is_managed) {
  constexpr int count = blocks * threads;
  Array<Node *> nodes(count);
  for (Node *&node : nodes)
    check(is_managed ? cudaMallocManaged(&node, sizeof(Node)) : cudaMalloc(&node, sizeof(Node)));
  for (int i = 0; i < count; ++i)
    check(cudaMemcpy(nodes[i], &nodes[(5 * i + 1) % count], sizeof(Node), cudaMemcpyDefault));
  DeviceArray<Node *> starts(nodes), ends(count);
  const double time =
      each_of(count * turns, [&] { chase<<<blocks, threads>>>(starts.get(), ends.get()); });
  for (Node *node : nodes)
    check(cudaFree(node));
  return time;
}

static double allocation(int count, bool is_managed) {
  Array<void *> all(count);
  return each_of(count, [&] {
    for (void *&one : all)
      check(is_managed ? cudaMallocManaged(&one, 16) : cudaMalloc(&one, 16));
    for (void *one : all)
      check(cudaFree(one));
  });
}

static double copy(size_t size, int count) {
  Array<char> host(size);
  DeviceArray<char> device(size);
  return each_of(count, [&] {
    for (int i = 0; i < count; ++i)
      device.upload(host);
  });
}

static double launch() {
  constexpr int count = 10000;
  return each_of(count, [] {
    for (int i = 0; i < count; ++i)
      nothing<<<1, 1>>>();
  });
}

int main(int argc, char **argv) {
  const std::pair<std::string, std::function<double()>> rows[] = {
      {"heap_block",
       [] { return each_of(blocks * threads * turns, [] { churn<<<blocks, threads>>>(); }); }},
      {"grid_barrier", grid_barrier},
      {"device_pointer", [] { return pointer_step(false); }},
      {"managed_pointer", [] { return pointer_step(true); }},
      {"device_allocation", [] { return allocation(10000, false); }},
      {"managed_allocation", [] { return allocation(10000, true); }},
      {"managed_allocation_of_many", [] { return allocation(100000, true); }},
      {"copy_4KB", [] { return copy(4096, 10000); }},
      {"launch", launch},
      {"repeated_finding", repeated_finding}};
  for (const auto &[name, measure] : rows)
    if (argc == 1 || std::count(argv + 1, argv + argc, name))
      std::printf("%-28s %9.1f ns\n", name.c_str(), measure());
}
