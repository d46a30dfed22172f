#include "devrt/core/stream/Stream.h"

#include "devrt/core/device/Properties.h"
#include "devrt/observers/check/Step.h"

#include <atomic>
#include <cstring>

namespace waste::stream {

Stream::Stream(Mode Ordering, std::string Name, int Priority, device::ContextRef Owner)
    : Ordering(Ordering), Name(std::move(Name)), Priority(Priority), Owner(std::move(Owner)),
      Device(context().Device) {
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

const StreamRef &legacyStream(int Device) {
  // They last for ever, so their references are not counted, and a launch pays nothing for one.
  static const StreamRef *const All = [] {
    auto *Made = new StreamRef[device::count()];
    for (int Each = 0; Each < device::count(); ++Each) {
      const device::Scope There(Each);
      const std::string Suffix = device::count() == 1 ? "" : " of device " + std::to_string(Each);
      Made[Each] = {StreamRef(), new Stream(Stream::Mode::Legacy, "the default stream" + Suffix)};
    }
    return Made;
  }();
  return All[Device];
}

} // namespace waste::stream
