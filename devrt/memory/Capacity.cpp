#include "devrt/memory/Capacity.h"

#include "devrt/base/options/Cards.h"
#include "devrt/base/options/Options.h"

#include <algorithm>
#include <fstream>
#include <unistd.h>

namespace waste::memory {

static uint64_t measureMemory() {
  uint64_t Bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const char *Path :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"})
    if (uint64_t Limit = 0; std::ifstream(Path) >> Limit)
      Bytes = std::min(Bytes, Limit);
  return Bytes;
}

uint64_t machineMemory() {
  static const uint64_t Bytes = measureMemory();
  return Bytes;
}

uint64_t deviceMemory() {
  constexpr uint64_t Mebibyte = uint64_t{1} << 20;
  const uint64_t Share = machineMemory() / Mebibyte * 3 / 4 / runOptions().DeviceCount;
  const Card *Named = runOptions().NamedCard;
  return (Named ? std::min<uint64_t>(Share, Named->MemoryMiB) : Share) * Mebibyte;
}

} // namespace waste::memory
