// Works out which bytes a tensor copy moves.
//
// A box is a list of rows, each a run of the tensor's first dimension. A tiled box counts through
// the other dimensions. An im2col box walks over pixels, and wraps round at the edges of a window:
//
//   W = 3, corners -1 and -1, from w = 1:    w  1 -1  0  1 -1 ...
//                                            h  0  1  1  1  2 ...
//
// Rows lie one after another in the tile, each at least as wide as the swizzle unless the layout is
// interleaved. What is outside the
// tensor is filled in by a load, and left out by a store.
#include "devrt/base/abi/TensorMap.h"
#include "devrt/engine/exec/BulkCopy.h"
#include "devrt/memory/Describe.h"
#include "devrt/memory/Memory.h"

#include <algorithm>
#include <cstring>

namespace waste::exec {
namespace {

using abi::TensorMap;
using Position = std::array<int64_t, TensorMap::MaxRank>;

constexpr uint32_t MapAlignment = 64, TileAlignment = 128, NamedRows = 4;
/// Every floating-point type takes this, repeated, for a NaN.
constexpr uint16_t NanFilling = 0x7ff7;

bool canReduce(abi::Reduction How, abi::DataType Type) {
  using enum abi::DataType;
  using abi::Reduction;
  const bool IsInteger = Type >= U32 && Type <= S64;
  if (How <= Reduction::Add)
    return How == Reduction::None || (Type >= U32 && Type < U4);
  if (How <= Reduction::Max)
    return IsInteger || Type == F16 || Type == Bf16;
  return IsInteger && (How > Reduction::Decrement || Type <= S32);
}

class Planner {
public:
  Planner(const AsyncCall &Call, unsigned Lane, BulkCopy &Copy)
      : Call(Call), Lane(Lane), Copy(Copy), Loads(Call.has(abi::Loads)) {
    readMap();
    for (unsigned Dimension = 0; Dimension < Map.rank(); ++Dimension)
      Start[Dimension] = coordinate(Dimension);
    checkStart();
  }

  void run() {
    End = RowBytes = Map.rowBytes();
    Pitch = Map.Swizzle && !Map.Interleave && !Map.isPadded() ? Map.span() : RowBytes;
    const uint32_t Rows = Call.has(abi::FourRows) ? NamedRows : Map.rowCount();
    Copy.Bytes = Rows * RowBytes;
    Copy.Span = Map.Swizzle ? Map.span() : 0;
    Copy.Atom = Copy.Span == TileAlignment ? Map.Atom : abi::SwizzleAtom::Bytes16;
    Copy.Type = Map.Type;
    Copy.Filling = Map.FillsWithNan ? NanFilling : 0;
    Copy.ByteMask = UINT16_MAX;
    Copy.begin(Call, Lane, Rows * (Map.isPadded() ? TensorMap::PaddedRow : Pitch), TileAlignment);
    if (const KernelRegion *Found = Call.find({Map.Address, 1, 1, kind()}))
      Home = *Found;
    if (!Map.Interleave)
      clipRows();
    if (Map.IsIm2col)
      walkPixels();
    else if (Call.has(abi::FourRows))
      for (unsigned Row = 1; Row <= NamedRows; ++Row)
        addRow({Start[0], coordinate(Row)});
    else if (!addWholeRows())
      walkBox();
  }

private:
  int32_t coordinate(unsigned Index) const {
    return static_cast<int32_t>(Call.operand(abi::Coordinates + Index / 2, Lane) >> Index % 2 * 32);
  }

  abi::AccessKind kind() const { return Loads ? abi::AccessKind::Read : abi::AccessKind::Write; }

  void fail(const std::string &Why, Outcome Result = Outcome::IllegalInstruction) const {
    Call.report(Lane, report::Kind::BadCopy, "tensor copy " + Why, Result);
  }

