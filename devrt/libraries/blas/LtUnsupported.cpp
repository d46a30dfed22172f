// The functions of cuBLASLt that only a program which nvcc built can call, since no header of ours
// declares them.
#include "devrt/libraries/algebra/Unsupported.h"
#include "headers/cublas_api.h"

constexpr auto NotSupported = CUBLAS_STATUS_NOT_SUPPORTED;

WASTE_UNSUPPORTED(cublasLtEmulationDescCreate)
WASTE_UNSUPPORTED(cublasLtEmulationDescDestroy)
WASTE_UNSUPPORTED(cublasLtEmulationDescGetAttribute)
WASTE_UNSUPPORTED(cublasLtEmulationDescInit_internal)
WASTE_UNSUPPORTED(cublasLtEmulationDescSetAttribute)
WASTE_UNSUPPORTED(cublasLtHeuristicsCacheGetCapacity)
WASTE_UNSUPPORTED(cublasLtHeuristicsCacheSetCapacity)
WASTE_UNSUPPORTED(cublasLtLoggerForceDisable)
WASTE_UNSUPPORTED(cublasLtLoggerOpenFile)
WASTE_UNSUPPORTED(cublasLtLoggerSetCallback)
WASTE_UNSUPPORTED(cublasLtLoggerSetFile)
WASTE_UNSUPPORTED(cublasLtLoggerSetLevel)
WASTE_UNSUPPORTED(cublasLtLoggerSetMask)
