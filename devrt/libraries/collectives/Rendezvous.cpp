#include "devrt/libraries/collectives/Rendezvous.h"

#include <arpa/inet.h>
#include <array>
#include <cstring>
#include <ifaddrs.h>
#include <map>
#include <net/if.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <random>
#include <sstream>
#include <thread>
#include <unistd.h>
#include <utility>

namespace waste::collectives {
namespace {

using Secret = std::array<uint32_t, 4>;

struct Ticket {
  Secret Key;
  sockaddr_in Host;
};

struct Greeting {
  Secret Key;
  int Rank, Size;
};

constexpr uint32_t LongestFrame = 1 << 24;
constexpr int TenthOfSecond = 100, PatienceWithStrangers = 50;

void check(bool Worked, const std::string &What) {
  if (!Worked)
    throw Failure{ncclSystemError, "cannot " + What + ": " + std::strerror(errno)};
}

/// NCCL_SOCKET_IFNAME lists starts of names: whole names after `=`, and those to avoid after `^`.
bool isChosen(std::string_view Interface, std::string List) {
  const bool Avoids = List.starts_with('^'), IsExact = List.substr(Avoids).starts_with('=');
  std::istringstream Names(List.substr(int{Avoids} + int{IsExact}));
  while (std::getline(Names, List, ','))
    if (IsExact ? Interface == List : Interface.starts_with(List))
      return !Avoids;
  return Avoids;
}

sockaddr_in chooseInterface() {
  ifaddrs *First = nullptr;
  check(getifaddrs(&First) == 0, "list the network's interfaces");
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs *)> All(First, freeifaddrs);
  const char *Asked = std::getenv("NCCL_SOCKET_IFNAME");
  for (const char *List : Asked && *Asked ? std::vector{Asked} : std::vector{"^lo,docker", "lo"})
    for (const ifaddrs *Each = First; Each; Each = Each->ifa_next)
      if (Each->ifa_addr && Each->ifa_addr->sa_family == AF_INET &&
          (Each->ifa_flags & IFF_RUNNING) != 0 && isChosen(Each->ifa_name, List))
        return *reinterpret_cast<const sockaddr_in *>(Each->ifa_addr);
  throw Failure{ncclSystemError, "finds no interface with an IPv4 address; see NCCL_SOCKET_IFNAME"};
}

sockaddr_in addressOf(const Socket &Own) {
  sockaddr_in Address{};
  socklen_t Size = sizeof Address;
  check(getsockname(Own.Descriptor, reinterpret_cast<sockaddr *>(&Address), &Size) == 0,
        "read a socket's address");
  return Address;
}

/// Each rank is told why not, or nothing.
std::map<int, Socket> admitRanks(const Socket &Door, Secret Key) {
  std::map<int, Socket> Ranks;
  std::string Fault;
  for (int Size = 0; Fault.empty() && (Size == 0 || ssize(Ranks) < Size);) {
    const int Accepted = accept4(Door.Descriptor, nullptr, nullptr, SOCK_CLOEXEC);
    if (Accepted < 0 && (errno == EINTR || errno == ECONNABORTED))
      continue;
    Socket Guest(Accepted);
    Greeting Said{};
    try {
      Said = recordIn<Greeting>(Guest.read(nullptr, PatienceWithStrangers));
    } catch (const Failure &) {
      continue;
    }
    if (Said.Key != Key)
      continue;
    if (Ranks.contains(Said.Rank))
      Fault = "rank " + std::to_string(Said.Rank) + " twice";
    if (Size != 0 && Said.Size != Size)
      Fault = std::to_string(Size) + " ranks by rank " + std::to_string(Ranks.begin()->first) +
              ", and " + std::to_string(Said.Size) + " by rank " + std::to_string(Said.Rank);
    Size = Said.Size;
    Ranks.emplace(Fault.empty() ? Said.Rank : -1, std::move(Guest));
  }
  for (const auto &[Rank, Link] : Ranks)
    Link.write({Fault.begin(), Fault.end()});
  return Ranks;
}

/// It ends when a rank hangs up, which also tells those that still wait.
void serve(Socket Door, Secret Key) try {
  const std::map<int, Socket> Ranks = admitRanks(Socket(std::move(Door)), Key);
  for (;;) {
    std::vector<Words> Said;
    Said.reserve(Ranks.size());
    for (const auto &[Rank, Link] : Ranks)
      Said.push_back(Link.read());
    for (const auto &[Rank, Link] : Ranks)
      for (const Words &Each : Said)
        Link.write(Each);
  }
} catch (const Failure &) {
  return;
}

} // namespace

