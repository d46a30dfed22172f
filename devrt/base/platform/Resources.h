// How much of the machine the process may use.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace waste::platform {

unsigned onlineCpus();
/// Those that it may be scheduled on.
unsigned allowedCpus();
/// The CPUs' worth of time that its control groups allow it, rounded up; UINT_MAX if they set no
/// limit.
unsigned cpuQuota(const std::string &MembershipFile = "/proc/self/cgroup",
                  const std::string &CgroupRoot = "/sys/fs/cgroup");

/// The machine's memory, or the container's limit if that is less.
uint64_t usableMemory();

struct MemoryLimit {
  uint64_t Bytes;
  char UlimitOption;
};
/// The tightest that ulimit has set. This allocates nothing.
std::optional<MemoryLimit> memoryLimit();

} // namespace waste::platform
