// What unfinished blocks have overwritten in global memory, so that they can be started again.
//
// That is sound only if nobody can tell. Others may look at a block's writes once it has published
// them, by an atomic or volatile write or a fence, or has waited for an answer. From then on, the
// host or another process may have seen what lies in memory that they share, and other work of the
// device may have seen the rest.
#pragma once

#include "devrt/engine/exec/Launch.h"

#include <vector>

namespace waste::exec {

class Journal {
public:
  /// Before a write of up to 8 bytes at Address, which is really at Memory.
  void noteWrite(uint64_t Address, char *Memory, uint8_t Size, bool Publishes);
  void notePublishing();
  /// For what cannot be taken back, such as output, or a finding.
  void spoil();

  bool isFull() const;
  bool isSpoilt() const { return IsSpoilt; }
  /// Restores the memory and returns true, or else is spoilt.
  bool undo(const Launch &Work);
  void clear();

private:
  struct Entry {
    char *Memory;
    uint64_t Old;
    uint8_t Size;
  };

  bool isSharedWithOthers(uint64_t Address);

  std::vector<Entry> Entries;
  bool IsSpoilt = false, HasPublished = false, WroteSharedWithOthers = false;
  /// The last range that was found to be the device's alone, or not to be.
  uint64_t KnownBegin = 0, KnownSize = 0;
  bool KnownIsShared = false;
};

} // namespace waste::exec
