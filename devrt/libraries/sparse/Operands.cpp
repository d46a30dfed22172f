#include "devrt/libraries/sparse/Operands.h"

#include <algorithm>
#include <span>

namespace waste::sparse {
namespace {

IndexArray resolve(Call &C, const char *Name, IndexArray Given, int64_t Count, Use How) {
  return {C.array(Name, Given.Data, Count, How, Given.isWide() ? CUDA_R_64F : CUDA_R_32I),
          Given.Width};
}

/// The indices as ints from 0: the program's own if they are that already, or else a copy in Room.
std::span<const int> fromZero(IndexArray Given, int64_t Count, int Base, std::vector<int> &Room) {
  if (!Given.isWide() && Base == 0)
    return {static_cast<int *>(Given.Data), size_t(Count)};
  Room.resize(Count);
  for (int64_t I = 0; I < Count; ++I)
    Room[I] = static_cast<int>(std::clamp<int64_t>(Given[I] - Base, -1, INT32_MAX));
  return Room;
}

bool areBelow(Call &C, std::span<const int> Indices, unsigned Limit, int Base) {
  unsigned Largest = 0;
  for (const unsigned Index : Indices)
    Largest = std::max(Largest, Index);
  if (Indices.empty() || Largest < Limit)
    return true;
  C.refuse("the index " + std::to_string(int64_t{static_cast<int>(Largest)} + Base) +
           ", which is not among the " + std::to_string(Limit) + " from " + std::to_string(Base));
  return false;
}

} // namespace

static void advance(void *&Start, const Repetition &Copies, int Index, int64_t Bytes) {
  if (Start && Copies.Count > 1)
    Start = static_cast<char *>(Start) + Index * Bytes;
}

SparseMatrix SparseMatrix::item(int Index) const {
  SparseMatrix One = *this;
  advance(One.Outer.Data, Copies, Index, Copies.OuterStride * (Outer.isWide() ? 8 : 4));
  advance(One.Inner.Data, Copies, Index, Copies.Stride * (Inner.isWide() ? 8 : 4));
  advance(One.Values, Copies, Index, Copies.Stride * int64_t(sizeOf(Element)));
  return One;
}

DenseMatrix DenseMatrix::item(int Index) const {
  DenseMatrix One = *this;
  advance(One.Values, Copies, Index, Copies.Stride * int64_t(sizeOf(Element)));
  return One;
}

SparseMatrix resolve(Call &C, SparseMatrix Given, Use OfValues, Use OfIndices) {
  const bool IsListed = Given.Format == CUSPARSE_FORMAT_COO;
  if (!IsListed || Given.Rows != 1 || Given.Outer.Data)
    Given.Outer = resolve(C, IsListed ? "row indices" : "offsets", Given.Outer,
                          IsListed ? Given.Count : Given.lines() + 1, OfIndices);
  Given.Inner = resolve(C, "indices", Given.Inner, Given.Count, OfIndices);
  Given.Values = C.array("values", Given.Values, Given.Count, OfValues, Given.Element);
  return Given;
}

Strided resolve(Call &C, const char *Name, const DenseMatrix &Given, Use How) {
  const bool ByRows = Given.Order == CUSPARSE_ORDER_ROW;
  const Matrix Stored = C.matrix(Name, Given.Values, ByRows ? Given.Columns : Given.Rows,
                                 ByRows ? Given.Rows : Given.Columns,
                                 std::max<int64_t>(Given.Ld, 1), How, Given.Element);
  const Strided ByColumns{Stored.Data, Stored.Element, Stored.Rows, Stored.Columns, 1, Stored.Ld};
  return ByRows ? ByColumns.transposed() : ByColumns;
}

std::optional<Compressed> linesOf(Call &C, const SparseMatrix &Given) {
  const auto Room = std::make_shared<std::array<std::vector<int>, 3>>();
  const int Lines = Given.lines(), Length = Given.isByColumns() ? Given.Rows : Given.Columns;
  const bool IsListed = Given.Format == CUSPARSE_FORMAT_COO;
  const std::span Indices = fromZero(Given.Inner, Given.Count, Given.Base, (*Room)[0]);
  std::span Outer = fromZero(Given.Outer,
                             !Given.Outer.Data ? 0
                             : IsListed        ? Given.Count
                                               : Lines + 1,
                             Given.Base, (*Room)[1]);
  C.require(std::ranges::is_sorted(Outer),
            IsListed ? "entries that are not sorted by row" : "offsets that decrease");
  if (!areBelow(C, Indices, Length, Given.Base) ||
      (IsListed && !areBelow(C, Outer, Lines, Given.Base)))
    return std::nullopt;
  if (IsListed) {
    std::vector<int> &Offsets = (*Room)[2] = std::vector<int>(Lines + 1, Given.Count);
    for (int Line = 0; Line < Lines; ++Line)
      Offsets[Line] = std::ranges::lower_bound(Outer, Line) - Outer.begin();
    Outer = Offsets;
  }
  C.require(Outer.front() >= 0 && Outer.back() <= Given.Count,
            "offsets outside its entries; is the index base right?");
  if (C.outcome() != Outcome::Done)
    return std::nullopt;
  return Compressed{Given.Element, Lines, Length, Outer.data(), Indices.data(), Given.Values, Room};
}

void store(const Compressed &From, const SparseMatrix &To) {
  const Compressed Lines = To.isByColumns() ? transposed(From) : From;
  const bool IsListed = To.Format == CUSPARSE_FORMAT_COO;
  for (int Line = 0; To.Outer.Data && !IsListed && Line <= Lines.Rows; ++Line)
    To.Outer.set(Line, Lines.Offsets[Line] + To.Base);
  const int Count = std::min<int64_t>(Lines.count(), To.Count);
  for (int Line = 0, I = 0; I < Count; ++I) {
    while (I >= Lines.Offsets[Line + 1])
      ++Line;
    if (IsListed)
      To.Outer.set(I, Line + To.Base);
    if (To.Inner.Data)
      To.Inner.set(I, Lines.Indices[I] + To.Base);
  }
  if (To.Values)
    convert({To.Values, To.Element}, {Lines.Values, Lines.Element}, Count);
}

} // namespace waste::sparse