  void readMap() {
    const Reach Wanted{Call.operand(Loads ? abi::From : abi::To, Lane), sizeof Map, MapAlignment,
                       abi::AccessKind::Read};
    const KernelRegion *Found = Call.find(Wanted);
    if (!Found)
      Call.refuse(Lane, Wanted);
    else if (Found->Space == AddressSpace::Shared || Found->Space == AddressSpace::Local)
      fail("through a map that is not in global or constant memory, or a __grid_constant__ "
           "parameter,",
           Outcome::IllegalAddress);
    else
      std::memcpy(&Map, Found->translate(Wanted.Address), sizeof Map);

    if (const char *Flaw = Map.findFlaw())
      fail("through a map that is not valid (" + std::string(Flaw) + ")");
    if (Map.rank() != Call.Site.Form.Detail)
      fail("of rank " + std::to_string(Call.Site.Form.Detail) + " through a map of rank " +
           std::to_string(Map.rank()));
    if (Call.has(abi::Im2col) != (Map.IsIm2col != 0))
      fail(Map.IsIm2col ? "of a tile through an im2col map" : "by im2col through a tiled map");
    if (Call.has(abi::FourRows) && Map.Box[1] != 1)
      fail("of four rows through a map whose box has more than one");
    if (!Loads && (Map.Type == abi::DataType::PaddedU4 ||
                   (Map.isPadded() && Map.Atom == abi::SwizzleAtom::Bytes32Flipped)))
      fail("to global memory through a map that is only for loads");
    if (!canReduce(Call.Site.Form.Reduces, Map.Type))
      fail("with a reduction that the map's element type lacks");
  }

  void checkStart() const {
    if (!Map.Interleave && Start[0] * bitsOf(Map.Type) % (8 * TensorMap::Chunk) != 0)
      fail("whose rows start at element " + std::to_string(Start[0]) +
           ", which is not a multiple of 16 bytes,");
    if (!Loads && std::ranges::min(Start) < 0)
      fail("to a negative coordinate");
    for (unsigned Axis = 0; Map.IsIm2col && Axis + 2 < Map.rank(); ++Axis)
      if (const int64_t At = Start[Map.firstAxis() + Axis];
          At < Map.Lower[Axis] || At >= endOf(Axis))
        fail("from a pixel outside the map's corners");
  }

  int64_t endOf(unsigned Axis) const { return Map.size(Map.firstAxis() + Axis) + Map.Upper[Axis]; }

  /// A store writes a row's last chunk whole.
  void clipRows() {
    const int64_t First = Map.bytesOf(Start[0]), Width = Map.bytesOf(Map.size(0));
    auto InRow = [&](int64_t Byte) { return std::clamp<int64_t>(Byte - First, 0, RowBytes); };
    Begin = InRow(0);
    End = InRow(Width);
    Excess = Loads ? 0 : InRow(Width + -static_cast<uint64_t>(Width) % TensorMap::Chunk) - End;
  }

  /// The usual box: rows along one dimension, all within the tensor. False for any other.
  bool addWholeRows() {
    const uint32_t Rows = Map.rowCount();
    if (Map.Interleave || Map.rank() < 2 || Map.Steps[1] != 1 || Map.sideOf(1) != Rows ||
        End - Begin != RowBytes)
      return false;
    uint64_t Address = Map.Address + Map.bytesOf(Start[0]);
    for (unsigned Dimension = 1; Dimension < Map.rank(); ++Dimension) {
      if (Start[Dimension] < 0 ||
          Start[Dimension] + (Dimension == 1 ? Rows : 1) > Map.size(Dimension))
        return false;
      Address += Start[Dimension] * Map.Pitches[Dimension - 1];
    }
    const uint64_t Apart = Map.Pitches[0];
    if (!Home.holds(Address, (Rows - 1) * Apart + RowBytes))
      return false;
    Copy.Pieces.resize(Rows);
    for (uint32_t Row = 0; Row < Rows; ++Row, Address += Apart)
      Copy.Pieces[Row] = {Address, Home.translate(Address), Row * Pitch, RowBytes};
    return true;
  }

