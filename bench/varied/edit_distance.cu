#include "cuda_host.h"
#include "edit_distance.h"

__global__ void compare(const char *words, const char *wanted, int length, int *distances) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  distances[i] = edit_distance(words + i * length, wanted, length);
}

int main() {
  using namespace bench;
  Words p;
  DeviceArray<char> words(p.words), wanted(p.wanted);
  DeviceArray<int> distances(p.n);
  double ms = best_ms([&] {
    compare<<<p.n / 128, 128>>>(words.get(), wanted.get(), p.length, distances.get());
    synchronize();
  });
  report("edit_distance", ms, distances.download());
}
