/* NVTX, with which programs mark their phases for a profiler. Ranges and marks go to the
   timeline, if the run keeps one; names, colours and payloads are ignored. */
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

enum {
  WASTE_NVTX_MARK,
  WASTE_NVTX_START,
  WASTE_NVTX_END,
  WASTE_NVTX_PUSH,
  WASTE_NVTX_POP,
  WASTE_NVTX_REGISTER
};

/* The runtime's, if the program has one. The subject is a message, or the range to end. */
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((__weak__, __visibility__("default"))) int64_t
    __wasteNvtx(int action, nvtxDomainHandle_t domain, int messageType, uintptr_t subject);

static __inline__ int64_t __wasteNvtxSend(int action, nvtxDomainHandle_t domain, int messageType,
                                          uintptr_t subject) {
  if (__wasteNvtx)
    return __wasteNvtx(action, domain, messageType, subject);
  return action == WASTE_NVTX_PUSH || action == WASTE_NVTX_POP ? NVTX_NO_PUSH_POP_TRACKING : 0;
}

#define WASTE_UNUSED __attribute__((__unused__))
#define WASTE_DOMAIN nvtxDomainHandle_t domain WASTE_UNUSED
#define WASTE_EVENT const nvtxEventAttributes_t *event
#define WASTE_NVTX(type, name, result, ...)                                                        \
  static __inline__ type name(__VA_ARGS__) { return result; }
#define WASTE_NVTX_VOID(name, call, ...)                                                           \
  static __inline__ void name(__VA_ARGS__) { (void)call; }
#define WASTE_SEND(action, domain, type, subject)                                                  \
  __wasteNvtxSend(WASTE_NVTX_##action, domain, NVTX_MESSAGE_##type, (uintptr_t)(subject))
#define WASTE_SEND_EVENT(action, domain)                                                           \
  __wasteNvtxSend(WASTE_NVTX_##action, domain, event ? event->messageType : 0,                     \
                  event ? (uintptr_t)event->message.ascii : 0)
/* Functions whose last parameter is a narrow or a wide string. */
#define WASTE_NVTX_TEXT(type, name, action, ...)                                                   \
  WASTE_NVTX(type, name##A, (type)WASTE_SEND(action, NULL, TYPE_ASCII, text),                      \
             __VA_ARGS__ char *text)                                                               \
  WASTE_NVTX(type, name##W, (type)WASTE_SEND(action, NULL, TYPE_UNICODE, text),                    \
             __VA_ARGS__ wchar_t *text)
#define WASTE_IGNORED_TEXT(name, ...)                                                              \
  WASTE_NVTX_VOID(name##A, text, __VA_ARGS__, const char *text)                                    \
  WASTE_NVTX_VOID(name##W, text, __VA_ARGS__, const wchar_t *text)
#define WASTE_IGNORED_NAME(name, type) WASTE_IGNORED_TEXT(name, type what WASTE_UNUSED)

/* clang-format off */
WASTE_NVTX_VOID(nvtxInitialize, reserved, const void *reserved)
WASTE_NVTX_VOID(nvtxMarkA, WASTE_SEND(MARK, NULL, TYPE_ASCII, text), const char *text)
WASTE_NVTX_VOID(nvtxMarkW, WASTE_SEND(MARK, NULL, TYPE_UNICODE, text), const wchar_t *text)
WASTE_NVTX_VOID(nvtxMarkEx, WASTE_SEND_EVENT(MARK, NULL), WASTE_EVENT)
WASTE_NVTX_TEXT(nvtxRangeId_t, nvtxRangeStart, START, const)
WASTE_NVTX(nvtxRangeId_t, nvtxRangeStartEx, (nvtxRangeId_t)WASTE_SEND_EVENT(START, NULL), WASTE_EVENT)
WASTE_NVTX_VOID(nvtxRangeEnd, WASTE_SEND(END, NULL, UNKNOWN, range), nvtxRangeId_t range)
WASTE_NVTX_TEXT(int, nvtxRangePush, PUSH, const)
WASTE_NVTX(int, nvtxRangePushEx, (int)WASTE_SEND_EVENT(PUSH, NULL), WASTE_EVENT)
WASTE_NVTX(int, nvtxRangePop, (int)WASTE_SEND(POP, NULL, UNKNOWN, 0), void)
WASTE_IGNORED_NAME(nvtxNameCategory, uint32_t)
WASTE_IGNORED_NAME(nvtxNameOsThread, uint32_t)

WASTE_NVTX_TEXT(nvtxDomainHandle_t, nvtxDomainCreate, REGISTER, const)
WASTE_NVTX_VOID(nvtxDomainDestroy, domain, WASTE_DOMAIN)
WASTE_NVTX_VOID(nvtxDomainMarkEx, WASTE_SEND_EVENT(MARK, domain), WASTE_DOMAIN, WASTE_EVENT)
WASTE_NVTX(nvtxRangeId_t, nvtxDomainRangeStartEx, (nvtxRangeId_t)WASTE_SEND_EVENT(START, domain),
           WASTE_DOMAIN, WASTE_EVENT)
WASTE_NVTX_VOID(nvtxDomainRangeEnd, WASTE_SEND(END, domain, UNKNOWN, range), WASTE_DOMAIN,
                nvtxRangeId_t range)
WASTE_NVTX(int, nvtxDomainRangePushEx, (int)WASTE_SEND_EVENT(PUSH, domain), WASTE_DOMAIN, WASTE_EVENT)
WASTE_NVTX(int, nvtxDomainRangePop, (int)WASTE_SEND(POP, domain, UNKNOWN, 0), WASTE_DOMAIN)
WASTE_IGNORED_TEXT(nvtxDomainNameCategory, WASTE_DOMAIN, uint32_t category WASTE_UNUSED)
WASTE_NVTX_TEXT(nvtxStringHandle_t, nvtxDomainRegisterString, REGISTER, WASTE_DOMAIN, const)
WASTE_NVTX(nvtxResourceHandle_t, nvtxDomainResourceCreate, NULL, WASTE_DOMAIN,
           nvtxResourceAttributes_t *attributes WASTE_UNUSED)
WASTE_NVTX_VOID(nvtxDomainResourceDestroy, resource, nvtxResourceHandle_t resource)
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
