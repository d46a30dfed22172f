// What NVTX's functions return when no tool listens.
#include <cstdio>
#include <nvtx3/nvToolsExt.h>

int main() {
  printf("push %d\n", nvtxRangePushA("outer"));
  nvtxEventAttributes_t event = {};
  event.version = NVTX_VERSION;
  event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  event.messageType = NVTX_MESSAGE_TYPE_ASCII;
  event.message.ascii = "inner";
  printf("version %d, size %d\n", event.version, event.size);
  printf("push %d\n", nvtxRangePushEx(&event));
  nvtxMarkA("mark");
  for (int i = 0; i < 3; ++i) printf("pop %d\n", nvtxRangePop());
  nvtxRangeId_t range = nvtxRangeStartA("range");
  printf("range %d\n", (int)range);
  nvtxRangeEnd(range);
}
