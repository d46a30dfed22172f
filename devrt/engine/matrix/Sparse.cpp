// A sparse A stores two of every four units along k, and its metadata says which, in four bits.
// A unit is a byte if the elements fit one, and otherwise two bytes.
#include "devrt/engine/matrix/Methods.h"

#include <algorithm>
#include <cstring>

namespace waste::matrix {
namespace {

/// Where a row's byte lies among the tiles of its band.
size_t offsetOf(unsigned Line, unsigned Byte) {
  return Byte / LineBytes * sizeof(Tile) + size_t{Line} * LineBytes + Byte % LineBytes;
}

template <unsigned Unit> void spread(const Operands &Given, Workspace &Room) {
  const abi::MatrixForm Form = Given.What.Form;
  const unsigned Groups = Form.Depth * LineBytes / (4 * Unit);
  for (size_t Band = 0; Band < Form.Bands; ++Band) {
    const auto *Stored = reinterpret_cast<const char *>(Given.A + Band * Form.depthOfA());
    auto *Dense = reinterpret_cast<char *>(Room.DenseA + Band * Form.Depth);
    auto *Pattern = reinterpret_cast<char *>(Room.Pattern + Band * Form.Depth);
    for (unsigned Line = 0; Line < TileLines; ++Line)
      for (unsigned Group = 0; Group < Groups; ++Group) {
        // A quad holds the metadata of its line in both bands, in as many lanes as that takes.
        const unsigned Holder = Unit == 1 ? Group / 8 * 2 + Band : Group / 4;
        const unsigned Nibble = Unit == 1 ? Group % 8 : Group % 4 + 4 * Band;
        const unsigned Lane = Line * QuadSize + (Form.Selector * Groups / 4 + Holder) % QuadSize;
        const uint32_t Indices = Given.Metadata->Words[Lane] >> 4 * Nibble;
        for (unsigned Kept = 0; Kept < 2; ++Kept) {
          const size_t To = offsetOf(Line, (4 * Group + (Indices >> 2 * Kept & 3)) * Unit);
          std::memcpy(Dense + To, Stored + offsetOf(Line, (2 * Group + Kept) * Unit), Unit);
          std::memset(Pattern + To, UINT8_MAX, Unit);
        }
      }
  }
}

} // namespace

void spreadSparse(const Operands &Given, Workspace &Room) {
  std::ranges::fill(Room.DenseA, Tile{});
  std::ranges::fill(Room.Pattern, Tile{});
  if (abi::bitsOf(Given.What.Form.A) <= 8)
    spread<1>(Given, Room);
  else
    spread<2>(Given, Room);
}

} // namespace waste::matrix
