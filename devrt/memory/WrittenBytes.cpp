#include "devrt/memory/WrittenBytes.h"

#include <algorithm>

namespace waste::memory {
namespace {

constexpr auto Relaxed = std::memory_order_relaxed;
constexpr uint64_t WordBytes = WrittenBytes::WordBytes;

/// Count is from 1 to 64.
uint64_t lowest(uint64_t Count) { return UINT64_MAX >> (WordBytes - Count); }

/// Calls Visit with the offset and size of each piece of a range that lies within one word.
template <class Visitor> void forEachPiece(uint64_t Offset, uint64_t Count, Visitor Visit) {
  for (uint64_t End = Offset + Count, Piece = 0; Offset < End; Offset += Piece) {
    Piece = std::min(End - Offset, WordBytes - Offset % WordBytes);
    Visit(Offset, Piece);
  }
}

} // namespace

uint64_t WrittenBytes::find(uint64_t Offset, uint64_t Count) const {
  const uint64_t Word = Offset / WordBytes, Skipped = Offset % WordBytes;
  uint64_t Bits = bitsOf(Word).load(Relaxed) >> Skipped;
  if (Skipped + Count > WordBytes)
    Bits |= bitsOf(Word + 1).load(Relaxed) << (WordBytes - Skipped);
  return Bits & lowest(Count);
}

void WrittenBytes::add(uint64_t Offset, uint64_t Count) {
  const uint64_t Known = std::min(fullWords().load(Relaxed) * WordBytes, Offset + Count);
  const uint64_t First = std::max(Offset, Known);
  forEachPiece(First, Offset + Count - First, [&](uint64_t At, uint64_t Piece) {
    if (Piece == WordBytes)
      bitsOf(At / WordBytes).store(UINT64_MAX, Relaxed);
    else
      addInWord(At / WordBytes, lowest(Piece) << At % WordBytes);
  });
}

void WrittenBytes::copy(uint64_t Offset, const WrittenBytes &From, uint64_t FromOffset,
                        uint64_t Count) {
  forEachPiece(Offset, Count, [&](uint64_t At, uint64_t Piece) {
    const uint64_t Word = At / WordBytes, Skipped = At % WordBytes;
    const uint64_t Written = From.find(FromOffset + (At - Offset), Piece);
    if (Written == UINT64_MAX)
      return bitsOf(Word).store(Written, Relaxed);
    addInWord(Word, Written << Skipped);
    if (const uint64_t Lost = (~Written & lowest(Piece)) << Skipped & bitsOf(Word).load(Relaxed)) {
      bitsOf(Word).fetch_and(~Lost, Relaxed);
      fullWords().store(std::min(fullWords().load(Relaxed), Word), Relaxed);
    }
  });
}

/// Returns the first word from Word on that is not full, but goes no further than Most words.
uint64_t WrittenBytes::skipFullWords(uint64_t Word, uint64_t Most) const {
  for (; Most != 0 && Word * WordBytes < Size; --Most, ++Word)
    if (bitsOf(Word).load(Relaxed) != lowest(std::min(WordBytes, Size - Word * WordBytes)))
      break;
  return Word;
}

WrittenBytes::Range WrittenBytes::rangeAround(uint64_t Offset) {
  constexpr uint64_t NearbyWords = 16;
  const uint64_t Known = fullWords().load(Relaxed), Word = Offset / WordBytes;
  uint64_t First = 0, End = skipFullWords(Known, UINT64_MAX);
  if (End != Known)
    fullWords().store(End, Relaxed);
  if (Word >= End) {
    First = Word;
    End = skipFullWords(Word, NearbyWords);
  }
  return {First * WordBytes, std::min(End * WordBytes, Size) - First * WordBytes};
}

} // namespace waste::memory
