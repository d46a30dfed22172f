// The plug-in that carries messages over Gloo's TCP transport.
//
// A thread for each peer takes whatever comes, so a send never waits for the peer's program. Each
// message is its envelope, its bytes and a last byte. Gloo sends only what the other side has asked
// for, so the last byte leaves once the message is there, and the sender may then exit.
#include "devrt/libraries/collectives/Network.h"

#include <array>
#include <csignal>
#include <gloo/transport/context.h>
#include <gloo/transport/tcp/device.h>
#include <thread>

namespace waste::collectives {
namespace {

using namespace std::chrono_literals;
using gloo::transport::UnboundBuffer;

/// Gloo closes every link when a wait times out.
constexpr std::chrono::milliseconds Forever = 24h * 365 * 10, PatienceToConnect = 5min;

/// Gloo writes to sockets with writev. Threads that start meanwhile keep this for good.
class IgnoringBrokenPipes {
public:
  IgnoringBrokenPipes() {
    sigemptyset(&Pipe);
    sigaddset(&Pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &Pipe, &Before);
  }
  ~IgnoringBrokenPipes() {
    const timespec Now{};
    if (sigismember(&Before, SIGPIPE) == 0)
      sigtimedwait(&Pipe, nullptr, &Now);
    pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  }

private:
  sigset_t Pipe{}, Before{};
};

class GlooNetwork final : public Network {
public:
  GlooNetwork(const std::string &OwnAddress, int Rank, int Size, Receiver Deliver)
      : Context(gloo::transport::tcp::CreateDevice(OwnAddress.c_str())->createContext(Rank, Size)),
        Deliver(std::move(Deliver)), Links(Size) {
    Context->setTimeout(PatienceToConnect);
  }

  ~GlooNetwork() override {
    for (Link &Each : Links) {
      Each.close();
      if (Each.Listener.joinable())
        Each.Listener.join();
    }
  }

  std::vector<char> listenFor(int Peer) override {
    return Context->createPair(Peer)->address().bytes();
  }

  void connect(int Peer, const std::vector<char> &Address) override {
    const IgnoringBrokenPipes Safely;
    Context->getPair(Peer)->connect(Address);
    Links[Peer].Listener = std::thread([this, Peer] { listen(Peer); });
  }

  /// The peer's listener tells of a loss, after what the peer had sent.
  void send(int Peer, const Message &Out) override {
    const IgnoringBrokenPipes Safely;
    const std::lock_guard Guard(Links[Peer].Sending);
    Envelope Head = Out;
    char Last = 0;
    if (move(Outward, Peer, &Head, sizeof Head) && move(Outward, Peer, Out.Bytes.get(), Out.Size))
      move(Outward, Peer, &Last, 1);
  }

private:
  enum Way : uint8_t { Inward, Outward };

  struct Link {
    std::thread Listener;
    std::mutex Sending, Lock;
    std::array<UnboundBuffer *, 2> Awaited{};
    bool IsClosed = false;

    /// Gloo does not end a send that was under way when the link broke.
    void close() {
      const std::lock_guard Guard(Lock);
      IsClosed = true;
      if (Awaited[Inward])
        Awaited[Inward]->abortWaitRecv();
      if (Awaited[Outward])
        Awaited[Outward]->abortWaitSend();
    }
  };

  /// False once the link is lost or closed.
  bool move(Way Which, int Peer, void *Data, size_t Size) {
    if (Size == 0)
      return true;
    Link &Own = Links[Peer];
    const auto Buffer = Context->createUnboundBuffer(Data, Size);
    std::unique_lock Guard(Own.Lock);
    if (Own.IsClosed)
      return false;
    Own.Awaited[Which] = Buffer.get();
    Guard.unlock();
    bool IsDone = false;
    try {
      Which == Inward ? Buffer->recv(Peer, 0) : Buffer->send(Peer, 0);
      IsDone = Which == Inward ? Buffer->waitRecv(Forever) : Buffer->waitSend(Forever);
    } catch (const std::exception &) {
      IsDone = false;
    }
    Guard.lock();
    Own.Awaited[Which] = nullptr;
    return IsDone;
  }

  void listen(int Peer) {
    Envelope Head{};
    for (char Last = 0; move(Inward, Peer, &Head, sizeof Head);) {
      const Message In{Head, std::make_shared_for_overwrite<char[]>(Head.Size)};
      if (!move(Inward, Peer, In.Bytes.get(), In.Size))
        break;
      Deliver(Peer, In);
      if (!move(Inward, Peer, &Last, 1))
        break;
    }
    Links[Peer].close();
    Deliver(Peer, std::nullopt);
  }

  std::shared_ptr<gloo::transport::Context> Context;
  Receiver Deliver;
  std::vector<Link> Links;
};

} // namespace

Network *wasteOpenGloo(const std::string &OwnAddress, int Rank, int Size,
                       Network::Receiver Deliver) {
  const IgnoringBrokenPipes Safely;
  return new GlooNetwork(OwnAddress, Rank, Size, std::move(Deliver));
}

} // namespace waste::collectives
