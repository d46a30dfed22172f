// std::sort, on one core.
#include "sort.h"

int main() {
  const bench::Array<uint32_t> input = unsorted_keys();
  bench::Array<uint32_t> keys;
  const double ms =
      bench::best_ms([&] { keys = input; }, [&] { std::sort(keys.begin(), keys.end()); });
  bench::report("sort", ms, keys);
}
