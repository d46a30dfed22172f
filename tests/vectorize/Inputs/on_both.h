// Runs a function for each index in a kernel and on the host, and compares the memory that it wrote.
#include <cstdio>
#include <cstdlib>
#include <cstring>

template <class T> T *randomBytes(size_t count) {
  unsigned char *bytes;
  cudaMallocManaged(&bytes, count * sizeof(T));
  for (size_t i = 0; i < count * sizeof(T); ++i)
    bytes[i] = rand();
  return reinterpret_cast<T *>(bytes);
}

template <class Work, class T> __global__ void forEach(T *out, const T *in, int count) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count)
    Work()(out, in, i, count);
}

template <class Work, class T> void onBoth(int count = 211) {
  T *in = randomBytes<T>(count), *out = randomBytes<T>(count), *wanted = randomBytes<T>(count);
  memcpy(wanted, out, count * sizeof(T));
  forEach<Work><<<(count + 63) / 64, 64>>>(out, in, count);
  for (int i = 0; i < count; ++i)
    Work()(wanted, in, i, count);
  if (cudaDeviceSynchronize() != cudaSuccess || memcmp(out, wanted, count * sizeof(T)) != 0) {
    printf("wrong: %s\n", __PRETTY_FUNCTION__);
    exit(1);
  }
}
