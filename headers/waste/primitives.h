// Declares the few device operations that C++ cannot express.
#ifndef WASTE_PRIMITIVES_H
#define WASTE_PRIMITIVES_H

extern "C" {

#define WASTE_PRIMITIVE(id, name, result, parameters, ...)                                         \
  __device__ result __waste_##name parameters noexcept;
#define WASTE_MEETING(id, name, result, parameters, ...)                                           \
  __device__ result __waste_##name parameters noexcept;
#include "primitives.def"

// No engine has a meaning of its own for this. Like a failed assertion, it calls the runtime.
[[noreturn]] __device__ void __waste_trap() noexcept;

// What __waste_launch_fact tells.
enum {
  __waste_cluster_dim_x,
  __waste_cluster_dim_y,
  __waste_cluster_dim_z,
  __waste_has_clusters,
  __waste_is_cooperative,
  __waste_dynamic_shared_size,
  __waste_multiprocessor,
  // The bytes from a shared variable of one block of a cluster to that of the next in rank.
  __waste_shared_stride,
  __waste_static_shared_size,
  __waste_launch_number
};
}

#endif
