/* MTGP32 in cuRAND's device API. Programs may name its types, and using it is a compile error. */
#ifndef CURAND_MTGP32_H
#define CURAND_MTGP32_H

#include "curand.h"
#include "host_defines.h"

#define MTGP32_STATE_SIZE 1024
#define CURAND_NUM_MTGP32_PARAMS 200

typedef struct mtgp32_params_fast {
  int mexp, pos, sh1, sh2;
  unsigned tbl[16], tmp_tbl[16], flt_tmp_tbl[16], mask;
  unsigned char poly_sha1[21];
} mtgp32_params_fast_t;

typedef struct mtgp32_kernel_params {
  unsigned pos_tbl[CURAND_NUM_MTGP32_PARAMS], param_tbl[CURAND_NUM_MTGP32_PARAMS][16],
      temper_tbl[CURAND_NUM_MTGP32_PARAMS][16], single_temper_tbl[CURAND_NUM_MTGP32_PARAMS][16],
      sh1_tbl[CURAND_NUM_MTGP32_PARAMS], sh2_tbl[CURAND_NUM_MTGP32_PARAMS], mask[1];
} mtgp32_kernel_params_t;

typedef struct curandStateMtgp32 {
  unsigned s[MTGP32_STATE_SIZE];
  int offset, pIdx;
  mtgp32_kernel_params_t *k;
} curandStateMtgp32_t;

/* With an older host compiler, the link names what is missing. */
#if __has_attribute(unavailable)
#define WASTE_NO_MTGP32 __attribute__((unavailable("wastecc's device API lacks MTGP32")))
#else
#define WASTE_NO_MTGP32
#endif

WASTE_NO_MTGP32 extern mtgp32_params_fast_t mtgp32dc_params_fast_11213[];
WASTE_NO_MTGP32 curandStatus_t curandMakeMTGP32Constants(const mtgp32_params_fast_t *sets,
                                                         mtgp32_kernel_params_t *result);
WASTE_NO_MTGP32 curandStatus_t curandMakeMTGP32KernelState(curandStateMtgp32_t *states,
                                                           mtgp32_params_fast_t *sets,
                                                           mtgp32_kernel_params_t *constants,
                                                           int count, unsigned long long seed);
WASTE_NO_MTGP32 __device__ unsigned curand(curandStateMtgp32_t *state);
WASTE_NO_MTGP32 __device__ float curand_mtgp32_single(curandStateMtgp32_t *state);

#endif
