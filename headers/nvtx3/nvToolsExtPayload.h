/* NVTX's structured payloads. They are ignored, and their ranges have no names in the timeline. */
#ifndef NVTX_PAYLOAD_TYPEDEFS_V1
#define NVTX_PAYLOAD_TYPEDEFS_V1

#include "nvToolsExt.h"

#define NVTX_EXT_PAYLOAD_COMPATID 0x104
#define NVTX_EXT_PAYLOAD_MODULEID 2
#define NVTX_PAYLOAD_TYPE_EXT (-541261815)
#define NVTX_PAYLOAD_ENTRY_FLAG_UNUSED 0
#define NVTX_PAYLOAD_ENTRY_FLAG_POINTER 0x2
#define NVTX_PAYLOAD_ENTRY_FLAG_OFFSET_FROM_BASE 0x4
#define NVTX_PAYLOAD_ENTRY_FLAG_OFFSET_FROM_HERE 0x8
#define NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_FIXED_SIZE 0x10
#define NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_ZERO_TERMINATED 0x20
#define NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_LENGTH_INDEX 0x30
#define NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_LENGTH_PAYLOAD_INDEX 0x40
#define NVTX_PAYLOAD_ENTRY_FLAG_DEEP_COPY 0x100
#define NVTX_PAYLOAD_ENTRY_FLAG_HIDE 0x200
#define NVTX_PAYLOAD_ENTRY_FLAG_EVENT_MESSAGE 0x400
#define NVTX_PAYLOAD_ENTRY_FLAG_TIMESTAMP 0x800
#define NVTX_PAYLOAD_ENTRY_FLAG_RANGE_BEGIN 0x1000
#define NVTX_PAYLOAD_ENTRY_FLAG_RANGE_END 0x2000
#define NVTX_PAYLOAD_ENTRY_FLAG_MARK 0x3000
#define NVTX_PAYLOAD_ENTRY_FLAG_COUNTER 0x4000
#define NVTX_PAYLOAD_ENTRY_FLAG_IS_ARRAY 0x30
#define NVTX_PAYLOAD_ENTRY_TYPE_INVALID 0
#define NVTX_PAYLOAD_ENTRY_TYPE_CHAR 1
#define NVTX_PAYLOAD_ENTRY_TYPE_UCHAR 2
#define NVTX_PAYLOAD_ENTRY_TYPE_SHORT 3
#define NVTX_PAYLOAD_ENTRY_TYPE_USHORT 4
#define NVTX_PAYLOAD_ENTRY_TYPE_INT 5
#define NVTX_PAYLOAD_ENTRY_TYPE_UINT 6
#define NVTX_PAYLOAD_ENTRY_TYPE_LONG 7
#define NVTX_PAYLOAD_ENTRY_TYPE_ULONG 8
#define NVTX_PAYLOAD_ENTRY_TYPE_LONGLONG 9
#define NVTX_PAYLOAD_ENTRY_TYPE_ULONGLONG 10
#define NVTX_PAYLOAD_ENTRY_TYPE_INT8 11
#define NVTX_PAYLOAD_ENTRY_TYPE_UINT8 12
#define NVTX_PAYLOAD_ENTRY_TYPE_INT16 13
#define NVTX_PAYLOAD_ENTRY_TYPE_UINT16 14
#define NVTX_PAYLOAD_ENTRY_TYPE_INT32 15
#define NVTX_PAYLOAD_ENTRY_TYPE_UINT32 16
#define NVTX_PAYLOAD_ENTRY_TYPE_INT64 17
#define NVTX_PAYLOAD_ENTRY_TYPE_UINT64 18
#define NVTX_PAYLOAD_ENTRY_TYPE_FLOAT 19
#define NVTX_PAYLOAD_ENTRY_TYPE_DOUBLE 20
#define NVTX_PAYLOAD_ENTRY_TYPE_LONGDOUBLE 21
#define NVTX_PAYLOAD_ENTRY_TYPE_SIZE 22
#define NVTX_PAYLOAD_ENTRY_TYPE_ADDRESS 23
#define NVTX_PAYLOAD_ENTRY_TYPE_WCHAR 24
#define NVTX_PAYLOAD_ENTRY_TYPE_CHAR8 25
#define NVTX_PAYLOAD_ENTRY_TYPE_CHAR16 26
#define NVTX_PAYLOAD_ENTRY_TYPE_CHAR32 27
#define NVTX_PAYLOAD_ENTRY_TYPE_INFO_ARRAY_SIZE 28
#define NVTX_PAYLOAD_ENTRY_TYPE_BYTE 32
#define NVTX_PAYLOAD_ENTRY_TYPE_INT128 33
#define NVTX_PAYLOAD_ENTRY_TYPE_UINT128 34
#define NVTX_PAYLOAD_ENTRY_TYPE_FLOAT16 42
#define NVTX_PAYLOAD_ENTRY_TYPE_FLOAT32 43
#define NVTX_PAYLOAD_ENTRY_TYPE_FLOAT64 44
#define NVTX_PAYLOAD_ENTRY_TYPE_FLOAT128 45
#define NVTX_PAYLOAD_ENTRY_TYPE_BF16 50
#define NVTX_PAYLOAD_ENTRY_TYPE_TF32 52
#define NVTX_PAYLOAD_ENTRY_TYPE_CATEGORY 68
#define NVTX_PAYLOAD_ENTRY_TYPE_COLOR_ARGB 69
#define NVTX_PAYLOAD_ENTRY_TYPE_SCOPE_ID 70
#define NVTX_PAYLOAD_ENTRY_TYPE_PID_UINT32 71
#define NVTX_PAYLOAD_ENTRY_TYPE_PID_UINT64 72
#define NVTX_PAYLOAD_ENTRY_TYPE_TID_UINT32 73
#define NVTX_PAYLOAD_ENTRY_TYPE_TID_UINT64 74
#define NVTX_PAYLOAD_ENTRY_TYPE_CSTRING 75
#define NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF8 76
#define NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF16 77
#define NVTX_PAYLOAD_ENTRY_TYPE_CSTRING_UTF32 78
#define NVTX_PAYLOAD_ENTRY_TYPE_NVTX_REGISTERED_STRING_HANDLE 80
#define NVTX_PAYLOAD_ENTRY_TYPE_UNION_SELECTOR 100
#define NVTX_TYPE_PAYLOAD_SCHEMA_REFERENCED 1022
#define NVTX_TYPE_PAYLOAD_SCHEMA_RAW 1023
#define NVTX_PAYLOAD_SCHEMA_ID_STATIC_START 0x1000000
#define NVTX_PAYLOAD_SCHEMA_ID_DYNAMIC_START ((uint64_t)1 << 32)
#define NVTX_PAYLOAD_SCHEMA_TYPE_INVALID 0
#define NVTX_PAYLOAD_SCHEMA_TYPE_STATIC 1
#define NVTX_PAYLOAD_SCHEMA_TYPE_DYNAMIC 2
#define NVTX_PAYLOAD_SCHEMA_TYPE_UNION 3
#define NVTX_PAYLOAD_SCHEMA_TYPE_UNION_WITH_INTERNAL_SELECTOR 4
#define NVTX_PAYLOAD_SCHEMA_FLAG_NONE 0
#define NVTX_PAYLOAD_SCHEMA_FLAG_DEEP_COPY 0x2
#define NVTX_PAYLOAD_SCHEMA_FLAG_REFERENCED 0x4
#define NVTX_PAYLOAD_SCHEMA_FLAG_COUNTER_GROUP 0x8
#define NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_PUSHPOP 0x10
#define NVTX_PAYLOAD_SCHEMA_FLAG_RANGE_STARTEND 0x18
#define NVTX_PAYLOAD_SCHEMA_FLAG_MARK 0x20
#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NAME 0x2
#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_TYPE 0x4
#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_FLAGS 0x8
#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ENTRIES 0x10
#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NUM_ENTRIES 0x20
#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_STATIC_SIZE 0x40
#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ALIGNMENT 0x80
#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_SCHEMA_ID 0x100
#define NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_EXTENSION 0x200
#define NVTX_PAYLOAD_ENUM_ATTR_FIELD_NAME 0x2
#define NVTX_PAYLOAD_ENUM_ATTR_FIELD_ENTRIES 0x4
#define NVTX_PAYLOAD_ENUM_ATTR_FIELD_NUM_ENTRIES 0x8
#define NVTX_PAYLOAD_ENUM_ATTR_FIELD_SIZE 0x10
#define NVTX_PAYLOAD_ENUM_ATTR_FIELD_SCHEMA_ID 0x20
#define NVTX_PAYLOAD_ENUM_ATTR_FIELD_EXTENSION 0x40
#define NVTX_SCOPE_NONE 0
#define NVTX_SCOPE_ROOT 1
#define NVTX_SCOPE_CURRENT_HW_MACHINE 2
#define NVTX_SCOPE_CURRENT_HW_SOCKET 3
#define NVTX_SCOPE_CURRENT_HW_CPU_PHYSICAL 4
#define NVTX_SCOPE_CURRENT_HW_CPU_LOGICAL 5
#define NVTX_SCOPE_CURRENT_HW_INNERMOST 15
#define NVTX_SCOPE_CURRENT_HYPERVISOR 16
#define NVTX_SCOPE_CURRENT_VM 17
#define NVTX_SCOPE_CURRENT_KERNEL 18
#define NVTX_SCOPE_CURRENT_CONTAINER 19
#define NVTX_SCOPE_CURRENT_OS 20
#define NVTX_SCOPE_CURRENT_SW_PROCESS 21
#define NVTX_SCOPE_CURRENT_SW_THREAD 22
#define NVTX_SCOPE_CURRENT_SW_INNERMOST 31
#define NVTX_SCOPE_ID_STATIC_START 0x1000000
#define NVTX_SCOPE_ID_DYNAMIC_START ((uint64_t)1 << 32)
#define NVTX_TIMESTAMP_TYPE_NONE 0
#define NVTX_TIMESTAMP_TYPE_TOOL_PROVIDED 1
#define NVTX_TIMESTAMP_TYPE_CPU_TSC 10
#define NVTX_TIMESTAMP_TYPE_CPU_TSC_NONVIRTUALIZED 11
#define NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_REALTIME 12
#define NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_REALTIME_COARSE 13
#define NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC 14
#define NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC_RAW 15
#define NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_MONOTONIC_COARSE 16
#define NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_BOOTTIME 17
#define NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_PROCESS_CPUTIME_ID 18
#define NVTX_TIMESTAMP_TYPE_CPU_CLOCK_GETTIME_THREAD_CPUTIME_ID 19
#define NVTX_TIMESTAMP_TYPE_WIN_QPC 30
#define NVTX_TIMESTAMP_TYPE_WIN_GSTAFT 31
#define NVTX_TIMESTAMP_TYPE_WIN_GSTAFTP 32
#define NVTX_TIMESTAMP_TYPE_C_TIME 40
#define NVTX_TIMESTAMP_TYPE_C_CLOCK 41
#define NVTX_TIMESTAMP_TYPE_C_TIMESPEC_GET 42
#define NVTX_TIMESTAMP_TYPE_CPP_STEADY_CLOCK 50
#define NVTX_TIMESTAMP_TYPE_CPP_HIGH_RESOLUTION_CLOCK 51
#define NVTX_TIMESTAMP_TYPE_CPP_SYSTEM_CLOCK 52
#define NVTX_TIMESTAMP_TYPE_CPP_UTC_CLOCK 53
#define NVTX_TIMESTAMP_TYPE_CPP_TAI_CLOCK 54
#define NVTX_TIMESTAMP_TYPE_CPP_GPS_CLOCK 55
#define NVTX_TIMESTAMP_TYPE_CPP_FILE_CLOCK 56
#define NVTX_TIMESTAMP_TYPE_GPU_GLOBALTIMER 80
#define NVTX_TIME_DOMAIN_ID_NONE 0
#define NVTX_TIME_DOMAIN_ID_STATIC_START 0x1000000
#define NVTX_TIME_DOMAIN_ID_DYNAMIC_START ((uint64_t)1 << 32)
#define NVTX_TIMER_FLAG_NONE 0
#define NVTX_TIMER_FLAG_CLOCK_MONOTONIC 0x2
#define NVTX_TIMER_FLAG_CLOCK_STEADY 0x4
#define NVTX_TIMER_START_UNKNOWN 0
#define NVTX_TIMER_START_SYSTEM_BOOT 1
#define NVTX_TIMER_START_VM_BOOT 2
#define NVTX_TIMER_START_UNIX_EPOCH 3
#define NVTX_TIMER_START_WIN_FILETIME 4
#define NVTX_TIMER_SOURCE_SAFE_CALL_AFTER_PROCESS_TEARDOWN 0
#define NVTX_TIMER_SOURCE_UNSAFE_CALL_AFTER_PROCESS_TEARDOWN 1
#define NVTX_BATCH_FLAG_TIME_SORTED 0
#define NVTX_BATCH_FLAG_TIME_SORTED_PARTIALLY 0x2
#define NVTX_BATCH_FLAG_TIME_SORTED_PER_SCOPE 0x4
#define NVTX_BATCH_FLAG_UNSORTED 0x6
#define NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_TYPE(flags) ((flags) & NVTX_PAYLOAD_ENTRY_FLAG_IS_ARRAY)

