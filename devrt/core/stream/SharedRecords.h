// Which records of an interprocess event have ended, in memory that its processes share.
//
// Each record takes a ticket when it is queued. A wait is for the latest ticket at its own time of
// queueing. Safe from many threads.
#pragma once

#include "devrt/base/platform/SharedMemory.h"

#include <cstdint>
#include <memory>
#include <optional>

namespace waste::stream {

class SharedRecords {
public:
  /// Where another process finds them.
  struct Address {
    platform::SharedMemory::Address File;
    uint64_t Index;
  };

  /// Nothing if the system refuses.
  static std::optional<SharedRecords> create();
  static std::optional<SharedRecords> open(const Address &Where);

  Address address() const { return Where; }

  uint64_t begin() const;
  void end(uint64_t Ticket) const;
  /// 0, which has always ended, if there has been no record.
  uint64_t latest() const;
  /// The records of a process that has died have ended too.
  bool hasEnded(uint64_t Ticket) const;
  void waitFor(uint64_t Ticket) const;

private:
  struct Slot;

  SharedRecords(Address Where, std::shared_ptr<Slot> Own) : Where(Where), Own(std::move(Own)) {}
  static std::optional<SharedRecords> map(const platform::SharedMemory &File, const Address &Where);

  Address Where;
  std::shared_ptr<Slot> Own;
};

} // namespace waste::stream
