#include "devrt/core/device/Device.h"

#include "devrt/base/options/Devices.h"

namespace waste::device {

std::vector<Device *> *Device::makeAll() {
  auto *All = new std::vector<Device *>(count());
  for (int Ordinal = 0; Ordinal < count(); ++Ordinal)
    (*All)[Ordinal] = new Device(Ordinal);
  return All;
}

ContextRef Device::findContext(uintptr_t Handle) {
  for (int Ordinal = 0; Ordinal < count(); ++Ordinal) {
    Device &Each = at(Ordinal);
    if (Each.Primary.Handle == Handle)
      return Each.Primary.ref();
    const std::lock_guard Guard(Each.Lock);
    if (const auto Entry = Each.Created.find(Handle); Entry != Each.Created.end())
      return Entry->second;
  }
  return nullptr;
}

ContextRef Device::createContext(unsigned Flags) {
  auto New = std::make_shared<Context>(Primary.Device, /*IsPrimary=*/false);
  New->Chosen.Flags = Flags;
  const std::lock_guard Guard(Lock);
  Created.emplace(New->Handle, New);
  New->Users = 1;
  New->IsActive = true;
  return New;
}

void Device::retain(Context &Own) {
  assert(Own.Device == Primary.Device);
  const std::lock_guard Guard(Lock);
  ++Own.Users;
  if (Own.IsPrimary)
    Own.IsActive = true;
}

void Device::addRuntimeAsUser() {
  const std::lock_guard Guard(Lock);
  Primary.Users += IsHeldByRuntime ? 0 : 1;
  Primary.IsActive = true;
  IsHeldByRuntime = true;
}

int Device::release(Context &Own) {
  assert(Own.Device == Primary.Device);
  const std::lock_guard Guard(Lock);
  if (Own.Users == 0)
    return -1;
  if (--Own.Users == 0 && Own.IsPrimary)
    IsHeldByRuntime = false;
  return static_cast<int>(Own.Users);
}

bool Device::end(Context &Own) {
  assert(Own.Device == Primary.Device);
  const ContextRef Alive = Own.ref();
  const std::lock_guard Guard(Lock);
  if (Own.IsPrimary && IsHeldByRuntime.exchange(false)) {
    assert(Own.Users != 0 && "the runtime API counts as a user");
    --Own.Users;
  }
  Own.IsActive = false;
  Own.clear();
  Created.erase(Own.Handle);
  return Created.empty() && !Primary.IsActive;
}

} // namespace waste::device