typedef struct nvtxPayloadEntryTypeInfo_v1 {
  uint16_t size, align;
} nvtxPayloadEntryTypeInfo_v1, nvtxPayloadEntryTypeInfo_t;

typedef struct nvtxPayloadData_v1 {
  uint64_t schemaId;
  size_t size;
  const void *payload;
} nvtxPayloadData_v1, nvtxPayloadData_t;

typedef struct nvtxSemanticsHeader_v1 {
  uint32_t structSize;
  uint16_t semanticId, version;
  const struct nvtxSemanticsHeader_v1 *next;
} nvtxSemanticsHeader_v1, nvtxSemanticsHeader_t;

typedef struct nvtxPayloadSchemaEntry_v1 {
  uint64_t flags, type;
  const char *name, *description;
  uint64_t arrayOrUnionDetail, offset;
  const nvtxSemanticsHeader_t *semantics;
  const void *reserved;
} nvtxPayloadSchemaEntry_v1, nvtxPayloadSchemaEntry_t;

typedef struct nvtxPayloadSchemaAttr_v1 {
  uint64_t fieldMask;
  const char *name;
  uint64_t type, flags;
  const nvtxPayloadSchemaEntry_t *entries;
  size_t numEntries, payloadStaticSize, packAlign;
  uint64_t schemaId;
  void *extension;
} nvtxPayloadSchemaAttr_v1, nvtxPayloadSchemaAttr_t;

