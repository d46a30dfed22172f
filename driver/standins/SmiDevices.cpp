#include "driver/standins/SmiDevices.h"

#include "devrt/base/options/Cards.h"
#include "devrt/base/options/OptionTable.h"
#include "devrt/base/platform/Libraries.h"
#include "devrt/base/report/Relay.h"
#include "driver/ToolkitFolder.h"
#include "driver/standins/Tool.h"
#include "headers/nvml.h"

#include <chrono>
#include <iomanip>
#include <sstream>

namespace waste::standin {
namespace {

constexpr int NoNvml = 12;

/// Otherwise the runtime would replace the report or the profile of the program that asks.
void keepOnlyDeviceOptions() {
  const RunOptions &Asked = runOptions();
  const std::string Kept = "--devices=" + std::to_string(Asked.DeviceCount) + " --device=" +
                           std::string(Asked.NamedCard ? Asked.NamedCard->Name : "default");
  setenv(OptionsVariable, Kept.c_str(), /*overwrite=*/1);
  unsetenv(report::RelayVariable);
}

template <class Function, class... Values> void callNvml(const char *Name, Values... Given) {
  std::string Problem;
  void *Found = platform::loadFunction(toolkitFolder() / "lib64/libnvidia-ml.so.1", Name, Problem);
  if (!Found || reinterpret_cast<Function *>(Found)(Given...) != NVML_SUCCESS)
    throw Failure(NoNvml, Found ? std::string(Name) + " fails" : Problem);
}

#define NVML(Name, ...) callNvml<decltype(Name)>(#Name, __VA_ARGS__)

SmiDevice describe(unsigned Index, unsigned Count) {
  constexpr unsigned MiB = 1 << 20, Room = 256;
  nvmlDevice_t Handle{};
  char Name[Room], Uuid[Room], Driver[Room];
  nvmlPciInfo_t Pci{};
  nvmlMemory_t Memory{};
  int Major = 0, Minor = 0, Cuda = 0;
  unsigned Clock = 0, MemoryClock = 0;
  NVML(nvmlDeviceGetHandleByIndex_v2, Index, &Handle);
  NVML(nvmlDeviceGetName, Handle, Name, Room);
  NVML(nvmlDeviceGetUUID, Handle, Uuid, Room);
  NVML(nvmlDeviceGetPciInfo_v3, Handle, &Pci);
  NVML(nvmlDeviceGetMemoryInfo, Handle, &Memory);
  NVML(nvmlDeviceGetCudaComputeCapability, Handle, &Major, &Minor);
  NVML(nvmlDeviceGetClockInfo, Handle, NVML_CLOCK_SM, &Clock);
  NVML(nvmlDeviceGetClockInfo, Handle, NVML_CLOCK_MEM, &MemoryClock);
  NVML(nvmlSystemGetDriverVersion, Driver, Room);
  NVML(nvmlSystemGetCudaDriverVersion, &Cuda);
  auto Version = [](int First, int Second) {
    return std::to_string(First) + "." + std::to_string(Second);
  };
  return {.Index = Index,
          .Count = Count,
          .Bus = Pci.bus,
          .Name = Name,
          .Uuid = Uuid,
          .BusId = Pci.busId,
          .Capability = Version(Major, Minor),
          .Driver = Driver,
          .Cuda = Version(Cuda / 1000, Cuda % 1000 / 10),
          .TotalMiB = Memory.total / MiB,
          .FreeMiB = Memory.free / MiB,
          .ClockMHz = Clock,
          .MemoryClockMHz = MemoryClock};
}

template <auto Member> std::string text(const SmiDevice &Device) { return Device.*Member; }
template <auto Member> std::string number(const SmiDevice &Device) {
  return std::to_string(Device.*Member);
}

std::string timestamp(const SmiDevice &) {
  using namespace std::chrono;
  const auto Now = system_clock::now();
  const std::time_t Seconds = system_clock::to_time_t(Now);
  std::ostringstream Text;
  Text << std::put_time(std::localtime(&Seconds), "%Y/%m/%d %T.") << std::setfill('0')
       << std::setw(3) << duration_cast<milliseconds>(Now.time_since_epoch()).count() % 1000;
  return Text.str();
}

std::string bus(const SmiDevice &Device) {
  std::ostringstream Text;
  Text << "0x" << std::hex << std::uppercase << std::setfill('0') << std::setw(2) << Device.Bus;
  return Text.str();
}

} // namespace

std::vector<SmiDevice> listDevices() {
  keepOnlyDeviceOptions();
  unsigned Count = 0;
  NVML(nvmlInitWithFlags, 0U);
  NVML(nvmlDeviceGetCount_v2, &Count);
  std::vector<SmiDevice> Devices(Count);
  for (unsigned Index = 0; Index < Count; ++Index)
    Devices[Index] = describe(Index, Count);
  return Devices;
}

std::span<const SmiField> smiFields() {
#define ALWAYS(Text) [](const SmiDevice &) -> std::string { return Text; }
  // Each process has devices of its own, so those that this one sees are idle.
  constexpr auto Idle = ALWAYS("0");
  constexpr auto Clock = number<&SmiDevice::ClockMHz>;
  constexpr auto MemoryClock = number<&SmiDevice::MemoryClockMHz>;
  static constexpr SmiField Fields[] = {
      {"timestamp", "", "", timestamp},
      {"driver_version", "", "", text<&SmiDevice::Driver>},
      {"count", "", "", number<&SmiDevice::Count>},
      {"index", "", "", number<&SmiDevice::Index>},
      {"name", "gpu_name", "", text<&SmiDevice::Name>},
      {"uuid", "gpu_uuid", "", text<&SmiDevice::Uuid>},
      {"compute_cap", "", "", text<&SmiDevice::Capability>},
      {"pci.bus_id", "gpu_bus_id", "", text<&SmiDevice::BusId>},
      {"pci.domain", "", "", ALWAYS("0x0000")},
      {"pci.bus", "", "", bus},
      {"pci.device", "", "", ALWAYS("0x00")},
      {"memory.total", "", "MiB", number<&SmiDevice::TotalMiB>},
      {"memory.free", "", "MiB", number<&SmiDevice::FreeMiB>},
      {"memory.used", "", "MiB", Idle},
      {"memory.reserved", "", "MiB", Idle},
      {"utilization.gpu", "", "%", Idle},
      {"utilization.memory", "", "%", Idle},
      {"clocks.current.graphics", "clocks.gr", "MHz", Clock},
      {"clocks.current.sm", "clocks.sm", "MHz", Clock},
      {"clocks.current.memory", "clocks.mem", "MHz", MemoryClock},
      {"clocks.max.graphics", "clocks.max.gr", "MHz", Clock},
      {"clocks.max.sm", "", "MHz", Clock},
      {"clocks.max.memory", "clocks.max.mem", "MHz", MemoryClock},
      {"compute_mode", "", "", ALWAYS("Default")},
      {"pstate", "", "", ALWAYS("P0")},
      {"persistence_mode", "", "", ALWAYS("Disabled")},
      {"display_mode", "", "", ALWAYS("Disabled")},
      {"display_active", "", "", ALWAYS("Disabled")},
      {"accounting.mode", "", "", ALWAYS("Disabled")},
      {"serial", "gpu_serial", ""},
      {"vbios_version", "", ""},
      {"pci.device_id", "", ""},
      {"pci.sub_device_id", "", ""},
      {"pcie.link.gen.current", "", ""},
      {"pcie.link.gen.max", "", ""},
      {"pcie.link.width.current", "", ""},
      {"pcie.link.width.max", "", ""},
      {"driver_model.current", "", ""},
      {"fan.speed", "", "%"},
      {"temperature.gpu", "", ""},
      {"temperature.memory", "", ""},
      {"utilization.encoder", "", "%"},
      {"utilization.decoder", "", "%"},
      {"power.management", "", ""},
      {"power.draw", "", "W"},
      {"power.draw.average", "", "W"},
      {"power.draw.instant", "", "W"},
      {"power.limit", "", "W"},
      {"enforced.power.limit", "", "W"},
      {"power.default_limit", "", "W"},
      {"power.min_limit", "", "W"},
      {"power.max_limit", "", "W"},
      {"clocks.current.video", "clocks.video", "MHz"},
      {"clocks.applications.graphics", "clocks.applications.gr", "MHz"},
      {"clocks.applications.memory", "clocks.applications.mem", "MHz"},
      {"clocks_event_reasons.active", "clocks_throttle_reasons.active", ""},
      {"ecc.mode.current", "", ""},
      {"ecc.mode.pending", "", ""},
      {"ecc.errors.corrected.volatile.total", "", ""},
      {"ecc.errors.uncorrected.volatile.total", "", ""},
      {"ecc.errors.corrected.aggregate.total", "", ""},
      {"ecc.errors.uncorrected.aggregate.total", "", ""},
      {"mig.mode.current", "", ""},
      {"mig.mode.pending", "", ""},
  };
#undef ALWAYS
  return Fields;
}

const SmiField *findField(std::string_view Name, std::span<const SmiField> Among) {
  for (const SmiField &Field : Among)
    if (Name == Field.Name || (Name == Field.Alias && !Name.empty()))
      return &Field;
  return nullptr;
}

} // namespace waste::standin
