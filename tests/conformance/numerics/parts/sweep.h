// Evaluates expressions on many inputs, and prints a hash of each one's results.
// Run a case with any argument to see every result instead.
//
// A case defines `struct Inputs`, made from a thread's number, and a list `SWEEP(X)` of expressions
// on the members of Inputs. That struct's base supplies the words a, b and c.
#include <cstdio>
#include <cstring>

constexpr unsigned Count = 2048;

__device__ unsigned scramble(unsigned x) {
  x = (x ^ x >> 15) * 0x2c1b3c6d + 0x9e3779b9;
  x = (x ^ x >> 12) * 0x297a2d39;
  return x ^ x >> 15;
}

// The first threads get every pair of the special words.
struct Words {
  unsigned a, b, c;
  template <unsigned n> __device__ Words(unsigned t, const unsigned (&special)[n]) {
    a = t < n * n ? special[t % n] : scramble(t);
    b = t < n * n ? special[t / n] : scramble(t + Count);
    c = t < n * n ? special[scramble(t) % n] : scramble(t + 2 * Count);
  }
};

template <class T> __device__ unsigned long long bitsOf(T value) {
  unsigned long long bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

#define NAME(...) #__VA_ARGS__,
#define STORE(...) *out = bitsOf(__VA_ARGS__), out += Count;
#define SWEEP_MAIN(Inputs, SWEEP)                                                \
  struct Sweep : Inputs {                                                        \
    __device__ Sweep(unsigned t, unsigned long long *out) : Inputs(t) { SWEEP(STORE) } \
  };                                                                             \
  __global__ void sweep(unsigned long long *out) {                               \
    unsigned t = blockIdx.x * blockDim.x + threadIdx.x;                          \
    Sweep(t, out + t);                                                           \
  }                                                                              \
  int main(int argc, char **) {                                                  \
    const char *names[] = {SWEEP(NAME)};                                         \
    unsigned long long *out;                                                     \
    cudaMallocManaged(&out, sizeof names / sizeof *names * Count * sizeof *out); \
    sweep<<<Count / 128, 128>>>(out);                                            \
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));                   \
    for (const char *name : names) show(name, out, argc > 1), out += Count;      \
  }

inline void show(const char *name, const unsigned long long *results, bool all) {
  unsigned long long hash = 0;
  printf("%s:", name);
  for (unsigned t = 0; t < Count; ++t) {
    hash = (hash ^ hash >> 29 ^ results[t]) * 0x9e3779b97f4a7c15;
    if (all) printf(" %llx", results[t]);
  }
  printf(" %08llx\n", hash >> 32);
}
