/* NVTX, with which programs mark their phases for a profiler. As wherever no tool is attached, its
   functions do nothing. */
#ifndef NVTX_VERSION
#define NVTX_VERSION 3

#include <stddef.h>
#include <stdint.h>

#define NVTX_API
#define NVTX_DECLSPEC
#define NVTX_INLINE_STATIC static __inline__

#define NVTX_SUCCESS 0
#define NVTX_FAIL 1
#define NVTX_NO_PUSH_POP_TRACKING (-2)

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;
typedef struct nvtxResourceHandle *nvtxResourceHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN = 0, NVTX_COLOR_ARGB = 1 } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN = 0,
  NVTX_MESSAGE_TYPE_ASCII = 1,
  NVTX_MESSAGE_TYPE_UNICODE = 2,
  NVTX_MESSAGE_TYPE_REGISTERED = 3
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN = 0,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64 = 1,
  NVTX_PAYLOAD_TYPE_INT64 = 2,
  NVTX_PAYLOAD_TYPE_DOUBLE = 3,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32 = 4,
  NVTX_PAYLOAD_TYPE_INT32 = 5,
  NVTX_PAYLOAD_TYPE_FLOAT = 6
} nvtxPayloadType_t;

typedef enum nvtxResourceGenericType_t {
  NVTX_RESOURCE_TYPE_UNKNOWN = 0,
  NVTX_RESOURCE_TYPE_GENERIC_POINTER = 0x10001,
  NVTX_RESOURCE_TYPE_GENERIC_HANDLE = 0x10002,
  NVTX_RESOURCE_TYPE_GENERIC_THREAD_NATIVE = 0x10003,
  NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX = 0x10004
} nvtxResourceGenericType_t;

typedef union nvtxMessageValue_t {
  const char *ascii;
  const wchar_t *unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef struct nvtxResourceAttributes_v0 {
  uint16_t version, size;
  int32_t identifierType;
  union identifier_t {
    const void *pValue;
    uint64_t ullValue;
  } identifier;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxResourceAttributes_t;
#define NVTX_RESOURCE_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxResourceAttributes_t))

#define WASTE_UNUSED __attribute__((__unused__))
#define WASTE_DOMAIN nvtxDomainHandle_t domain WASTE_UNUSED
#define WASTE_EVENT const nvtxEventAttributes_t *event WASTE_UNUSED
#define WASTE_IGNORED(type, name, result, ...)                                                     \
  static __inline__ type name(__VA_ARGS__) { return result; }
/* A function whose last parameter is a narrow or a wide string. */
#define WASTE_IGNORED_TEXT(type, name, result, ...)                                                \
  WASTE_IGNORED(type, name##A, result, __VA_ARGS__ char *text WASTE_UNUSED)                        \
  WASTE_IGNORED(type, name##W, result, __VA_ARGS__ wchar_t *text WASTE_UNUSED)
#define WASTE_IGNORED_NAME(name, type)                                                             \
  WASTE_IGNORED_TEXT(void, name, , type what WASTE_UNUSED, const)

/* clang-format off */
WASTE_IGNORED(void, nvtxInitialize, , const void *reserved WASTE_UNUSED)
WASTE_IGNORED_TEXT(void, nvtxMark, , const)
WASTE_IGNORED(void, nvtxMarkEx, , WASTE_EVENT)
WASTE_IGNORED_TEXT(nvtxRangeId_t, nvtxRangeStart, 0, const)
WASTE_IGNORED(nvtxRangeId_t, nvtxRangeStartEx, 0, WASTE_EVENT)
WASTE_IGNORED(void, nvtxRangeEnd, , nvtxRangeId_t range WASTE_UNUSED)
WASTE_IGNORED_TEXT(int, nvtxRangePush, NVTX_NO_PUSH_POP_TRACKING, const)
WASTE_IGNORED(int, nvtxRangePushEx, NVTX_NO_PUSH_POP_TRACKING, WASTE_EVENT)
WASTE_IGNORED(int, nvtxRangePop, NVTX_NO_PUSH_POP_TRACKING, void)
WASTE_IGNORED_NAME(nvtxNameCategory, uint32_t)
WASTE_IGNORED_NAME(nvtxNameOsThread, uint32_t)

WASTE_IGNORED_TEXT(nvtxDomainHandle_t, nvtxDomainCreate, NULL, const)
WASTE_IGNORED(void, nvtxDomainDestroy, , WASTE_DOMAIN)
WASTE_IGNORED(void, nvtxDomainMarkEx, , WASTE_DOMAIN, WASTE_EVENT)
WASTE_IGNORED(nvtxRangeId_t, nvtxDomainRangeStartEx, 0, WASTE_DOMAIN, WASTE_EVENT)
WASTE_IGNORED(void, nvtxDomainRangeEnd, , WASTE_DOMAIN, nvtxRangeId_t range WASTE_UNUSED)
WASTE_IGNORED(int, nvtxDomainRangePushEx, NVTX_NO_PUSH_POP_TRACKING, WASTE_DOMAIN, WASTE_EVENT)
WASTE_IGNORED(int, nvtxDomainRangePop, NVTX_NO_PUSH_POP_TRACKING, WASTE_DOMAIN)
WASTE_IGNORED_TEXT(void, nvtxDomainNameCategory, , WASTE_DOMAIN, uint32_t category WASTE_UNUSED, const)
WASTE_IGNORED_TEXT(nvtxStringHandle_t, nvtxDomainRegisterString, NULL, WASTE_DOMAIN, const)
WASTE_IGNORED(nvtxResourceHandle_t, nvtxDomainResourceCreate, NULL, WASTE_DOMAIN,
              nvtxResourceAttributes_t *attributes WASTE_UNUSED)
WASTE_IGNORED(void, nvtxDomainResourceDestroy, , nvtxResourceHandle_t resource WASTE_UNUSED)
/* clang-format on */

#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA

#endif
