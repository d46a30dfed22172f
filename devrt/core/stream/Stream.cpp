#include "devrt/core/stream/Stream.h"

#include "devrt/core/device/Properties.h"
#include "devrt/observers/check/Step.h"

#include <atomic>
#include <cstring>
#include <mutex>

namespace waste::stream {

Stream::Stream(Mode Ordering, std::string Name, int Priority)
    : Ordering(Ordering), Name(std::move(Name)), Priority(Priority), Device(device::current()) {
  if (Ordering != Mode::Legacy || device::count() > 1)
    check::Step::MayBeUnordered = true;
}

uint64_t Stream::newId() {
  static std::atomic<uint64_t> Count = 0;
  return ++Count;
}

cudaLaunchAttributeValue defaultAttribute(cudaLaunchAttributeID Id) {
  cudaLaunchAttributeValue Value{};
  if (Id == cudaLaunchAttributeMemSyncDomainMap)
    Value.memSyncDomainMap = {0, 1};
  // A GPU's answer for "none was set" is none of the enum's values.
  if (Id == cudaLaunchAttributeSynchronizationPolicy)
    std::memset(&Value.syncPolicy, 0xff, sizeof Value.syncPolicy);
  return Value;
}

const StreamRef &legacyStream() {
  struct Slot {
    std::once_flag Once;
    StreamRef Legacy;
  };
  static Slot *const Slots = new Slot[device::count()];
  Slot &Own = Slots[device::current()];
  std::call_once(Own.Once, [&] {
    const std::string Suffix =
        device::count() == 1 ? "" : " of device " + std::to_string(device::current());
    Own.Legacy = std::make_shared<Stream>(Stream::Mode::Legacy, "the default stream" + Suffix);
  });
  return Own.Legacy;
}

} // namespace waste::stream
