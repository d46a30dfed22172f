// The entry points of NVML.
#include "devrt/api/common/Call.h"
#include "devrt/api/common/EntryPoint.h"

#include "devrt/core/device/Properties.h"
#include "devrt/memory/Memory.h"
#include "headers/nvml.h"

#include <atomic>
#include <cstring>

using namespace waste;

namespace {

std::atomic<int> Users = 0;

nvmlReturn_t require(bool IsValid) {
  if (Users == 0)
    return NVML_ERROR_UNINITIALIZED;
  return IsValid ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

template <class To, class From> nvmlReturn_t give(To *Result, const From &Value) {
  const nvmlReturn_t Status = require(Result != nullptr);
  if (Status == NVML_SUCCESS)
    *Result = Value;
  return Status;
}

nvmlReturn_t giveText(char *Result, unsigned Size, const std::string &Text) {
  if (const nvmlReturn_t Error = require(Result != nullptr))
    return Error;
  if (Text.size() >= Size)
    return NVML_ERROR_INSUFFICIENT_SIZE;
  std::memcpy(Result, Text.c_str(), Text.size() + 1);
  return NVML_SUCCESS;
}

/// A handle is the device's place plus one. CUDA_VISIBLE_DEVICES means nothing to NVML.
int placeOf(nvmlDevice_t Handle) { return static_cast<int>(memory::addressOf(Handle) - 1); }

/// Body takes a const cudaDeviceProp &.
template <class Function> nvmlReturn_t callAbout(nvmlDevice_t Handle, Function Body) {
  if (const nvmlReturn_t Error =
          require(memory::addressOf(Handle) - 1 < static_cast<uint64_t>(device::count())))
    return Error;
  return Body(device::propertiesAt(placeOf(Handle)));
}

nvmlReturn_t lackSensor(nvmlDevice_t Device, const char *Function) {
  return callAbout(Device, [&](const cudaDeviceProp &) {
    api::unsupported(Function);
    return NVML_ERROR_NOT_SUPPORTED;
  });
}

} // namespace

nvmlReturn_t nvmlInit() { return nvmlInitWithFlags(0); }

nvmlReturn_t nvmlInitWithFlags(unsigned /*Flags*/) {
  ++Users;
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlShutdown() {
  const nvmlReturn_t Status = require(true);
  if (Status == NVML_SUCCESS)
    --Users;
  return Status;
}

const char *nvmlErrorString(nvmlReturn_t Result) {
  switch (Result) {
  case NVML_SUCCESS:
    return "Success";
  case NVML_ERROR_UNINITIALIZED:
    return "Uninitialized";
  case NVML_ERROR_INVALID_ARGUMENT:
    return "Invalid Argument";
  case NVML_ERROR_NOT_SUPPORTED:
    return "Not Supported";
  case NVML_ERROR_NOT_FOUND:
    return "Not Found";
  case NVML_ERROR_INSUFFICIENT_SIZE:
    return "Insufficient Size";
  default:
    return "Unknown Error";
  }
}

// Programs compare this with the first driver that has CUDA 13.
nvmlReturn_t nvmlSystemGetDriverVersion(char *Text, unsigned Size) {
  return giveText(Text, Size, "580.65.06");
}

nvmlReturn_t nvmlSystemGetCudaDriverVersion(int *Version) { return give(Version, CUDART_VERSION); }
nvmlReturn_t nvmlDeviceGetCount(unsigned *Count) { return give(Count, device::count()); }

nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned Index, nvmlDevice_t *Device) {
  const auto Handle = static_cast<nvmlDevice_t>(memory::pointerTo(uint64_t{Index} + 1));
  return callAbout(Handle, [&](const cudaDeviceProp &) { return give(Device, Handle); });
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char *Id, nvmlDevice_t *Device) {
  const std::optional<int> Place = Id ? device::findByBusId(Id) : std::nullopt;
  if (const nvmlReturn_t Error = require(Place.has_value()))
    return Error;
  return *Place >= 0 && *Place < device::count() ? nvmlDeviceGetHandleByIndex(*Place, Device)
                                                 : NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t Device, unsigned *Index) {
  return callAbout(Device, [&](const cudaDeviceProp &) { return give(Index, placeOf(Device)); });
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t Device, char *Text, unsigned Size) {
  return callAbout(Device,
                   [&](const cudaDeviceProp &Own) { return giveText(Text, Size, Own.name); });
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t Device, char *Text, unsigned Size) {
  return callAbout(Device, [&](const cudaDeviceProp &) {
    return giveText(Text, Size, device::uuidTextAt(placeOf(Device)));
  });
}

nvmlReturn_t nvmlDeviceGetPciInfo(nvmlDevice_t Device, nvmlPciInfo_t *Info) {
  return callAbout(Device, [&](const cudaDeviceProp &Own) {
    nvmlPciInfo_t Made{};
    Made.bus = Own.pciBusID;
    giveText(Made.busIdLegacy, sizeof Made.busIdLegacy, device::busIdAt(placeOf(Device)));
    giveText(Made.busId, sizeof Made.busId, "0000" + device::busIdAt(placeOf(Device)));
    return give(Info, Made);
  });
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t Device, int *Major, int *Minor) {
  return callAbout(Device, [&](const cudaDeviceProp &Own) {
    return std::max(give(Major, Own.major), give(Minor, Own.minor));
  });
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t Device, nvmlMemory_t *Memory) {
  return callAbout(Device, [&](const cudaDeviceProp &Own) {
    uint64_t Free = Own.totalGlobalMem;
    if (const int Ordinal = device::ordinalAt(placeOf(Device)); Ordinal >= 0)
      Free = memory::freeDeviceMemory(Ordinal);
    return give(Memory, nvmlMemory_t{Own.totalGlobalMem, Free, Own.totalGlobalMem - Free});
  });
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t Device, nvmlMemory_v2_t *Memory) {
  nvmlMemory_t Plain{};
  if (const nvmlReturn_t Error = nvmlDeviceGetMemoryInfo(Device, &Plain))
    return Error;
  return give(Memory, nvmlMemory_v2_t{nvmlMemory_v2, Plain.total, 0, Plain.free, Plain.used});
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses(nvmlDevice_t Device, unsigned *Count,
                                                  nvmlProcessInfo_t * /*Processes*/) {
  return callAbout(Device, [&](const cudaDeviceProp &) { return give(Count, 0); });
}

// As a card without NVLink answers.
nvmlReturn_t nvmlDeviceGetNvLinkRemoteDeviceType(nvmlDevice_t Device, unsigned /*Link*/,
                                                 nvmlIntNvLinkDeviceType_t * /*Type*/) {
  return callAbout(Device, [](const cudaDeviceProp &) { return NVML_ERROR_NOT_SUPPORTED; });
}

nvmlReturn_t nvmlDeviceGetNvLinkRemotePciInfo(nvmlDevice_t Device, unsigned Link,
                                              nvmlPciInfo_t * /*Info*/) {
  return nvmlDeviceGetNvLinkRemoteDeviceType(Device, Link, nullptr);
}

nvmlReturn_t nvmlDeviceGetNvLinkCapability(nvmlDevice_t Device, unsigned Link,
                                           unsigned /*Capability*/, unsigned * /*Result*/) {
  return nvmlDeviceGetNvLinkRemoteDeviceType(Device, Link, nullptr);
}

nvmlReturn_t nvmlDeviceGetNvLinkState(nvmlDevice_t Device, unsigned Link, unsigned * /*IsActive*/) {
  return nvmlDeviceGetNvLinkRemoteDeviceType(Device, Link, nullptr);
}

nvmlReturn_t nvmlDeviceGetGpuFabricInfoV(nvmlDevice_t Device, void * /*Info*/) {
  return nvmlDeviceGetNvLinkRemoteDeviceType(Device, 0, nullptr);
}

nvmlReturn_t nvmlDeviceGetCurrPcieLinkGeneration(nvmlDevice_t Device, unsigned *Generation) {
  return callAbout(Device, [&](const cudaDeviceProp &) { return give(Generation, 5); });
}

nvmlReturn_t nvmlDeviceGetCurrPcieLinkWidth(nvmlDevice_t Device, unsigned *Lanes) {
  return callAbout(Device, [&](const cudaDeviceProp &) { return give(Lanes, 16); });
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t Device, nvmlClockType_t Clock,
                                    unsigned *Megahertz) {
  return callAbout(Device, [&](const cudaDeviceProp &Own) {
    return give(Megahertz, (Clock == NVML_CLOCK_MEM ? Own.memoryClockRate : Own.clockRate) / 1000);
  });
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t Device, nvmlClockType_t Clock,
                                       unsigned *Megahertz) {
  return nvmlDeviceGetClockInfo(Device, Clock, Megahertz);
}

#define SENSOR(Name, ...)                                                                          \
  nvmlReturn_t Name(nvmlDevice_t Device, __VA_ARGS__) { return lackSensor(Device, #Name); }
SENSOR(nvmlDeviceGetUtilizationRates, nvmlUtilization_t *)
SENSOR(nvmlDeviceGetPowerUsage, unsigned *)
SENSOR(nvmlDeviceGetPowerManagementLimit, unsigned *)
SENSOR(nvmlDeviceGetFanSpeed, unsigned *)
SENSOR(nvmlDeviceGetTemperature, nvmlTemperatureSensors_t, unsigned *)
SENSOR(nvmlDeviceGetTemperatureThreshold, nvmlTemperatureThresholds_t, unsigned *)
SENSOR(nvmlDeviceGetCurrentClocksThrottleReasons, unsigned long long *)
SENSOR(nvmlDeviceGetSamples, nvmlSamplingType_t, unsigned long long, nvmlValueType_t *, unsigned *,
       nvmlSample_t *)

// Bindings ask for these by their names from before the versions.
#define OLDER_NAME(Name, Present)                                                                  \
  WASTE_EXPORT [[gnu::alias(#Present)]] decltype(Present) older_##Name asm(#Name);
OLDER_NAME(nvmlInit, nvmlInit_v2)
OLDER_NAME(nvmlDeviceGetCount, nvmlDeviceGetCount_v2)
OLDER_NAME(nvmlDeviceGetHandleByIndex, nvmlDeviceGetHandleByIndex_v2)
OLDER_NAME(nvmlDeviceGetHandleByPciBusId, nvmlDeviceGetHandleByPciBusId_v2)
OLDER_NAME(nvmlDeviceGetComputeRunningProcesses, nvmlDeviceGetComputeRunningProcesses_v3)
OLDER_NAME(nvmlDeviceGetComputeRunningProcesses_v2, nvmlDeviceGetComputeRunningProcesses_v3)
