// The links from one rank to those in other processes. A plug-in makes them with Gloo.
#pragma once

#include "devrt/libraries/collectives/Message.h"

#include <functional>
#include <optional>

namespace waste::collectives {

class Network {
public:
  /// Gets each message of a peer in order, on any thread, and then nothing once the link is lost.
  using Receiver = std::function<void(int From, std::optional<Message>)>;

  virtual ~Network() = default;

  /// What the peer needs to connect. These two throw if they fail.
  virtual std::vector<char> listenFor(int Peer) = 0;
  virtual void connect(int Peer, const std::vector<char> &Address) = 0;
  /// Returns once the peer has it, or is lost.
  virtual void send(int Peer, const Message &Out) = 0;
};

extern "C" [[gnu::visibility("default")]] Network *
wasteOpenGloo(const std::string &OwnAddress, int Rank, int Size, Network::Receiver Deliver);

} // namespace waste::collectives
