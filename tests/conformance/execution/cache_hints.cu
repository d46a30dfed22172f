// Loads and stores with cache hints, of scalars, vectors and 16-bit floats.
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// Each of ten threads moves its element by another pair of functions.
template <class T> __global__ void reverse(const T* in, T* out) {
  const int t = threadIdx.x;
  const T* from = in + t;
  T* to = out + 9 - t;
  const T x = t % 6 == 0 ? __ldg(from) : t % 6 == 1 ? __ldca(from) : t % 6 == 2 ? __ldcg(from)
            : t % 6 == 3 ? __ldcs(from) : t % 6 == 4 ? __ldlu(from) : __ldcv(from);
  if (t % 4 == 0) __stwb(to, x);
  else if (t % 4 == 1) __stcg(to, x);
  else if (t % 4 == 2) __stcs(to, x);
  else __stwt(to, x);
}

template <class T> void check() {
  unsigned char* bytes;
  constexpr int size = 10 * sizeof(T);
  cudaMallocManaged(&bytes, 2 * size);
  for (int i = 0; i < size; ++i) bytes[i] = (i * 7 + 1) % 61;
  reverse<<<1, 10>>>((const T*)bytes, (T*)(bytes + size));
  printf("%zu bytes, status %d:", sizeof(T), cudaDeviceSynchronize());
  for (int i = 0; i < size; i += sizeof(T)) printf(" %d-%d", bytes[size + i], bytes[size + i + sizeof(T) - 1]);
  puts("");
}

template <class... T> void checkEach() { (check<T>(), ...); }

int main() { checkEach<signed char, long long, float, uchar4, int4, double2, __half, __nv_bfloat162>(); }
