/* NVTX's counters. They act as they do with no tool attached. */
#ifndef NVTX_COUNTER_TYPEDEFS_V1
#define NVTX_COUNTER_TYPEDEFS_V1

#include "nvToolsExtPayload.h"

#define NVTX_EXT_COUNTERS_COMPATID 0x102
#define NVTX_EXT_COUNTERS_MODULEID 4
#define NVTX_COUNTER_ID_NONE 0
#define NVTX_COUNTER_ID_STATIC_START 0x1000000
#define NVTX_COUNTER_ID_DYNAMIC_START ((uint64_t)1 << 32)
#define NVTX_COUNTER_SAMPLE_ZERO 0
#define NVTX_COUNTER_SAMPLE_UNCHANGED 1
#define NVTX_COUNTER_SAMPLE_UNAVAILABLE 2
#define NVTX_COUNTER_BATCH_FLAG_BEGINTIME_INTERVAL_PAIR ((uint64_t)1 << 32)
#define NVTX_COUNTER_BATCH_FLAG_ENDTIME_INTERVAL_PAIR ((uint64_t)2 << 32)

typedef struct nvtxCounterAttr_v1 {
  size_t structSize;
  uint64_t schemaId;
  const char *name, *description;
  uint64_t scopeId;
  const nvtxSemanticsHeader_t *semantics;
  uint64_t counterId;
} nvtxCounterAttr_v1, nvtxCounterAttr_t;

typedef struct nvtxCounterBatch_v1 {
  uint64_t counterId;
  const void *counters;
  size_t countersSize;
  uint64_t flags;
  const int64_t *timestamps;
  size_t timestampsSize;
} nvtxCounterBatch_v1, nvtxCounterBatch_t;

/* clang-format off */
WASTE_NVTX(uint64_t, nvtxCounterRegister, 0, WASTE_DOMAIN,
           const nvtxCounterAttr_t *counter WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxCounterSampleInt64, 0, WASTE_DOMAIN, uint64_t counter WASTE_UNUSED,
           int64_t value WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxCounterSampleFloat64, 0, WASTE_DOMAIN, uint64_t counter WASTE_UNUSED,
           double value WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxCounterSample, 0, WASTE_DOMAIN, uint64_t counter WASTE_UNUSED,
           const void *value WASTE_UNUSED, size_t bytes WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxCounterSampleNoValue, 0, WASTE_DOMAIN, uint64_t counter WASTE_UNUSED,
           uint8_t reason WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxCounterBatchSubmit, 0, WASTE_DOMAIN,
           const nvtxCounterBatch_t *batch WASTE_UNUSED)
/* clang-format on */

#endif