typedef struct nvtxPayloadEnum_v1 {
  const char *name;
  uint64_t value;
  int8_t isFlag;
} nvtxPayloadEnum_v1, nvtxPayloadEnum_t;

typedef struct nvtxPayloadEnumAttr_v1 {
  uint64_t fieldMask;
  const char *name;
  const nvtxPayloadEnum_t *entries;
  size_t numEntries, sizeOfEnum;
  uint64_t schemaId;
  void *extension;
} nvtxPayloadEnumAttr_v1, nvtxPayloadEnumAttr_t;

typedef struct nvtxScopeAttr_v1 {
  size_t structSize;
  const char *path;
  uint64_t parentScope, scopeId;
} nvtxScopeAttr_v1, nvtxScopeAttr_t;

typedef struct nvtxTimeDomainAttr_v1 {
  uint64_t scopeId, timestampTypeId, timeDomainId, timerFlags;
  int64_t timerResolution;
  uint64_t timerStart;
} nvtxTimeDomainAttr_v1, nvtxTimeDomainAttr_t;

typedef struct nvtxSyncPoint_v1 {
  int64_t src, dst;
} nvtxSyncPoint_v1, nvtxSyncPoint_t;

typedef struct nvtxEventBatch_v1 {
  uint64_t eventSchemaId;
  size_t size;
  const void *events;
  uint64_t scope, flags;
  const void *flexData;
  size_t flexDataSize, flexDataOffset;
} nvtxEventBatch_v1, nvtxEventBatch_t;

