// cudaMemcpy to the device, within it and back.
#include "copies.h"
#include "cuda_host.h"

int main() {
  using namespace bench;
  const Array<unsigned char> input = bytes_to_copy();
  Array<unsigned char> output(copy_bytes);
  DeviceArray<unsigned char> first(copy_bytes), second(copy_bytes);
  const double ms = best_ms([&] {
    for (size_t size : copy_sizes)
      for (size_t at = 0; at < copy_bytes; at += size) {
        check(cudaMemcpy(first.get() + at, &input[at], size, cudaMemcpyHostToDevice));
        check(cudaMemcpy(second.get() + at, first.get() + at, size, cudaMemcpyDeviceToDevice));
        check(cudaMemcpy(&output[at], second.get() + at, size, cudaMemcpyDeviceToHost));
      }
  });
  report("copies", ms, output);
}
