#include "devrt/libraries/collectives/Endpoint.h"

#include "devrt/libraries/Handles.h"
#include "devrt/libraries/LibraryCall.h"

namespace waste::collectives {
namespace {

using Inboxes = libraries::Handles<uint64_t, Inbox>;

struct Introduction {
  uint64_t Process, InboxHandle;
  int64_t Device;
};

/// The room for each of a rank's addresses, whose length comes first.
constexpr size_t AddressRoom = 256;

} // namespace

void Inbox::put(int From, std::optional<Message> New) {
  const std::lock_guard Guard(Lock);
  if (New) {
    std::deque<Message> &Queue = Queues[{New->Tag, From, New->About}];
    if (New->About >= Topic::Stalled)
      Queue.clear();
    Queue.push_back(std::move(*New));
  } else {
    Lost.insert(From);
  }
  ++Arrivals;
  Arrival.notify_all();
}

std::optional<Message> Inbox::take(uint64_t Tag, int From, Topic About) {
  const std::lock_guard Guard(Lock);
  const auto Found = Queues.find({Tag, From, About});
  if (Found == Queues.end())
    return std::nullopt;
  Message First = Found->second.front();
  if (About < Topic::Stalled)
    Found->second.pop_front();
  if (Found->second.empty())
    Queues.erase(Found);
  return First;
}

bool Inbox::hasLost(int From) {
  const std::lock_guard Guard(Lock);
  return Lost.contains(From);
}

void Inbox::nap(uint64_t &Seen) {
  std::unique_lock Guard(Lock);
  Arrival.wait_for(Guard, std::chrono::milliseconds(10), [&] { return Arrivals != Seen; });
  Seen = Arrivals;
}

Endpoint::Endpoint(const Rendezvous &Meeting, int Rank, int Size, int Device)
    : Rank(Rank), Neighbours(Size) {
  const uint64_t Handle = Inboxes::add(std::make_shared<Inbox>());
  const std::shared_ptr<void> Withdrawal(nullptr, [=](void *) { Inboxes::remove(Handle); });
  const std::vector<Words> Said =
      Meeting.exchange(wordsOf(Introduction{thisProcess(), Handle, Device}));
  std::set<std::pair<uint64_t, int64_t>> Devices;
  for (int Peer = 0; Peer < Size; ++Peer) {
    const auto Other = recordIn<Introduction>(Said[Peer]);
    if (!Devices.emplace(Other.Process, Other.Device).second)
      throw Failure{ncclInvalidUsage,
                    "device " + std::to_string(Other.Device) + " for two ranks of one process"};
    if (Other.Process == thisProcess())
      Neighbours[Peer] = Inboxes::find(Other.InboxHandle);
  }
  if (std::ranges::count(Neighbours, nullptr) != 0)
    connect(Meeting);
  // Each neighbour must have found our inbox before it is withdrawn.
  Meeting.exchange({});
}

void Endpoint::connect(const Rendezvous &Meeting) try {
  std::string Problem;
  const auto Open = reinterpret_cast<decltype(&wasteOpenGloo)>(
      libraries::loadFunction("libwastecc_gloo.so", "wasteOpenGloo", Problem));
  if (!Open)
    throw Failure{ncclSystemError, "needs Gloo for ranks in other processes: " + Problem};
  const int Size = static_cast<int>(Neighbours.size());
  Links.reset(
      Open(Meeting.ownAddress(), Rank, Size, std::bind_front(&Inbox::put, Neighbours[Rank])));
  Words Addresses(Size * AddressRoom);
  for (int Peer = 0; Peer < Size; ++Peer)
    if (!isNeighbour(Peer)) {
      const Words Own = Links->listenFor(Peer);
      Addresses[Peer * AddressRoom] = static_cast<char>(Own.size());
      std::ranges::copy(Own, &Addresses[Peer * AddressRoom + 1]);
    }
  const std::vector<Words> Said = Meeting.exchange(Addresses);
  for (int Peer = 0; Peer < Size; ++Peer)
    if (!isNeighbour(Peer)) {
      const char *Slot = &Said[Peer].at(Rank * AddressRoom);
      Links->connect(Peer, {Slot + 1, Slot + 1 + static_cast<unsigned char>(*Slot)});
    }
} catch (const std::exception &Why) {
  throw Failure{ncclSystemError, std::string("cannot connect the ranks: ") + Why.what()};
}

void Endpoint::send(int Peer, const Message &Out) const {
  if (isNeighbour(Peer))
    Neighbours[Peer]->put(Rank, Out);
  else
    Links->send(Peer, Out);
}

} // namespace waste::collectives
