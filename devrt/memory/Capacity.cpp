#include "devrt/memory/Capacity.h"

#include "devrt/base/options/Cards.h"
#include "devrt/base/options/Options.h"
#include "devrt/base/platform/Resources.h"

#include <algorithm>

namespace waste::memory {

uint64_t machineMemory() {
  static const uint64_t Bytes = platform::usableMemory();
  return Bytes;
}

uint64_t deviceMemory() {
  constexpr uint64_t Mebibyte = uint64_t{1} << 20;
  const uint64_t Share = machineMemory() / Mebibyte * 3 / 4 / runOptions().DeviceCount;
  const Card *Named = runOptions().NamedCard;
  return (Named ? std::min<uint64_t>(Share, Named->MemoryMiB) : Share) * Mebibyte;
}

} // namespace waste::memory
