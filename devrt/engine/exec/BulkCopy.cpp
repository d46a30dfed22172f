#include "devrt/engine/exec/BulkCopy.h"

#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/Journal.h"
#include "devrt/ptx/Meanings.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

namespace waste::exec {
namespace {

using abi::DataType, abi::Reduction;
using Piece = BulkCopy::Piece;

constexpr uint32_t Chunk = abi::TensorMap::Chunk;

/// Whether its chunks are whole, and are swizzled one by one.
bool isOrdinary(const BulkCopy &Copy) {
  return Copy.Type < DataType::PaddedU4 && Copy.Atom == abi::SwizzleAtom::Bytes16 &&
         Copy.ByteMask == UINT16_MAX;
}

/// As forEachStretch, for any copy.
template <class Visitor>
[[gnu::noinline]] void forEachRareStretch(const BulkCopy &Copy, const Piece &Of, Visitor Visit) {
  const uint32_t InChunk = Copy.Type < DataType::PaddedU4 ? Chunk : 2 * bitsOf(Copy.Type);
  const bool Flips = Copy.Atom == abi::SwizzleAtom::Bytes32Flipped;
  const uint32_t Atom = Chunk << (static_cast<unsigned>(Copy.Atom) + 1) / 2;
  const uint32_t Longest = Copy.ByteMask != UINT16_MAX ? 1 : Flips ? Chunk / 2 : InChunk;
  for (uint32_t Done = 0, Size = 0; Done < Of.Size; Done += Size) {
    const uint32_t Byte = (Of.Offset + Done) % InChunk;
    const auto Plain =
        reinterpret_cast<uintptr_t>(Copy.Tile) + (Of.Offset + Done) / InChunk * Chunk + Byte;
    const uintptr_t Row = Plain / 128;
    const uintptr_t Exchanged = Copy.Span ? Row * Atom % Copy.Span + (Flips ? Row % 2 * 8 : 0) : 0;
    Size = std::min({Longest - Byte % Longest, InChunk - Byte, Of.Size - Done});
    if (Copy.ByteMask >> Byte & 1)
      Visit(reinterpret_cast<char *>(Plain ^ Exchanged), Done, Size);
  }
}

/// Calls Visit(place in the tile, bytes of the piece before it, size) for each stretch of a piece
/// that a swizzle leaves together. That exchanges chunks by bits 7 and up of their addresses.
template <class Visitor> void forEachStretch(const BulkCopy &Copy, const Piece &Of, Visitor Visit) {
  const auto Start = reinterpret_cast<uintptr_t>(Copy.Tile) + Of.Offset;
  if (!isOrdinary(Copy))
    return forEachRareStretch(Copy, Of, Visit);
  if (!Copy.Span)
    return Visit(reinterpret_cast<char *>(Start), 0, Of.Size);
  const uintptr_t Mask = Copy.Span - Chunk;
  constexpr uint32_t WidestRow = 128;
  if (Of.Size == WidestRow && Start % WidestRow == 0) {
#pragma unroll
    for (uint32_t Done = 0; Done < WidestRow; Done += Chunk)
      Visit(reinterpret_cast<char *>(Start + (Done ^ (Start >> 3 & Mask))), Done, Chunk);
    return;
  }
  auto PlaceOf = [&](uint32_t Done) {
    return reinterpret_cast<char *>((Start + Done) ^ ((Start + Done) >> 3 & Mask));
  };
  uint32_t Done = std::min<uint32_t>(-Start % Chunk, Of.Size);
  if (Done)
    Visit(PlaceOf(0), 0, Done);
  for (const uint32_t Size = Of.Size; Done + Chunk <= Size; Done += Chunk)
    Visit(PlaceOf(Done), Done, Chunk);
  if (Done < Of.Size)
    Visit(PlaceOf(Done), Done, Of.Size - Done);
}

void fill(char *Place, uint32_t Size, uint16_t Filling) {
  if (Filling % 0x101 == 0)
    std::memset(Place, Filling & UINT8_MAX, Size);
  else
    std::fill_n(reinterpret_cast<uint16_t *>(Place), Size / sizeof Filling, Filling);
}

void roundToTf32(char *Place, uint32_t Size) {
  for (float &Each : std::span(reinterpret_cast<float *>(Place), Size / sizeof(float)))
    Each = std::bit_cast<float>(__waste::encode<__waste::Tf32>(Each) << 13);
}

template <class Integer> Integer combineIntegers(Reduction How, Integer Old, Integer Operand) {
  using Bits = std::make_unsigned_t<Integer>;
  switch (How) {
  case Reduction::Min:
    return std::min(Old, Operand);
  case Reduction::Max:
    return std::max(Old, Operand);
  case Reduction::Increment:
    return __waste::wrappingIncrement(Old, Operand);
  case Reduction::Decrement:
    return __waste::wrappingDecrement(Old, Operand);
  case Reduction::And:
    return Old & Operand;
  case Reduction::Or:
    return Old | Operand;
  case Reduction::Xor:
    return Old ^ Operand;
  default:
    return static_cast<Bits>(Old) + static_cast<Bits>(Operand);
  }
}

template <class Format> uint16_t combineSmall(Reduction How, uint16_t Old, uint16_t Operand) {
  using namespace __waste;
  if (How == Reduction::Add)
    return encode<Format>(decode<Format>(Old) + decode<Format>(Operand));
  return extremeBits<Format>(Old, Operand, How == Reduction::Max, false);
}

double addDoubles(Reduction, double Old, double Operand) { return Old + Operand; }

float addFloats(Reduction, float Old, float Operand) {
  const float Sum = Old + Operand;
  return std::isnan(Sum) ? std::bit_cast<float>(INT32_MAX) : Sum;
}

float addFlushed(Reduction How, float Old, float Operand) {
  using ptx::meaning::flush;
  return flush(addFloats(How, flush(Old), flush(Operand)));
}

template <class T, T (*Combine)(Reduction, T, T)>
void reduceAs(Reduction How, char *To, const char *From, uint32_t Size) {
  for (uint32_t Done = 0; Done + sizeof(T) <= Size; Done += sizeof(T)) {
    const std::atomic_ref Target(*reinterpret_cast<T *>(To + Done));
    const T Operand = *reinterpret_cast<const T *>(From + Done);
    for (T Old = Target.load(); !Target.compare_exchange_weak(Old, Combine(How, Old, Operand));) {
    }
  }
}

/// By abi::DataType.
constexpr void (*Reducers[])(Reduction, char *, const char *,
                             uint32_t) = {reduceAs<uint8_t, combineIntegers>,
                                          reduceAs<uint16_t, combineIntegers>,
                                          reduceAs<uint32_t, combineIntegers>,
                                          reduceAs<int32_t, combineIntegers>,
                                          reduceAs<uint64_t, combineIntegers>,
                                          reduceAs<int64_t, combineIntegers>,
                                          reduceAs<uint16_t, combineSmall<__waste::Half>>,
                                          reduceAs<float, addFloats>,
                                          reduceAs<float, addFlushed>,
                                          reduceAs<double, addDoubles>,
                                          reduceAs<uint16_t, combineSmall<__waste::Bfloat16>>,
                                          reduceAs<float, addFloats>,
                                          reduceAs<float, addFlushed>};

void load(const BulkCopy &Copy, const Piece &Each) {
  const char *const Memory = Each.Memory;
  if (!Memory)
    return forEachStretch(
        Copy, Each, [&](char *Place, uint32_t, uint32_t Size) { fill(Place, Size, Copy.Filling); });
  forEachStretch(Copy, Each, [=](char *Place, uint32_t Done, uint32_t Size) {
    std::memcpy(Place, Memory + Done, Size);
  });
  if (Copy.Type == DataType::Tf32 || Copy.Type == DataType::FlushedTf32)
    forEachStretch(Copy, Each,
                   [](char *Place, uint32_t, uint32_t Size) { roundToTf32(Place, Size); });
}

/// A store takes each element of 6 bits from a byte.
void packSixBits(const char *Bytes, char *To) {
  __uint128_t Packed = 0;
  for (unsigned Element = 0; Element < Chunk; ++Element)
    Packed |= static_cast<__uint128_t>(Bytes[Element] & 0x3f) << 6 * Element;
  std::memcpy(To, &Packed, Chunk * 6 / 8);
}

void store(const BulkCopy &Copy, const Piece &Each) {
  char *const Memory = Each.Memory;
  if (Copy.Type == DataType::PaddedU6)
    return forEachStretch(Copy, Each, [=](const char *Place, uint32_t Done, uint32_t) {
      packSixBits(Place, Memory + Done);
    });
  if (Copy.Reduces == Reduction::None)
    return forEachStretch(Copy, Each, [=](const char *Place, uint32_t Done, uint32_t Size) {
      std::memmove(Memory + Done, Place, Size);
    });
  forEachStretch(Copy, Each, [&](const char *Place, uint32_t Done, uint32_t Size) {
    Reducers[static_cast<uint8_t>(Copy.Type)](Copy.Reduces, Memory + Done, Place, Size);
  });
}

} // namespace

void BulkCopy::begin(const AsyncCall &Call, unsigned Lane, uint32_t Size, uint32_t Alignment) {
  Loads = Call.has(abi::Loads);
  Reduces = Call.Site.Form.Reduces;
  Pieces.clear();
  Answer.reset();
  TileSize = Size;
  Tile = Size ? Call.resolveShared(Lane, {Call.operand(Loads ? abi::To : abi::From, Lane), Size,
                                          Alignment,
                                          Loads ? abi::AccessKind::Write : abi::AccessKind::Read})
              : nullptr;
}

/// A range may run on from one mapping of virtual memory into the next.
void BulkCopy::addRange(const AsyncCall &Call, unsigned Lane, uint64_t Address, uint32_t Offset,
                        uint32_t Size) {
  const Reach Whole{Address, Size, Chunk, Loads ? abi::AccessKind::Read : abi::AccessKind::Write};
  for (uint32_t Done = 0, Part = 0; Done < Size; Done += Part) {
    const KernelRegion *Found = Call.find({Address + Done, 1, Done ? 1 : Chunk, Whole.Kind});
    if (!Found) {
      Call.refuse(Lane, Whole);
      return addPiece({0, nullptr, Offset + Done, Size - Done});
    }
    Part = std::min<uint64_t>(Size - Done, Found->Begin + Found->Size - (Address + Done));
    addPiece({Address + Done, Found->translate(Address + Done), Offset + Done, Part});
  }
}

void BulkCopy::planPlain(const AsyncCall &Call, unsigned Lane) {
  Bytes = Call.operand(abi::Amount, Lane);
  if (Bytes % Chunk != 0)
    Call.report(Lane, report::Kind::BadCopy,
                "bulk copy of " + std::to_string(Bytes) + " bytes, which is not a multiple of 16,",
                Outcome::Success, {{{}, "a GPU leaves out the rest"}});
  Span = Filling = 0;
  Atom = {};
  ByteMask = Call.has(abi::Masked) ? Call.operand(abi::Ranks, Lane) : UINT16_MAX;
  Type = static_cast<DataType>(Call.Site.Form.Detail);
  begin(Call, Lane, Bytes & -Chunk, Chunk);
  addRange(Call, Lane, Call.operand(Loads ? abi::From : abi::To, Lane), 0, TileSize);
}

void BulkCopy::planAnswer(const AsyncCall &Call, unsigned Lane) {
  *this = {};
  Bytes = sizeof *Answer;
  begin(Call, Lane, Bytes, Bytes);
  addPiece({0, nullptr, 0, Bytes});
  const std::optional<abi::Dim3> First = Call.Block.cluster().cancelAnother();
  Answer = {First.value_or(abi::Dim3{}), First.has_value()};
}

void BulkCopy::showTile(const AsyncCall &Call, unsigned Lane) const {
  if (!Call.isObserved() || !Tile)
    return;
  const char *Begin = nullptr, *End = nullptr;
  auto Add = [&](const char *Place, uint32_t, uint32_t Size) {
    if (Place != End && Begin != End)
      Call.raiseForLane(Loads ? abi::Writing : abi::Reading, Lane,
                        reinterpret_cast<uint64_t>(Begin), End - Begin);
    Begin = Place == End ? Begin : Place;
    End = Place + Size;
  };
  for (const Piece &Each : Pieces)
    if (!isOrdinary(*this) || (Span && (Each.Offset | Each.Size) % Span != 0))
      forEachStretch(*this, Each, Add);
    else
      Add(Tile + Each.Offset, 0, Each.Size);
  Add(nullptr, 0, 0);
}

void BulkCopy::showPieces(const AsyncCall &Call, unsigned Lane) const {
  if (!Call.isObserved())
    return;
  for (const Piece &Each : Pieces)
    if (ByteMask != UINT16_MAX)
      forEachStretch(*this, Each, [&](const char *, uint32_t Done, uint32_t Size) {
        Call.raiseForLane(abi::Writing, Lane, Each.Address + Done, Size);
      });
    else if (Each.Memory)
      Call.raiseForLane(Loads ? abi::Reading : abi::Writing, Lane, Each.Address, Each.Size);
}

void BulkCopy::passShadows(const AsyncCall &Call) const {
  if (!followsValues() || !Tile)
    return;
  const auto Start = reinterpret_cast<uint64_t>(Tile);
  const bool IsTileDefined =
      !Loads && ByteMask == UINT16_MAX && isDefined(Call.Block, Start, TileSize);
  if (Loads)
    noteDefined(Call.Block, Start, TileSize);
  for (const Piece &Each : Pieces) {
    if (IsTileDefined)
      noteDefined(Call.Block, Each.Address, Each.Size);
    else if (Each.Memory && !(Loads && isDefined(Call.Block, Each.Address, Each.Size)))
      forEachStretch(*this, Each, [&](const char *Place, uint32_t Done, uint32_t Size) {
        const auto InTile = reinterpret_cast<uint64_t>(Place);
        noteCopied(Call.Block, *Call.Site.Place, Loads ? InTile : Each.Address + Done,
                   Loads ? Each.Address + Done : InTile, Size);
      });
  }
}

void BulkCopy::land(Journal *Writes) const {
  if (!Tile)
    return;
  if (Answer) {
    std::memcpy(Tile, &*Answer, sizeof *Answer);
    return;
  }
  constexpr size_t RowsAhead = 12, LineSize = 64;
  for (const Piece &Each : Pieces) {
    // Rows lie too far apart for the CPU to foresee them.
    if (static_cast<size_t>(&Pieces.back() - &Each) >= RowsAhead)
      if (const char *Later = (&Each)[RowsAhead].Memory) {
        __builtin_prefetch(Later);
        __builtin_prefetch(Later + LineSize);
      }
    for (uint32_t Done = 0; Writes && !Loads && Done < Each.Size; Done += sizeof(uint64_t))
      Writes->noteWrite(Each.Address + Done, Each.Memory + Done,
                        std::min<uint32_t>(Each.Size - Done, sizeof(uint64_t)),
                        Reduces != Reduction::None);
    Loads ? load(*this, Each) : store(*this, Each);
  }
}

} // namespace waste::exec
