#include "devrt/api/runtime/Entry.h"

#include "devrt/api/common/Contexts.h"
#include "devrt/api/common/DriverForms.h"
#include "devrt/api/common/Errors.h"
#include "devrt/base/options/Devices.h"
#include "devrt/base/report/Finding.h"
#include "devrt/core/stream/HostFunction.h"

#include <utility>

namespace waste::runtime {
namespace {

thread_local cudaError_t LastError = cudaSuccess;

/// A program may well look for a device, and do without.
void explainMissingDevice(std::string_view Name) {
  static std::atomic<bool> HasSaid = false;
  if (device::visibleCount() == 0 && !Name.starts_with("cudaGet") && !HasSaid.exchange(true))
    report::printError(std::string(Name) + " fails, since CUDA_VISIBLE_DEVICES " +
                       (device::isNamedTwice() ? "names a device twice" : "shows no device"));
}

} // namespace

cudaError_t admit(const char *Name, api::Needs Wanted) {
  if (Wanted == api::Needs::Nothing)
    return cudaSuccess;
  const cudaError_t Error =
      Wanted == api::Needs::Context ? api::provideContext() : api::initialize();
  if (Error != cudaSuccess)
    explainMissingDevice(Name);
  return Error;
}

cudaError_t finish(cudaError_t Result) {
  // A host function may be running on the thread that synchronizes, whose error this is not.
  if (Result != cudaSuccess && Result != cudaErrorNotReady && !stream::isInHostFunction())
    LastError = Result;
  return Result;
}

cudaError_t getLastError() { return std::exchange(LastError, cudaSuccess); }
// Every program calls this as it starts, before it can set CUDA_VISIBLE_DEVICES. So it needs
// nothing.
cudaError_t peekAtLastError() { return LastError; }

cudaError_t getDriverEntryPoint(const char *Name, void **Function, unsigned long long Flags,
                                cudaDriverEntryPointQueryResult *Status) {
  return api::findDriverForm(Name, Function, CUDART_VERSION, Flags, Status);
}

cudaError_t getDriverEntryPointByVersion(const char *Name, void **Function, unsigned Version,
                                         unsigned long long Flags,
                                         cudaDriverEntryPointQueryResult *Status) {
  return api::findDriverForm(Name, Function, static_cast<int>(Version), Flags, Status);
}

} // namespace waste::runtime

// These cannot fail, and so have no row in the table.

const char *cudaGetErrorName(cudaError_t Error) { return waste::api::describeError(Error).Name; }
const char *cudaGetErrorString(cudaError_t Error) { return waste::api::describeError(Error).Text; }

cudaChannelFormatDesc cudaCreateChannelDesc(int X, int Y, int Z, int W,
                                            cudaChannelFormatKind Kind) {
  return {X, Y, Z, W, Kind};
}
