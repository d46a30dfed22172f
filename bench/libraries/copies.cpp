#include "copies.h"

#include <cstring>

int main() {
  using namespace bench;
  const Array<unsigned char> input = bytes_to_copy();
  Array<unsigned char> output(copy_bytes), first(copy_bytes), second(copy_bytes);
  const double ms = best_ms([&] {
    for (size_t size : copy_sizes)
      for (size_t at = 0; at < copy_bytes; at += size) {
        std::memcpy(&first[at], &input[at], size);
        std::memcpy(&second[at], &first[at], size);
        std::memcpy(&output[at], &second[at], size);
      }
  });
  report("copies", ms, output);
}
