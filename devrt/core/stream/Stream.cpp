#include "devrt/core/stream/Stream.h"

#include "devrt/core/device/Properties.h"
#include "devrt/observers/check/Step.h"

#include <atomic>
#include <cstring>

namespace waste::stream {

Stream::Stream(Mode Ordering, std::string Name, int Priority, device::ContextRef Owner)
    : Ordering(Ordering), Name(std::move(Name)), Priority(Priority), Owner(std::move(Owner)),
      Device(context().Device),
      Legacy(Ordering == Mode::Legacy ? nullptr : legacyStream(context())) {
  if (Ordering != Mode::Legacy || device::count() > 1 || !context().IsPrimary)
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

StreamRef legacyStream(device::Context &Own) {
  std::call_once(Own.LegacyStreamMade, [&] {
    const device::Scope There(Own);
    std::string Name = "the default stream";
    if (!Own.IsPrimary)
      Name += " of a created context";
    if (device::count() > 1)
      Name += (Own.IsPrimary ? " of device " : " on device ") + std::to_string(Own.Device);
    Own.LegacyStream = std::make_shared<Stream>(Stream::Mode::Legacy, Name);
  });
  // A primary context's lasts for ever, so a launch need not pay to count a reference to it.
  return {Own.IsPrimary ? nullptr : Own.LegacyStream, Own.LegacyStream.get()};
}

} // namespace waste::stream
