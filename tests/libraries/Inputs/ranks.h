// Runs a function for each rank of a communicator: on "processes", or on threads, whose communicators
// are made "all" at once or by the "threads" themselves.
#include <cstdio>
#include <nccl.h>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

inline int runRanks(const std::string &how, int size, void (*run)(ncclComm_t, int rank)) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  std::vector<ncclComm_t> comms(size);
  ncclUniqueId id;
  if (how == "all" ? ncclCommInitAll(comms.data(), size, nullptr) : ncclGetUniqueId(&id))
    return 2;
  auto start = [&](int rank) {
    if (how == "all" || ncclCommInitRank(&comms[rank], size, id, rank) == ncclSuccess)
      run(comms[rank], rank);
  };
  std::vector<std::thread> threads;
  for (int rank = 0; rank < size; ++rank)
    if (how != "processes")
      threads.emplace_back([&, rank] { cudaSetDevice(rank), start(rank); });
    else if (fork() == 0)
      return start(rank), 0;
  for (std::thread &each : threads)
    each.join();
  bool hasFailed = false;
  for (int status; wait(&status) > 0;)
    hasFailed |= status != 0;
  return hasFailed;
}
