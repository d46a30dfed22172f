// One rank's place among those that met through one ID. Communicators that are split from theirs
// share it.
#pragma once

#include "devrt/libraries/collectives/Network.h"
#include "devrt/libraries/collectives/Rendezvous.h"

#include <condition_variable>
#include <deque>
#include <map>
#include <set>

namespace waste::collectives {

class Inbox {
public:
  /// Nothing means that the sender is lost.
  void put(int From, std::optional<Message> New);
  /// A notice stays.
  std::optional<Message> take(uint64_t Tag, int From, Topic About);
  bool hasLost(int From);
  /// Returns at once if anything has come since Seen was set, and otherwise very soon.
  void nap(uint64_t &Seen);

private:
  std::mutex Lock;
  std::condition_variable Arrival;
  std::map<std::tuple<uint64_t, int, Topic>, std::deque<Message>> Queues;
  std::set<int> Lost;
  uint64_t Arrivals = 0;
};

class Endpoint {
public:
  /// Among ranks that are all in this process.
  Endpoint(int Rank, std::vector<std::shared_ptr<Inbox>> All)
      : Rank(Rank), Neighbours(std::move(All)) {}
  /// Waits for the others. Throws a Failure.
  Endpoint(const Rendezvous &Meeting, int Rank, int Size, int Device);

  Inbox &inbox() const { return *Neighbours[Rank]; }
  bool isNeighbour(int Peer) const { return Neighbours[Peer] != nullptr; }
  void send(int Peer, const Message &Out) const;

private:
  void connect(const Rendezvous &Meeting);

  int Rank;
  std::vector<std::shared_ptr<Inbox>> Neighbours; ///< Null for a rank in another process.
  std::unique_ptr<Network> Links;
};

} // namespace waste::collectives
