#include "devrt/base/platform/LibraryCalls.h"

#include "devrt/base/platform/Imports.h"
#include "devrt/base/platform/OwnSignals.h"

#include <atomic>
#include <climits>
#include <cstdio>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>
#include <utility>
#include <vector>

// What _FORTIFY_SOURCE turns calls into.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
ssize_t __read_chk(int, void *, size_t, size_t);
ssize_t __pread_chk(int, void *, size_t, off_t, size_t);
ssize_t __recv_chk(int, void *, size_t, size_t, int);
ssize_t __recvfrom_chk(int, void *, size_t, size_t, int, sockaddr *, socklen_t *);
size_t __fread_chk(void *, size_t, size_t, size_t, FILE *);
size_t __fread_unlocked_chk(void *, size_t, size_t, size_t, FILE *);
}
// NOLINTEND(readability-identifier-naming)

namespace waste::platform {
namespace {

// Buffers.

std::atomic<ViewFinder> FindView;

void *unguardedView(const void *Buffer, bool IsWrite) { return FindView.load()(Buffer, IsWrite); }

template <class Any> Any unguarded(Any Argument) { return Argument; }
void *unguarded(void *Buffer) { return unguardedView(Buffer, /*IsWrite=*/true); }
const void *unguarded(const void *Buffer) { return unguardedView(Buffer, /*IsWrite=*/false); }

/// Real's only untyped pointer is its buffer.
template <auto Real, class Result, class... Parameters> Result withBuffer(Parameters... Arguments) {
  return Real(unguarded(Arguments)...);
}

template <auto Real, class Result, class... Parameters> auto *buffered(Result (*)(Parameters...)) {
  return withBuffer<Real, Result, Parameters...>;
}

/// It takes no memory unless a buffer has another view, since a signal handler may be the caller.
class UnguardedList {
public:
  UnguardedList(const iovec *Given, size_t Count, bool IsWrite) : Given(Given) {
    for (size_t I = 0; Given && Count <= IOV_MAX && I < Count; ++I)
      if (void *View = unguardedView(Given[I].iov_base, IsWrite); View != Given[I].iov_base) {
        if (Changed.empty())
          Changed.assign(Given, Given + Count);
        Changed[I].iov_base = View;
      }
  }

  iovec *data() { return Changed.empty() ? const_cast<iovec *>(Given) : Changed.data(); }

private:
  const iovec *Given;
  std::vector<iovec> Changed;
};

template <auto Real, bool IsWrite, class... Rest>
ssize_t withList(int File, const iovec *List, int Count, Rest... Arguments) {
  return Real(File, UnguardedList(List, Count, IsWrite).data(), Count, Arguments...);
}

ssize_t sendMessage(int Socket, const msghdr *Given, int Flags) {
  UnguardedList List(Given->msg_iov, Given->msg_iovlen, /*IsWrite=*/false);
  msghdr Message = *Given;
  Message.msg_iov = List.data();
  return sendmsg(Socket, &Message, Flags);
}

ssize_t receiveMessage(int Socket, msghdr *Message, int Flags) {
  UnguardedList List(Message->msg_iov, Message->msg_iovlen, /*IsWrite=*/true);
  iovec *Given = std::exchange(Message->msg_iov, List.data());
  const ssize_t Result = recvmsg(Socket, Message, Flags);
  Message->msg_iov = Given;
  return Result;
}

// Signals.

template <auto Real> int setMask(int How, const sigset_t *Given, sigset_t *Old) {
  if (!Given || How == SIG_UNBLOCK)
    return Real(How, Given, Old);
  sigset_t Mask = *Given;
  sigdelset(&Mask, SIGSEGV);
  return Real(How, &Mask, Old);
}

int setAction(int Signal, const struct sigaction *Given, struct sigaction *Old) {
  if (exchangeProgramsAction(Signal, Given, Old))
    return 0;
  if (!Given)
    return sigaction(Signal, nullptr, Old);
  struct sigaction Action = *Given;
  sigdelset(&Action.sa_mask, SIGSEGV);
  return sigaction(Signal, &Action, Old);
}

template <auto Real, unsigned Flags> sighandler_t setHandler(int Signal, sighandler_t Handler) {
  struct sigaction Action{};
  Action.sa_handler = Handler;
  Action.sa_flags = static_cast<int>(Flags);
  return exchangeProgramsAction(Signal, &Action, &Action) ? Action.sa_handler
                                                          : Real(Signal, Handler);
}

template <class Function> Replacement by(std::string_view Name, Function *Ours) {
  return {Name, reinterpret_cast<void *>(Ours)};
}

std::vector<Replacement> listReplacements() {
#define BUFFERED(Name, Real) by(Name, buffered<Real>(Real))
  return {BUFFERED("read", read),
          BUFFERED("__read_chk", __read_chk),
          BUFFERED("pread", pread),
          BUFFERED("pread64", pread),
          BUFFERED("__pread_chk", __pread_chk),
          BUFFERED("__pread64_chk", __pread_chk),
          BUFFERED("write", write),
          BUFFERED("pwrite", pwrite),
          BUFFERED("pwrite64", pwrite),
          BUFFERED("fread", fread),
          BUFFERED("__fread_chk", __fread_chk),
          BUFFERED("fread_unlocked", fread_unlocked),
          BUFFERED("__fread_unlocked_chk", __fread_unlocked_chk),
          BUFFERED("fwrite", fwrite),
          BUFFERED("fwrite_unlocked", fwrite_unlocked),
          BUFFERED("recv", recv),
          BUFFERED("__recv_chk", __recv_chk),
          BUFFERED("recvfrom", recvfrom),
          BUFFERED("__recvfrom_chk", __recvfrom_chk),
          BUFFERED("send", send),
          BUFFERED("sendto", sendto),
          BUFFERED("getrandom", getrandom),
          by("readv", withList<readv, true>),
          by("preadv", withList<preadv, true, off_t>),
          by("preadv64", withList<preadv, true, off_t>),
          by("writev", withList<writev, false>),
          by("pwritev", withList<pwritev, false, off_t>),
          by("pwritev64", withList<pwritev, false, off_t>),
          by("sendmsg", sendMessage),
          by("recvmsg", receiveMessage),
          by("sigprocmask", setMask<sigprocmask>),
          by("pthread_sigmask", setMask<pthread_sigmask>),
          by("sigaction", setAction),
          by("signal", setHandler<signal, SA_RESTART>),
          by("__sysv_signal", setHandler<__sysv_signal, SA_RESETHAND>)};
#undef BUFFERED
}

} // namespace

void interceptLibraryCalls(ViewFinder Finder) {
  if (!FindView.load())
    FindView = Finder;
  static const auto &Replacements = *new std::vector(listReplacements());
  if (replaceImports(Replacements))
    retakeSignals();
  if (thread_local bool IsCovered = false; !std::exchange(IsCovered, true)) {
    sigset_t Fault;
    sigemptyset(&Fault);
    sigaddset(&Fault, SIGSEGV);
    pthread_sigmask(SIG_UNBLOCK, &Fault, nullptr);
  }
}

} // namespace waste::platform
