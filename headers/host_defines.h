/* CUDA's qualifiers for functions and variables. Outside a CUDA file, most of them mean nothing. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#ifdef __CUDACC__

/* The rewriter gives these their meaning. They are macros because programs test them with #ifdef.
 */
#define __host__ __host__
#define __device__ __device__
#define __global__ __global__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__

#define __launch_bounds__(...) __attribute__((annotate("waste.launch_bounds", __VA_ARGS__)))

#define __cluster_dims__(...) __attribute__((annotate("waste.cluster_dims", ##__VA_ARGS__)))
#define __block_size__(...) __attribute__((unavailable("__block_size__ is not supported")))

/* A const kernel parameter is never copied, so the rewriter only checks that it is const. */
#define __grid_constant__ __attribute__((annotate("waste.grid_constant")))

/* The rewriter sets the enumerators of each instance. */
extern "C++" {
template <class> struct __waste_lambda_traits {
  enum { __on_device = 0, __on_both = 0, __names_result = 0 };
};
}
#define __nv_is_extended_device_lambda_closure_type(...)                                           \
  (::__waste_lambda_traits<__VA_ARGS__>::__on_device != 0)
#define __nv_is_extended_host_device_lambda_closure_type(...)                                      \
  (::__waste_lambda_traits<__VA_ARGS__>::__on_both != 0)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)                             \
  (::__waste_lambda_traits<__VA_ARGS__>::__names_result != 0)

/* CUDA files are compiled under GCC's version number, for which the C library would use two
   extensions that Clang lacks. */
#include <features.h>
#undef __va_arg_pack
#undef __va_arg_pack_len
#undef __attr_dealloc
#define __attr_dealloc(deallocator, argument)

#else

#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __global__
#define __global__
#endif
#ifndef __shared__
#define __shared__
#endif
#ifndef __constant__
#define __constant__
#endif
#ifndef __managed__
#define __managed__
#endif
#ifndef __cluster_dims__
#define __cluster_dims__(...)
#endif
#ifndef __launch_bounds__
#define __launch_bounds__(...)
#endif

#endif

#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
#define __builtin_align__(bytes) __align__(bytes)
#define __no_return__ __attribute__((noreturn))

#ifndef __grid_constant__
#define __grid_constant__
#endif

/* Hints to a GPU's compiler. */
#define __inline_hint__
#define __nv_pure__
#define __maxnreg__(registers)
#define __local_maxnreg__(registers)

/* Found in the declarations of libraries that are written for CUDA. */
#define __device_builtin__
#define __cudart_builtin__
#define CUDARTAPI

#endif
