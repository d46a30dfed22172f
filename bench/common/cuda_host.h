// Device arrays and error checks for the CUDA forms.
#pragma once

#include <cuda_runtime.h>

#include <cstdlib>

#include "bench.h"

namespace bench {

inline void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

inline void synchronize() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

template <class T> class DeviceArray {
public:
  explicit DeviceArray(size_t size) : size_(size) {
    check(cudaMalloc(&data_, size * sizeof(T)));
    device_bytes.add(size * sizeof(T));
  }
  explicit DeviceArray(const Array<T> &host) : DeviceArray(host.size()) { upload(host); }
  DeviceArray(const DeviceArray &) = delete;
  DeviceArray &operator=(const DeviceArray &) = delete;
  ~DeviceArray() {
    cudaFree(data_);
    device_bytes.remove(size_ * sizeof(T));
  }

  T *get() const { return data_; }

  // Overwrites the first host.size() elements.
  void upload(const Array<T> &host) {
    check(cudaMemcpy(data_, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  }

  Array<T> download() const {
    Array<T> host(size_);
    check(cudaMemcpy(host.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return host;
  }

private:
  T *data_ = nullptr;
  size_t size_;
};

} // namespace bench
