#include "devrt/base/platform/Resources.h"

#include <algorithm>
#include <climits>
#include <filesystem>
#include <fstream>
#include <sched.h>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

namespace waste::platform {

namespace fs = std::filesystem;

unsigned onlineCpus() { return sysconf(_SC_NPROCESSORS_ONLN); }

unsigned allowedCpus() {
  cpu_set_t Allowed;
  if (sched_getaffinity(0, sizeof Allowed, &Allowed) != 0)
    return std::thread::hardware_concurrency();
  return CPU_COUNT(&Allowed);
}

/// Reads either version's files. A group with no limit has "max" or -1 for its quota.
static unsigned quotaOfGroup(const fs::path &Folder) {
  long Quota = 0;
  long Period = 0;
  if (!(std::ifstream(Folder / "cpu.max") >> Quota >> Period)) {
    std::ifstream(Folder / "cpu.cfs_quota_us") >> Quota;
    std::ifstream(Folder / "cpu.cfs_period_us") >> Period;
  }
  return Quota > 0 && Period > 0 ? (Quota + Period - 1) / Period : UINT_MAX;
}

unsigned cpuQuota(const std::string &MembershipFile, const std::string &CgroupRoot) {
  unsigned Least = UINT_MAX;
  std::ifstream Membership(MembershipFile);
  std::string Id;
  std::string Controllers;
  std::string Group;
  while (std::getline(Membership, Id, ':') && std::getline(Membership, Controllers, ':') &&
         std::getline(Membership, Group)) {
    if (!Controllers.empty() && ("," + Controllers + ",").find(",cpu,") == std::string::npos)
      continue;
    fs::path Folder = fs::path(CgroupRoot) / Controllers;
    Least = std::min(Least, quotaOfGroup(Folder));
    for (const fs::path &Name : fs::path(Group).relative_path())
      Least = std::min(Least, quotaOfGroup(Folder /= Name));
  }
  return Least;
}

uint64_t usableMemory() {
  uint64_t Bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const char *Path :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"})
    if (uint64_t Limit = 0; std::ifstream(Path) >> Limit)
      Bytes = std::min(Bytes, Limit);
  return Bytes;
}

std::optional<MemoryLimit> memoryLimit() {
  MemoryLimit Least{RLIM_INFINITY, '\0'};
  for (const auto &[Resource, Option] : {std::pair(RLIMIT_AS, 'v'), std::pair(RLIMIT_DATA, 'd')})
    if (rlimit Limit{}; getrlimit(Resource, &Limit) == 0 && Limit.rlim_cur < Least.Bytes)
      Least = {Limit.rlim_cur, Option};
  return Least.Bytes == RLIM_INFINITY ? std::nullopt : std::optional(Least);
}

} // namespace waste::platform
