// How many threads the process can keep busy.
#include "devrt/base/options/Options.h"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sched.h>
#include <thread>
#include <unistd.h>

namespace waste {
namespace {

namespace fs = std::filesystem;

unsigned countAllowedCpus() {
  cpu_set_t Allowed;
  if (sched_getaffinity(0, sizeof Allowed, &Allowed) != 0)
    return std::thread::hardware_concurrency();
  return CPU_COUNT(&Allowed);
}

/// MPI ranks that were not bound to cores of their own share the machine.
unsigned shareAmongRanks(unsigned Cpus) {
  if (Cpus < sysconf(_SC_NPROCESSORS_ONLN))
    return Cpus;
  for (const char *Variable : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"})
    if (const char *Text = std::getenv(Variable))
      return Cpus / std::max(1, std::atoi(Text));
  return Cpus;
}

/// Reads either version's files. A group with no limit has "max" or -1 for its quota.
unsigned quotaOfGroup(const fs::path &Folder) {
  long Quota = 0;
  long Period = 0;
  if (!(std::ifstream(Folder / "cpu.max") >> Quota >> Period)) {
    std::ifstream(Folder / "cpu.cfs_quota_us") >> Quota;
    std::ifstream(Folder / "cpu.cfs_period_us") >> Period;
  }
  return Quota > 0 && Period > 0 ? (Quota + Period - 1) / Period : UINT_MAX;
}

} // namespace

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

unsigned workerCount() {
  // A debugger then meets the blocks in order, and no other interrupts a step.
  if (runOptions().IsDebugged && runOptions().Workers == 0)
    return 1;
  static const unsigned Count = runOptions().Workers != 0
                                    ? runOptions().Workers
                                    : std::clamp(shareAmongRanks(countAllowedCpus()), 1U,
                                                 cpuQuota("/proc/self/cgroup", "/sys/fs/cgroup"));
  return Count;
}

} // namespace waste
