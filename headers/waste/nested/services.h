// What the runtime does for kernels that call the runtime API. A pointer here is to a local
// variable of the calling thread, unless it is passed as a number.
#ifndef WASTE_NESTED_SERVICES_H
#define WASTE_NESTED_SERVICES_H

#include "../../driver_types.h"
#include "../../vector_types.h"

namespace __waste {

struct ChildShape {
  dim3 grid, block;
  size_t shared_size;
  cudaStream_t stream;
};

struct ChildBox {
  size_t address, pitch, rows_in_slice;
};

/// A copy, or a fill with `value` if `from` is at 0.
struct ChildTransfer {
  ChildBox to, from;
  cudaExtent extent;
  int value;
  cudaStream_t stream;
};

/// Each has an argument or none, and a number for its answer.
enum class DeviceQuery : unsigned { Device, DeviceCount, Attribute, Limit, CacheConfig, NewHandle };

} // namespace __waste

extern "C" {
#pragma GCC visibility push(default)

// `site` is the caller's abi::Site, and `kernel` the address of a kernel's name.
__device__ void __waste_nested_configure(const __waste::ChildShape *shape) noexcept;
__device__ cudaError_t __waste_nested_launch(const void *site, size_t kernel,
                                             size_t parameters) noexcept;
__device__ cudaError_t __waste_nested_transfer(const void *site,
                                               const __waste::ChildTransfer *transfer) noexcept;
__device__ cudaError_t __waste_nested_wait() noexcept;

// Returns the thread's last error as it was, after replacing it if `replace` is set.
__device__ cudaError_t __waste_nested_last_error(bool replace, cudaError_t error) noexcept;

// These return an answer, or a negated cudaError_t.
__device__ long __waste_nested_query(__waste::DeviceQuery what, int argument, int device) noexcept;
__device__ long __waste_nested_occupancy(size_t kernel, int block_size,
                                         size_t shared_size) noexcept;
__device__ cudaError_t __waste_nested_attributes(size_t kernel,
                                                 cudaFuncAttributes *result) noexcept;

#pragma GCC visibility pop
}

#endif
