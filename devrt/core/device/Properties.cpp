#include "devrt/core/device/Properties.h"

#include "devrt/memory/Capacity.h"

#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>

namespace waste::device {
namespace {

/// An H100's limits, at a size that suits a CPU.
Card defaultCard() {
  Card Model = *findCard("h100");
  Model.Name = "default";
  Model.Product = "wastecc CPU device";
  // Programs size their grids by this, so it must be enough to keep every worker busy. They also
  // round it down to whole clusters, which must leave one.
  Model.Multiprocessors = std::max(PortableClusterSize, static_cast<int>(workerCount()));
  Model.ClockMHz = 1000;
  Model.L2KiB = 2048;
  return Model;
}

cudaDeviceProp gatherProperties(int Place) {
  const Card &Model = card();
  const int Capability = Model.Capability;
  cudaDeviceProp Result{};
#define PROPERTY(Name, Field, Value) Result.Field = Value;
#define ATTRIBUTE(Name, Value)
#include "devrt/core/device/Properties.def"
#undef PROPERTY
#undef ATTRIBUTE
  std::ranges::copy(Model.Product, Result.name);
  std::ranges::copy(uuidAt(Place), Result.uuid.bytes);
  Result.totalGlobalMem = memory::deviceMemory();
  return Result;
}

std::vector<cudaDeviceProp> gatherAll() {
  std::vector<cudaDeviceProp> All(count());
  for (int Place = 0; Place < count(); ++Place)
    All[Place] = gatherProperties(Place);
  return All;
}

} // namespace

const Card &card() {
  static const Card Model = runOptions().NamedCard ? *runOptions().NamedCard : defaultCard();
  return Model;
}

const cudaDeviceProp &propertiesAt(int Place) {
  static const auto &All = *new std::vector(gatherAll());
  return All[Place];
}

const cudaDeviceProp &properties(int Ordinal) { return propertiesAt(placeOf(Ordinal)); }

std::optional<int> attribute(cudaDeviceAttr Which, int Ordinal) {
  switch (Which) {
#define ATTRIBUTE(Name, Value)                                                                     \
  case cudaDevAttr##Name:                                                                          \
    return Value;
#define PROPERTY(Name, Field, Value) ATTRIBUTE(Name, static_cast<int>(properties(Ordinal).Field))
#include "devrt/core/device/Properties.def"
#undef PROPERTY
#undef ATTRIBUTE
  default:
    return std::nullopt;
  }
}

std::string busIdAt(int Place) {
  char Text[sizeof "0000:00:00.0"];
  std::snprintf(Text, sizeof Text, "0000:%02hhX:00.0", static_cast<unsigned char>(Place));
  return Text;
}

std::optional<int> findByBusId(const char *Id) {
  unsigned Domain = 0;
  unsigned Bus = 0;
  unsigned Slot = 0;
  const int Parts = std::sscanf(Id, "%x:%x:%x", &Domain, &Bus, &Slot);
  if (Parts < 2)
    return std::nullopt;
  // The domain may be left out.
  if (Parts == 2)
    Slot = std::exchange(Bus, std::exchange(Domain, 0));
  return Domain == 0 && Slot == 0 ? static_cast<int>(Bus) : -1;
}

} // namespace waste::device
