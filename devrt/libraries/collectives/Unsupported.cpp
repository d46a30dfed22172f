// The functions of NCCL that only a program which nvcc built can call, since no header of ours
// declares them.
#include "devrt/libraries/algebra/Unsupported.h"
#include "headers/nccl.h"

constexpr auto NotSupported = ncclInvalidUsage;

WASTE_UNSUPPORTED(ncclAllGatherConfig)
WASTE_UNSUPPORTED(ncclAllReduceConfig)
WASTE_UNSUPPORTED(ncclAlltoAllConfig)
WASTE_UNSUPPORTED(ncclBroadcastConfig)
WASTE_UNSUPPORTED(ncclCommGetUniqueId)
WASTE_UNSUPPORTED(ncclCommGrow)
WASTE_UNSUPPORTED(ncclCommMemStats)
WASTE_UNSUPPORTED(ncclCommResume)
WASTE_UNSUPPORTED(ncclCommRevoke)
WASTE_UNSUPPORTED(ncclCommShrink)
WASTE_UNSUPPORTED(ncclCommSuspend)
WASTE_UNSUPPORTED(ncclDevCommCreate)
WASTE_UNSUPPORTED(ncclDevCommDestroy)
WASTE_UNSUPPORTED(ncclGatherConfig)
WASTE_UNSUPPORTED(ncclGetLsaDevicePointer)
WASTE_UNSUPPORTED(ncclGetLsaMultimemDevicePointer)
WASTE_UNSUPPORTED(ncclGetMultimemDevicePointer)
WASTE_UNSUPPORTED(ncclGetPeerDevicePointer)
WASTE_UNSUPPORTED(ncclGroupSimulateEnd)
WASTE_UNSUPPORTED(ncclPutSignal)
WASTE_UNSUPPORTED(ncclReduceConfig)
WASTE_UNSUPPORTED(ncclReduceScatterConfig)
WASTE_UNSUPPORTED(ncclScatterConfig)
WASTE_UNSUPPORTED(ncclSignal)
WASTE_UNSUPPORTED(ncclWaitSignal)
WASTE_UNSUPPORTED(ncclWinGetUserPtr)
