/* Gives an entry of a payload a scope. */
#ifndef NVTX_SEMANTIC_ID_SCOPE_V1
#define NVTX_SEMANTIC_ID_SCOPE_V1 1

#include "nvToolsExtPayload.h"

typedef struct nvtxSemanticsScope_v1 {
  nvtxSemanticsHeader_t header;
  uint64_t scopeId;
} nvtxSemanticsScope_v1, nvtxSemanticsScope_t;

#endif