/* clang-format off */
WASTE_NVTX(uint64_t, nvtxPayloadSchemaRegister, 0, WASTE_DOMAIN,
           const nvtxPayloadSchemaAttr_t *schema WASTE_UNUSED)
WASTE_NVTX(uint64_t, nvtxPayloadEnumRegister, 0, WASTE_DOMAIN,
           const nvtxPayloadEnumAttr_t *names WASTE_UNUSED)
WASTE_NVTX(uint64_t, nvtxScopeRegister, 0, WASTE_DOMAIN, const nvtxScopeAttr_t *scope WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxMarkPayload, nvtxDomainMarkEx(domain, NULL), WASTE_DOMAIN,
           const nvtxPayloadData_t *data WASTE_UNUSED, size_t count WASTE_UNUSED)
WASTE_NVTX(int, nvtxRangePushPayload, nvtxDomainRangePushEx(domain, NULL), WASTE_DOMAIN,
           const nvtxPayloadData_t *data WASTE_UNUSED, size_t count WASTE_UNUSED)
WASTE_NVTX(int, nvtxRangePopPayload, nvtxDomainRangePop(domain), WASTE_DOMAIN,
           const nvtxPayloadData_t *data WASTE_UNUSED, size_t count WASTE_UNUSED)
WASTE_NVTX(nvtxRangeId_t, nvtxRangeStartPayload, nvtxDomainRangeStartEx(domain, NULL), WASTE_DOMAIN,
           const nvtxPayloadData_t *data WASTE_UNUSED, size_t count WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxRangeEndPayload, nvtxDomainRangeEnd(domain, range), WASTE_DOMAIN,
           nvtxRangeId_t range WASTE_UNUSED, const nvtxPayloadData_t *data WASTE_UNUSED,
           size_t count WASTE_UNUSED)
