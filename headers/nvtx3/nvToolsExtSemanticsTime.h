/* Says which clock a time in a payload is from. */
#ifndef NVTX_SEMANTIC_ID_TIME_V1
#define NVTX_SEMANTIC_ID_TIME_V1 2

#include "nvToolsExtPayload.h"

#define NVTX_TIME_SEMANTIC_VERSION 1

typedef struct nvtxSemanticsTime_v1 {
  nvtxSemanticsHeader_t header;
  uint64_t timeDomainId;
} nvtxSemanticsTime_v1, nvtxSemanticsTime_t;

#endif
