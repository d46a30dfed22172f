// One rank of a communicator: whom it can reach, and how it waits for them.
#pragma once

#include "devrt/libraries/LibraryCall.h"
#include "devrt/libraries/collectives/Endpoint.h"
#include "headers/cuda.h"

#include <future>

namespace waste::collectives {

/// The factor of a scaled sum: where it is in real memory, which for one on the host is a copy.
struct Scaling {
  ncclDataType_t Element;
  std::shared_ptr<const void> Factor;
};

class Communicator {
public:
  /// On the thread's current device.
  explicit Communicator(bool Blocks);

  void join(std::shared_ptr<const Endpoint> Through, std::vector<int> Ranks, int OwnRank,
            uint64_t NewTag);
  /// Tells the others of this rank's choice. What it returns waits for theirs, and joins Child.
  std::function<void()> split(int Colour, int Key, std::shared_ptr<Communicator> Child);
  /// Tells the others that it will make no more calls.
  void leave() const;

  int size() const { return static_cast<int>(Members.size()); }
  Message message(Topic About, const Signature &Call, const void *Data, size_t Size) const {
    return Message::holding({Tag, About, Call}, Data, Size);
  }
  void send(int Peer, const Message &Out) const { Way->send(Members[Peer], Out); }

  /// These are for the work of a call, which Site made. They report what they throw.
  Message receive(int Peer, Topic About, const Signature &Own, const libraries::LibraryCall &Site);
  [[noreturn]] void disagree(int Peer, const Signature &Own, const Signature &Theirs,
                             const libraries::LibraryCall &Site, bool IsStalled = false);

  void fail(const Failure &Why);
  Failure failure() const;

  int Rank = 0, Device = 0;
  CUcontext Context = nullptr;
  const bool Blocks;
  std::shared_future<void> Ready; ///< Once it has joined, or failed to.
  std::atomic<bool> IsAborted = false;
  std::map<int, Scaling> Scalings;

  /// Its calls run in the order in which they are made, whatever their streams. This follows the
  /// latest that was not captured, and the latest that was.
  struct Latest {
    CUevent End = nullptr;
    uint64_t Capture = 0;
  };
  std::array<Latest, 2> Order;

private:
  struct Stall {
    uint64_t Wait;
    int Rank;
    Signature Call;

    bool operator==(const Stall &) const = default;
  };

  std::optional<Message> take(int Peer, Topic About) const {
    return Way->inbox().take(Tag, Members[Peer], About);
  }
  void tellAll(const Message &Out) const;
  std::optional<Failure> absenceOf(int Peer) const;

  std::shared_ptr<const Endpoint> Way;
  std::vector<int> Members; ///< The ranks that they have at the endpoint.
  uint64_t Tag = 0, Splits = 0;
  std::atomic<uint64_t> Waits = 0;
  mutable std::mutex Lock;
  Failure First{ncclSuccess, ""};
};

using CommunicatorRef = std::shared_ptr<Communicator>;

} // namespace waste::collectives
