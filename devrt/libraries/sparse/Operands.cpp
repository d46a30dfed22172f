#include "devrt/libraries/sparse/Operands.h"

#include <algorithm>
#include <numeric>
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

/// Entries in coordinate format, in any order.
Compressed byRows(std::span<const int> Rows, std::span<const int> Columns,
                  const SparseMatrix &Given) {
  std::vector<int> Order(Rows.size());
  std::iota(Order.begin(), Order.end(), 0);
  if (Given.TrustsOrder) {
    std::vector<int> LastRun(Given.Rows);
    for (const int At : Order)
      if (At > 0 && Rows[At] != Rows[At - 1])
        LastRun[Rows[At]] = At;
    std::erase_if(Order, [&](int At) { return At < LastRun[Rows[At]]; });
  }
  std::ranges::sort(Order, {}, [&](int At) { return std::pair(Rows[At], At); });
  Entries Made{std::vector<int>(Given.Rows + 1), {}, {}};
  for (const int At : Order) {
    ++Made.Offsets[Rows[At] + 1];
    Made.add(Columns[At], strided(Given.Values, 1, Given.Element)[At], sizeOf(Given.Element));
  }
  std::partial_sum(Made.Offsets.begin(), Made.Offsets.end(), Made.Offsets.begin());
  return std::move(Made).compressed(Given.Element, static_cast<int>(Given.Columns));
}

Compressed takenApart(const Compressed &Blocks, const SparseMatrix &Of) {
  Entries Made{{0}, {}, {}};
  const Batch Values = strided(Blocks.Values, 1, Of.Element);
  for (int Row = 0; Row < Of.Rows; ++Row) {
    for (int I = Blocks.Offsets[Row / Of.Edge]; I < Blocks.Offsets[Row / Of.Edge + 1]; ++I)
      for (int Column = 0; Column < Of.Edge; ++Column)
        Made.add(Blocks.Indices[I] * Of.Edge + Column,
                 Values[placeInBlocks(I, Row % Of.Edge, Column, Of.Edge, Of.Within)],
                 sizeOf(Of.Element));
    Made.Offsets.push_back(static_cast<int>(Made.Indices.size()));
  }
  return std::move(Made).compressed(Of.Element, static_cast<int>(Of.Columns));
}

bool hasSortedRows(const Compressed &A) {
  for (int Row = 0; Row < A.Rows; ++Row)
    if (!std::is_sorted(A.Indices + A.Offsets[Row], A.Indices + A.Offsets[Row + 1]))
      return false;
  return true;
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

static SparseMatrix resolveIndices(Call &C, SparseMatrix Given, Use OfIndices) {
  C.require(Given.Rows >= 0 && Given.Columns >= 0, "a negative size");
  const bool IsListed = Given.Format == CUSPARSE_FORMAT_COO;
  if (!IsListed || Given.Rows != 1 || Given.Outer.Data)
    Given.Outer = resolve(C, IsListed ? "row indices" : "offsets", Given.Outer,
                          IsListed ? Given.Count : Given.lines() + 1, OfIndices);
  Given.Inner = resolve(C, "indices", Given.Inner, Given.Count, OfIndices);
  return Given;
}

SparseMatrix resolve(Call &C, SparseMatrix Given, Use OfValues, Use OfIndices) {
  Given = resolveIndices(C, Given, OfIndices);
  Given.Values =
      C.array("values", Given.Values, Given.valuesOf(Given.Count), OfValues, Given.Element);
  return Given;
}

SparseMatrix patternOf(Call &C, SparseMatrix Given) {
  Given.Values = nullptr;
  return resolveIndices(C, Given, Read);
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
  const int Lines = Given.lines(),
            Length = (Given.isByColumns() ? Given.Rows : Given.Columns) / Given.Edge;
  const bool IsListed = Given.Format == CUSPARSE_FORMAT_COO;
  const std::span Indices = fromZero(Given.Inner, Given.Count, Given.Base, (*Room)[0]);
  std::span Outer = fromZero(Given.Outer,
                             !Given.Outer.Data ? 0
                             : IsListed        ? Given.Count
                                               : Lines + 1,
                             Given.Base, (*Room)[1]);
  const bool IsSorted = std::ranges::is_sorted(Outer);
  C.require(IsSorted || IsListed, "offsets that decrease");
  if (!areBelow(C, Indices, Length, Given.Base) ||
      (IsListed && !areBelow(C, Outer, Lines, Given.Base)))
    return std::nullopt;
  if (IsListed && !IsSorted && Given.TrustsOrder)
    C.warn("entries that are not sorted by row, of which a GPU loses some");
  if (IsListed && !IsSorted)
    return byRows(Outer, Indices, Given);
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
  const Compressed Stored{Given.Element,  Lines,        Length, Outer.data(),
                          Indices.data(), Given.Values, Room};
  if (Given.Edge > 1)
    return takenApart(Stored, Given);
  return Given.Values ? Stored : widened(Stored, workOf(Given.Element));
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
    convert({To.Values, To.Element}, {Lines.Values, Lines.Element}, To.valuesOf(Count));
}

void storeWhole(Call &Running, const Compressed &From, SparseMatrix To) {
  To.Count = From.count();
  Running.run([&, Target = resolve(Running, To, Write, Write)] { store(From, Target); });
}

void requireOperation(Call &C, Op How, Type Element) {
  C.require(unsigned{How} <= Adjoint, "an unknown operation");
  C.require(How != Adjoint || isComplex(Element), "the conjugate transpose of real numbers");
}

Strided operated(Call &C, const char *Name, const DenseMatrix &Given, Op How) {
  Strided Stored = resolve(C, Name, Given, Read);
  Stored.IsConjugated = How == Adjoint;
  return How == Plain ? Stored : Stored.transposed();
}

Compressed sortedRows(const Compressed &Lines, const SparseMatrix &Of, Op How) {
  const Compressed Values = How == Adjoint ? conjugated(Lines) : Lines;
  if ((How != Plain) != Of.isByColumns())
    return transposed(Values);
  return hasSortedRows(Values) ? Values : transposed(transposed(Values));
}

void requireProduct(Call &C, Shape Left, Shape Right, Shape Result) {
  auto Text = [](Shape Of) { return std::to_string(Of.first) + " x " + std::to_string(Of.second); };
  if (Left.second != Right.first || Result != Shape(Left.first, Right.second))
    C.refuse("factors of " + Text(Left) + " and " + Text(Right) + " for a product of " +
             Text(Result));
}

cusparseIndexBase_t generalBase(Call &C, const void *Kind) {
  const Traits Of = *described<Traits>(C, Kind);
  if (Of.Symmetry != CUSPARSE_MATRIX_TYPE_GENERAL)
    C.unsupported("a matrix type other than GENERAL", Outcome::UnsupportedMatrixType);
  return Of.Base;
}

} // namespace waste::sparse
