/* cuFFT's imitation of FFTW. The toolkit has no such library, so `-lcufftw` fails by name. */
#ifndef _CUFFTW_H_
#define _CUFFTW_H_

#include "cufft.h"

#include <stddef.h>
#include <stdio.h>

#define FFTW_FORWARD (-1)
#define FFTW_BACKWARD 1
#define FFTW_INVERSE 1
#define FFTW_ESTIMATE 1
#define FFTW_MEASURE 2
#define FFTW_PATIENT 3
#define FFTW_EXHAUSTIVE 4
#define FFTW_WISDOM_ONLY 5
#define FFTW_DESTROY_INPUT 8
#define FFTW_PRESERVE_INPUT 12
#define FFTW_UNALIGNED 16

#if defined(complex) && defined(_Complex_I) && !defined(FFTW_NO_Complex)
typedef double _Complex fftw_complex;
typedef float _Complex fftwf_complex;
#else
typedef double fftw_complex[2];
typedef float fftwf_complex[2];
#endif

typedef void *fftw_plan, *fftwf_plan;
typedef struct {
  int n, is, os;
} fftw_iodim, fftwf_iodim;
typedef struct {
  ptrdiff_t n, is, os;
} fftw_iodim64, fftwf_iodim64;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* One kind of transform. The last arguments are the parameters that end a planner's list. */
#define WASTE_FFTW_KIND(P, kind, In, Out, ...)                                                     \
  void *P##_plan_##kind##_1d(int n, In *in, Out *out, __VA_ARGS__);                                \
  void *P##_plan_##kind##_2d(int n0, int n1, In *in, Out *out, __VA_ARGS__);                       \
  void *P##_plan_##kind##_3d(int n0, int n1, int n2, In *in, Out *out, __VA_ARGS__);               \
  void *P##_plan_##kind(int rank, const int *n, In *in, Out *out, __VA_ARGS__);                    \
  void *P##_plan_many_##kind(int rank, const int *n, int batch, In *in, const int *inembed,        \
                             int istride, int idist, Out *out, const int *onembed, int ostride,    \
                             int odist, __VA_ARGS__);                                              \
  void *P##_plan_guru_##kind(int rank, const fftw_iodim *axes, int batch_rank,                     \
                             const fftw_iodim *batch_axes, In *in, Out *out, __VA_ARGS__);         \
  void *P##_plan_guru64_##kind(int rank, const fftw_iodim64 *axes, int batch_rank,                 \
                               const fftw_iodim64 *batch_axes, In *in, Out *out, __VA_ARGS__);     \
  void P##_execute_##kind(void *plan, In *in, Out *out);

#define WASTE_FFTW(P, Real)                                                                        \
  WASTE_FFTW_KIND(P, dft, P##_complex, P##_complex, int sign, unsigned flags)                      \
  WASTE_FFTW_KIND(P, dft_r2c, Real, P##_complex, unsigned flags)                                   \
  WASTE_FFTW_KIND(P, dft_c2r, P##_complex, Real, unsigned flags)                                   \
  void P##_execute(void *plan);                                                                    \
  void P##_destroy_plan(void *plan);                                                               \
  void P##_print_plan(void *plan);                                                                 \
  double P##_cost(void *plan);                                                                     \
  void P##_flops(void *plan, double *additions, double *products, double *fused);                  \
  void *P##_malloc(size_t bytes);                                                                  \
  void P##_free(void *memory);                                                                     \
  void P##_export_wisdom_to_file(FILE *file);                                                      \
  int P##_import_wisdom_from_file(FILE *file);                                                     \
  void P##_set_timelimit(double seconds);                                                          \
  void P##_cleanup(void);

WASTE_FFTW(fftw, double)
WASTE_FFTW(fftwf, float)
#undef WASTE_FFTW
#undef WASTE_FFTW_KIND

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
