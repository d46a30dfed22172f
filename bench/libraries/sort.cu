// thrust::sort, which runs CUB's radix sort.
#include "cuda_host.h"
#include "sort.h"

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

int main() {
  const bench::Array<uint32_t> input = unsorted_keys();
  bench::DeviceArray<uint32_t> keys(input.size());
  const auto sort = [&] {
    thrust::sort(thrust::device, keys.get(), keys.get() + input.size());
    bench::synchronize();
  };
  const double ms = bench::best_ms([&] { keys.upload(input); }, sort);
  bench::report("sort", ms, keys.download());
}
