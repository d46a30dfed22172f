/* cuSOLVER's refactorization. The batched calls, and those that give the factors, fail by name. */
#ifndef CUSOLVERRF_H_
#define CUSOLVERRF_H_

#include "cusolver_common.h"

typedef struct cusolverRfCommon *cusolverRfHandle_t;

typedef enum {
  CUSOLVERRF_RESET_VALUES_FAST_MODE_OFF,
  CUSOLVERRF_RESET_VALUES_FAST_MODE_ON
} cusolverRfResetValuesFastMode_t;

typedef enum {
  CUSOLVERRF_MATRIX_FORMAT_CSR,
  CUSOLVERRF_MATRIX_FORMAT_CSC
} cusolverRfMatrixFormat_t;

typedef enum {
  CUSOLVERRF_UNIT_DIAGONAL_STORED_L,
  CUSOLVERRF_UNIT_DIAGONAL_STORED_U,
  CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_L,
  CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_U
} cusolverRfUnitDiagonal_t;

typedef enum {
  CUSOLVERRF_FACTORIZATION_ALG0,
  CUSOLVERRF_FACTORIZATION_ALG1,
  CUSOLVERRF_FACTORIZATION_ALG2
} cusolverRfFactorization_t;

typedef enum {
  CUSOLVERRF_TRIANGULAR_SOLVE_ALG1 = 1,
  CUSOLVERRF_TRIANGULAR_SOLVE_ALG2,
  CUSOLVERRF_TRIANGULAR_SOLVE_ALG3
} cusolverRfTriangularSolve_t;

typedef enum {
  CUSOLVERRF_NUMERIC_BOOST_NOT_USED,
  CUSOLVERRF_NUMERIC_BOOST_USED
} cusolverRfNumericBoostReport_t;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

cusolverStatus_t cusolverRfCreate(cusolverRfHandle_t *handle);
cusolverStatus_t cusolverRfDestroy(cusolverRfHandle_t handle);
cusolverStatus_t cusolverRfAnalyze(cusolverRfHandle_t handle);
cusolverStatus_t cusolverRfRefactor(cusolverRfHandle_t handle);
cusolverStatus_t cusolverRfBatchAnalyze(cusolverRfHandle_t handle);
cusolverStatus_t cusolverRfBatchRefactor(cusolverRfHandle_t handle);
cusolverStatus_t cusolverRfSetMatrixFormat(cusolverRfHandle_t handle,
                                           cusolverRfMatrixFormat_t format,
                                           cusolverRfUnitDiagonal_t diagonal);
cusolverStatus_t cusolverRfGetMatrixFormat(cusolverRfHandle_t handle,
                                           cusolverRfMatrixFormat_t *format,
                                           cusolverRfUnitDiagonal_t *diagonal);
cusolverStatus_t cusolverRfSetNumericProperties(cusolverRfHandle_t handle, double zero,
                                                double boost);
cusolverStatus_t cusolverRfGetNumericProperties(cusolverRfHandle_t handle, double *zero,
                                                double *boost);
cusolverStatus_t cusolverRfSetAlgs(cusolverRfHandle_t handle,
                                   cusolverRfFactorization_t factorization,
                                   cusolverRfTriangularSolve_t solve);
cusolverStatus_t cusolverRfGetAlgs(cusolverRfHandle_t handle,
                                   cusolverRfFactorization_t *factorization,
                                   cusolverRfTriangularSolve_t *solve);
cusolverStatus_t cusolverRfSetResetValuesFastMode(cusolverRfHandle_t handle,
                                                  cusolverRfResetValuesFastMode_t mode);
cusolverStatus_t cusolverRfGetResetValuesFastMode(cusolverRfHandle_t handle,
                                                  cusolverRfResetValuesFastMode_t *mode);
cusolverStatus_t cusolverRfGetNumericBoostReport(cusolverRfHandle_t handle,
                                                 cusolverRfNumericBoostReport_t *report);
cusolverStatus_t cusolverRfSetupHost(int n, int countA, int *offsetsA, int *columnsA,
                                     double *valuesA, int countL, int *offsetsL, int *columnsL,
                                     double *valuesL, int countU, int *offsetsU, int *columnsU,
                                     double *valuesU, int *p, int *q, cusolverRfHandle_t handle);
cusolverStatus_t cusolverRfSetupDevice(int n, int countA, int *offsetsA, int *columnsA,
                                       double *valuesA, int countL, int *offsetsL, int *columnsL,
                                       double *valuesL, int countU, int *offsetsU, int *columnsU,
                                       double *valuesU, int *p, int *q, cusolverRfHandle_t handle);
cusolverStatus_t cusolverRfResetValues(int n, int countA, int *offsetsA, int *columnsA,
                                       double *valuesA, int *p, int *q, cusolverRfHandle_t handle);
cusolverStatus_t cusolverRfSolve(cusolverRfHandle_t handle, int *p, int *q, int nrhs,
                                 double *scratch, int ldt, double *x, int ldx);
cusolverStatus_t cusolverRfAccessBundledFactorsDevice(cusolverRfHandle_t handle, int *count,
                                                      int **offsets, int **columns,
                                                      double **values);
cusolverStatus_t cusolverRfExtractBundledFactorsHost(cusolverRfHandle_t handle, int *count,
                                                     int **offsets, int **columns, double **values);
cusolverStatus_t cusolverRfExtractSplitFactorsHost(cusolverRfHandle_t handle, int *countL,
                                                   int **offsetsL, int **columnsL, double **valuesL,
                                                   int *countU, int **offsetsU, int **columnsU,
                                                   double **valuesU);
cusolverStatus_t cusolverRfBatchSetupHost(int batch, int n, int countA, int *offsetsA,
                                          int *columnsA, double **valuesA, int countL,
                                          int *offsetsL, int *columnsL, double *valuesL, int countU,
                                          int *offsetsU, int *columnsU, double *valuesU, int *p,
                                          int *q, cusolverRfHandle_t handle);
cusolverStatus_t cusolverRfBatchResetValues(int batch, int n, int countA, int *offsetsA,
                                            int *columnsA, double **valuesA, int *p, int *q,
                                            cusolverRfHandle_t handle);
cusolverStatus_t cusolverRfBatchSolve(cusolverRfHandle_t handle, int *p, int *q, int nrhs,
                                      double *scratch, int ldt, double **x, int ldx);
cusolverStatus_t cusolverRfBatchZeroPivot(cusolverRfHandle_t handle, int *position);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