WASTE_NVTX(uint8_t, nvtxDomainIsEnabled, 0, WASTE_DOMAIN)
WASTE_NVTX(int64_t, nvtxTimestampGet, 0, void)
WASTE_NVTX(uint64_t, nvtxTimeDomainRegister, 0, WASTE_DOMAIN,
           const nvtxTimeDomainAttr_t *timer WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxTimerSource, 0, WASTE_DOMAIN, uint64_t timer WASTE_UNUSED,
           uint64_t flags WASTE_UNUSED, int64_t (*now)(void) WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxTimerSourceWithData, 0, WASTE_DOMAIN, uint64_t timer WASTE_UNUSED,
           uint64_t flags WASTE_UNUSED, int64_t (*now)(void *) WASTE_UNUSED,
           void *data WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxTimeSyncPoint, 0, WASTE_DOMAIN, uint64_t from WASTE_UNUSED,
           uint64_t to WASTE_UNUSED, int64_t fromTime WASTE_UNUSED, int64_t toTime WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxTimeSyncPointTable, 0, WASTE_DOMAIN, uint64_t from WASTE_UNUSED,
           uint64_t to WASTE_UNUSED, const nvtxSyncPoint_t *points WASTE_UNUSED,
           size_t count WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxTimestampConversionFactor, 0, WASTE_DOMAIN, uint64_t from WASTE_UNUSED,
           uint64_t to WASTE_UNUSED, double slope WASTE_UNUSED, int64_t fromTime WASTE_UNUSED,
           int64_t toTime WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxEventSubmit, 0, WASTE_DOMAIN, const nvtxPayloadData_t *data WASTE_UNUSED,
           size_t count WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxEventBatchSubmit, 0, WASTE_DOMAIN, const nvtxEventBatch_t *batch WASTE_UNUSED)
/* clang-format on */

#define NVTX_POINTER_AS_PAYLOAD_ULLVALUE(pointer) ((uint64_t)(uintptr_t)(pointer))
#define WASTE_ATTACH(event, list, count)                                                           \
  (event).payloadType = NVTX_PAYLOAD_TYPE_EXT, (event).reserved0 = (count),                        \
  (event).payload.ullValue = NVTX_POINTER_AS_PAYLOAD_ULLVALUE(list);
#define NVTX_PAYLOAD_EVTATTR_SET_MULTIPLE(event, list)                                             \
  WASTE_ATTACH(event, list, sizeof(list) / sizeof(nvtxPayloadData_t))
#define NVTX_PAYLOAD_EVTATTR_SET_DATA(event, data, schema, address, bytes)                         \
  (data)->schemaId = (schema), (data)->payload = (address), (data)->size = (bytes),                \
  WASTE_ATTACH(event, data, 1)
#define NVTX_PAYLOAD_EVTATTR_SET(event, schema, address, bytes)                                    \
  nvtxPayloadData_t __wastePayload;                                                                \
  NVTX_PAYLOAD_EVTATTR_SET_DATA(*(event), &__wastePayload, schema, address, bytes)
#define nvtxPayloadRangePush(domain, event, schema, address, bytes)                                \
  ((void)(schema), (void)(address), (void)(bytes), (void)nvtxDomainRangePushEx(domain, event))
#define nvtxPayloadMark(domain, event, schema, address, bytes)                                     \
  ((void)(schema), (void)(address), (void)(bytes), nvtxDomainMarkEx(domain, event))

#endif
