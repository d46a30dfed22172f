// Device arrays of small numbers, for the cases of the linear algebra libraries.
#include <cmath>
#include <cstdio>
#include <cuComplex.h>
#include <initializer_list>
#include <vector>

template <class T> void assign(T& to, int re, int) { to = T(float(re)); }
inline void assign(cuComplex& to, int re, int im) { to = {float(re), float(im)}; }
inline void assign(cuDoubleComplex& to, int re, int im) { to = {double(re), double(im)}; }

inline double rounded(double x) { return std::round(x * 256) / 256 + 0.0; }
template <class T> void put(T x) { printf(" %.5g", rounded(float(x))); }
inline void put(cuComplex x) { printf(" %.5g%+.5gi", rounded(x.x), rounded(x.y)); }
inline void put(cuDoubleComplex x) { printf(" %.5g%+.5gi", rounded(x.x), rounded(x.y)); }

template <class T> T* upload(const std::vector<T>& values) {
  T* device;
  cudaMalloc(&device, values.size() * sizeof(T));
  cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

template <class T> std::vector<T> download(const T* device, int count) {
  std::vector<T> values(count);
  cudaDeviceSynchronize();
  cudaMemcpy(values.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost);
  return values;
}

// None of the real parts is 0.
template <class T> T* numbers(int seed, int count = 64) {
  std::vector<T> values(count);
  for (int i = 0; i < count; ++i) {
    const int re = (i * i * seed + i * 3 + seed) % 11 - 5;
    assign(values[i], re == 0 ? 6 : re, (i * seed + 1) % 5 - 2);
  }
  return upload(values);
}

template <class T> void show(const char* what, int status, const T* device, int count) {
  printf("%s: status %d,", what, status);
  for (T x : download(device, count)) put(x);
  puts("");
}

// Runs the call with `out` naming fresh numbers, and prints the first few afterwards.
#define CHANGES(T, count, function, ...)                      \
  do {                                                        \
    T* out = numbers<T>(7, 512);                              \
    show(#function, function(__VA_ARGS__), out, count);       \
  } while (0)
#define STATUS(call) printf("%s: %d\n", #call, call)
