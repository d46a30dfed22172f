// How ranks that have only a unique ID find each other. The ID holds a secret, and the address of a
// thread in the process that made it. That thread takes a connection from each rank, and then, in
// rounds, hands all of them what each has said.
#pragma once

#include "devrt/libraries/collectives/Routines.h"

#include <atomic>
#include <vector>

namespace waste::collectives {

using Words = std::vector<char>;

/// Differs between machines, and after a fork.
uint64_t thisProcess();

/// What follows throws a Failure.
ncclUniqueId startRendezvous();

class Socket {
public:
  explicit Socket(int Descriptor);
  Socket(Socket &&Other) noexcept;
  ~Socket();

  void write(const Words &Frame) const;
  /// Gives up if IsAborted is set, or after so many tenths of a second.
  Words read(const std::atomic<bool> *IsAborted = nullptr, uint64_t Patience = UINT64_MAX) const;

  int Descriptor;
};

class Rendezvous {
public:
  Rendezvous(const ncclUniqueId &Id, int Rank, int Size, const std::atomic<bool> &IsAborted);

  /// By rank.
  std::vector<Words> exchange(const Words &Own) const;
  /// The one by which this machine reaches the others.
  std::string ownAddress() const;

private:
  Socket Link;
  int Size;
  const std::atomic<bool> &IsAborted;
};

template <class Record> Words wordsOf(const Record &Plain) {
  const auto *First = reinterpret_cast<const char *>(&Plain);
  return {First, First + sizeof Plain};
}

/// Zeros if the size is wrong.
template <class Record> Record recordIn(const Words &Bytes) {
  Record Plain{};
  if (Bytes.size() == sizeof Plain)
    std::copy(Bytes.begin(), Bytes.end(), reinterpret_cast<char *>(&Plain));
  return Plain;
}

} // namespace waste::collectives
