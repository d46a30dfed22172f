// Which bytes of an allocation have been given a value, for --check=init.
//
// There is a bit for each byte. Kernels only ever set bits, so a range that one worker has found
// to be written stays so whatever the others do. Everything here is safe from many threads.
#pragma once

#include "devrt/memory/DeviceView.h"

#include <atomic>

namespace waste::memory {

/// Offsets count from the start of the region, and ranges lie within it.
class WrittenBytes {
public:
  static constexpr uint64_t WordBytes = 64; ///< How many bytes one word stands for.

  /// The zeroed memory that Region::Written needs.
  static uint64_t roomFor(uint64_t Size) { return (Size / WordBytes + 2) * sizeof(uint64_t); }

  /// The region must have a Written.
  explicit WrittenBytes(const Region &Of) : Words(Of.Written), Size(Of.Size) {}

  /// A bit for each of at most 64 bytes.
  uint64_t find(uint64_t Offset, uint64_t Count) const;
  void add(uint64_t Offset, uint64_t Count);
  void addInWord(uint64_t Word, uint64_t Bytes) {
    if (Bytes & ~bitsOf(Word).load(std::memory_order_relaxed))
      bitsOf(Word).fetch_or(Bytes, std::memory_order_relaxed);
  }
  /// Gives a range the state of another. No kernel may be using it.
  void copy(uint64_t Offset, const WrittenBytes &From, uint64_t FromOffset, uint64_t Count);

  struct Range {
    uint64_t Offset, Count;
  };
  /// A written range that holds Offset, if one is quickly found. It ends with a word or the region.
  Range rangeAround(uint64_t Offset);

private:
  /// How many words from the start are known to be full.
  std::atomic_ref<uint64_t> fullWords() const { return std::atomic_ref(Words[0]); }
  std::atomic_ref<uint64_t> bitsOf(uint64_t Word) const { return std::atomic_ref(Words[Word + 1]); }
  uint64_t skipFullWords(uint64_t Word, uint64_t Most) const;

  uint64_t *Words;
  uint64_t Size;
};

} // namespace waste::memory
