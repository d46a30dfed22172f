// The functions of cuFFT that only a program which nvcc built can call, since no header of ours
// declares them.
#include "devrt/libraries/algebra/Unsupported.h"
#include "headers/cufft.h"

constexpr auto NotSupported = CUFFT_NOT_SUPPORTED;

WASTE_UNSUPPORTED(cufftGetPlanPropertyInt64)
WASTE_UNSUPPORTED(cufftResetPlanProperty)
WASTE_UNSUPPORTED(cufftSetPlanPropertyInt64)
WASTE_UNSUPPORTED(cufftXtExecDescriptorC2R)
WASTE_UNSUPPORTED(cufftXtExecDescriptorD2Z)
WASTE_UNSUPPORTED(cufftXtExecDescriptorR2C)
WASTE_UNSUPPORTED(cufftXtExecDescriptorZ2D)
WASTE_UNSUPPORTED(cufftXtQueryPlan)
WASTE_UNSUPPORTED(cufftXtSetCallbackSharedSize)
WASTE_UNSUPPORTED(cufftXtSetJITCallback)
WASTE_UNSUPPORTED(cufftXtSetWorkAreaPolicy)