Socket::Socket(int Descriptor) : Descriptor(Descriptor) {
  check(Descriptor >= 0, "open a socket");
  const int On = 1;
  setsockopt(Descriptor, IPPROTO_TCP, TCP_NODELAY, &On, sizeof On);
}
Socket::Socket(Socket &&Other) noexcept : Descriptor(std::exchange(Other.Descriptor, -1)) {}
Socket::~Socket() {
  if (Descriptor >= 0)
    close(Descriptor);
}

void Socket::write(const Words &Frame) const {
  Words All = wordsOf(static_cast<uint32_t>(Frame.size()));
  All.insert(All.end(), Frame.begin(), Frame.end());
  for (size_t Done = 0; Done < All.size();) {
    const ssize_t Count = send(Descriptor, &All[Done], All.size() - Done, MSG_NOSIGNAL);
    check(Count >= 0 || errno == EINTR, "reach the other ranks");
    Done += std::max<ssize_t>(Count, 0);
  }
}

Words Socket::read(const std::atomic<bool> *IsAborted, uint64_t Patience) const {
  auto Take = [&](size_t Size) {
    Words Bytes(Size);
    for (size_t Done = 0; Done < Size;) {
      if ((IsAborted && *IsAborted) || Patience-- == 0)
        throw Failure{ncclInvalidUsage, ""};
      if (pollfd Wanted{Descriptor, POLLIN, 0}; poll(&Wanted, 1, TenthOfSecond) <= 0)
        continue;
      const ssize_t Count = recv(Descriptor, &Bytes[Done], Size - Done, 0);
      if (Count <= 0)
        throw Failure{ncclRemoteError, "has lost a rank before the communicator was made"};
      Done += Count;
    }
    return Bytes;
  };
  return Take(std::min(recordIn<uint32_t>(Take(sizeof(uint32_t))), LongestFrame));
}

uint64_t thisProcess() {
  static const uint64_t Drawn = uint64_t{std::random_device()()} << 32;
  return Drawn + getpid();
}

ncclUniqueId startRendezvous() {
  Socket Door(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in Wanted = chooseInterface();
  check(bind(Door.Descriptor, reinterpret_cast<const sockaddr *>(&Wanted), sizeof Wanted) == 0 &&
            listen(Door.Descriptor, SOMAXCONN) == 0,
        "listen for the other ranks");
  std::random_device Source;
  const Ticket Made{{Source(), Source(), Source(), Source()}, addressOf(Door)};
  std::thread(serve, std::move(Door), Made.Key).detach();
  ncclUniqueId Id{};
  std::memcpy(Id.internal, &Made, sizeof Made);
  return Id;
}

Rendezvous::Rendezvous(const ncclUniqueId &Id, int Rank, int Size,
                       const std::atomic<bool> &IsAborted)
    : Link(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)), Size(Size), IsAborted(IsAborted) {
  const auto Given = recordIn<Ticket>({Id.internal, Id.internal + sizeof(Ticket)});
  if (Given.Host.sin_family != AF_INET)
    throw Failure{ncclInvalidArgument, "an ID that ncclGetUniqueId did not make"};
  check(connect(Link.Descriptor, reinterpret_cast<const sockaddr *>(&Given.Host),
                sizeof Given.Host) == 0,
        "reach the process that made the ID");
  Link.write(wordsOf(Greeting{Given.Key, Rank, Size}));
  if (const Words Fault = Link.read(&IsAborted); !Fault.empty())
    throw Failure{ncclInvalidUsage, {Fault.begin(), Fault.end()}};
}

std::vector<Words> Rendezvous::exchange(const Words &Own) const {
  Link.write(Own);
  std::vector<Words> All(Size);
  for (Words &Each : All)
    Each = Link.read(&IsAborted);
  return All;
}

std::string Rendezvous::ownAddress() const {
  const in_addr Own = addressOf(Link).sin_addr;
  std::array<char, INET_ADDRSTRLEN> Text{};
  return inet_ntop(AF_INET, &Own, Text.data(), Text.size());
}

} // namespace waste::collectives