  void walkBox() {
    Position At = Start;
    for (uint64_t Left = Map.rowCount(); Left; --Left) {
      addRow(At);
      for (unsigned Dimension = Map.firstAxis(); Dimension < Map.rank(); ++Dimension) {
        if ((At[Dimension] += Map.Steps[Dimension]) < Start[Dimension] + Map.sideOf(Dimension))
          break;
        At[Dimension] = Start[Dimension];
      }
    }
  }

  void walkPixels() {
    const unsigned Axes = Map.rank() - 2, First = Map.firstAxis();
    const uint64_t Offsets = Call.operand(abi::Amount, Lane);
    Position At = Start;
    for (uint64_t Left = Map.rowCount(); Left; --Left) {
      Position Tapped = At;
      for (unsigned Axis = 0; Axis < Axes; ++Axis)
        Tapped[First + Axis] += static_cast<uint16_t>(Offsets >> 16 * Axis);
      addRow(Tapped);
      unsigned Axis = 0;
      for (; Axis < Axes && (At[First + Axis] += Map.Steps[First + Axis]) >= endOf(Axis); ++Axis)
        At[First + Axis] = Map.Lower[Axis];
      if (Axis == Axes)
        At[Map.LastDimension] += Map.Steps[Map.LastDimension];
    }
  }

  void addRow(const Position &At) {
    const uint32_t Offset = std::exchange(NextOffset, NextOffset + Pitch);
    uint64_t Address =
        Map.Address + (Map.Interleave ? At[0] * RowBytes : Map.bytesOf(At[0])) + Begin;
    bool IsInside = Map.Interleave ? At[0] >= 0 && At[0] < Map.size(0) : Begin < End;
    for (unsigned Dimension = 1; Dimension < Map.rank(); ++Dimension) {
      IsInside &= At[Dimension] >= 0 && At[Dimension] < Map.size(Dimension);
      Address += At[Dimension] * Map.Pitches[Dimension - 1];
    }
    if (!IsInside)
      return Copy.addPiece({0, nullptr, Offset, RowBytes});
    const uint32_t Size = End - Begin;
    if (Begin)
      Copy.addPiece({0, nullptr, Offset, Begin});
    if (Home.holds(Address, Size + Excess))
      Copy.addPiece({Address, Home.translate(Address), Offset + Begin, Size + Excess});
    else
      addStrayRow(Address, Offset + Begin, Size);
    if (End < RowBytes)
      Copy.addPiece({0, nullptr, Offset + End, RowBytes - End});
  }

  /// Only mapped memory, or a map whose own address is in none, may have rows in other ranges.
  void addStrayRow(uint64_t Address, uint32_t Offset, uint32_t Size) {
    if (!Home.holds(Address, 1) && Home.Size && Call.find({Address, 1, 1, kind()}) && !isMapped()) {
      Call.report(Lane, report::Kind::OutOfBounds,
                  "tensor copy " + memory::describePlace(Address) +
                      ", through a map of another allocation,",
                  Outcome::Success,
                  {{{}, "the map's address is " + memory::describePlace(Map.Address)}});
    }
    Copy.addRange(Call, Lane, Address, Offset, Size);
  }

  bool isMapped() {
    if (!IsMapped) {
      const std::optional<memory::Allocation> Found = memory::findAllocation(Map.Address);
      IsMapped = !Found || Found->From == memory::Origin::Mapped;
    }
    return *IsMapped;
  }

  const AsyncCall &Call;
  const unsigned Lane;
  BulkCopy &Copy;
  const bool Loads;
  TensorMap Map{};
  Position Start{};
  KernelRegion Home{};
  std::optional<bool> IsMapped;
  uint32_t RowBytes = 0, Pitch = 0, NextOffset = 0;
  uint32_t Begin = 0, End = 0, Excess = 0; ///< The bytes of each row that lie within the tensor.
};

} // namespace

void BulkCopy::planTensor(const AsyncCall &Call, unsigned Lane) {
  Planner(Call, Lane, *this).run();
}

} // namespace waste::exec
