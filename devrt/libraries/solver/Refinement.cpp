// cuSOLVER's solvers with iterative refinement, which wastecc lacks. CuPy links them.
#include "devrt/libraries/algebra/Unsupported.h"
#include "headers/cusolver_common.h"

constexpr auto NotSupported = CUSOLVER_STATUS_NOT_SUPPORTED;

#define SOLVERS(Precisions)                                                                        \
  WASTE_UNSUPPORTED(cusolverDn##Precisions##gels)                                                  \
  WASTE_UNSUPPORTED(cusolverDn##Precisions##gels_bufferSize)                                       \
  WASTE_UNSUPPORTED(cusolverDn##Precisions##gesv)                                                  \
  WASTE_UNSUPPORTED(cusolverDn##Precisions##gesv_bufferSize)

SOLVERS(CC)
SOLVERS(CE)
SOLVERS(CK)
SOLVERS(CY)
SOLVERS(DB)
SOLVERS(DD)
SOLVERS(DH)
SOLVERS(DS)
SOLVERS(DX)
SOLVERS(SB)
SOLVERS(SH)
SOLVERS(SS)
SOLVERS(SX)
SOLVERS(ZC)
SOLVERS(ZE)
SOLVERS(ZK)
SOLVERS(ZY)
SOLVERS(ZZ)
SOLVERS(IRSX)

WASTE_UNSUPPORTED(cusolverDnIRSInfosCreate)
WASTE_UNSUPPORTED(cusolverDnIRSInfosDestroy)
WASTE_UNSUPPORTED(cusolverDnIRSInfosGetMaxIters)
WASTE_UNSUPPORTED(cusolverDnIRSInfosGetNiters)
WASTE_UNSUPPORTED(cusolverDnIRSInfosGetOuterNiters)
WASTE_UNSUPPORTED(cusolverDnIRSInfosGetResidualHistory)
WASTE_UNSUPPORTED(cusolverDnIRSInfosRequestResidual)
WASTE_UNSUPPORTED(cusolverDnIRSParamsCreate)
WASTE_UNSUPPORTED(cusolverDnIRSParamsDestroy)
WASTE_UNSUPPORTED(cusolverDnIRSParamsDisableFallback)
WASTE_UNSUPPORTED(cusolverDnIRSParamsEnableFallback)
WASTE_UNSUPPORTED(cusolverDnIRSParamsGetMaxIters)
WASTE_UNSUPPORTED(cusolverDnIRSParamsSetMaxIters)
WASTE_UNSUPPORTED(cusolverDnIRSParamsSetMaxItersInner)
WASTE_UNSUPPORTED(cusolverDnIRSParamsSetRefinementSolver)
WASTE_UNSUPPORTED(cusolverDnIRSParamsSetSolverLowestPrecision)
WASTE_UNSUPPORTED(cusolverDnIRSParamsSetSolverMainPrecision)
WASTE_UNSUPPORTED(cusolverDnIRSParamsSetSolverPrecisions)
WASTE_UNSUPPORTED(cusolverDnIRSParamsSetTol)
WASTE_UNSUPPORTED(cusolverDnIRSParamsSetTolInner)
