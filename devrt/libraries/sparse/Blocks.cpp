// Conversions to and from square blocks, and those that count or drop small entries.
#include "devrt/libraries/sparse/Routines.h"

#include <set>

namespace waste::sparse {
namespace {

int blocksFor(int Size, int Edge) { return Edge > 0 ? (Size + Edge - 1) / Edge : 0; }

/// An entry for each block that holds any of A's. Its values are the blocks, one after another.
Compressed inBlocks(const Compressed &A, int Edge, Direction Within) {
  Entries Made{{0}, {}, {}};
  const int64_t Size = sizeOf(A.Element);
  for (int First = 0; First < A.Rows; First += Edge) {
    const int End = std::min(First + Edge, A.Rows);
    std::set<int> Used;
    for (int I = A.Offsets[First]; I < A.Offsets[End]; ++I)
      Used.insert(A.Indices[I] / Edge);
    const auto Own = Made.Indices.insert(Made.Indices.end(), Used.begin(), Used.end());
    Made.Offsets.push_back(static_cast<int>(Made.Indices.size()));
    Made.Values.resize(Made.Indices.size() * Edge * Edge * Size);
    for (int Row = First; Row < End; ++Row)
      for (int I = A.Offsets[Row]; I < A.Offsets[Row + 1]; ++I) {
        const int64_t Block =
            std::lower_bound(Own, Made.Indices.end(), A.Indices[I] / Edge) - Made.Indices.begin();
        std::copy_n(
            static_cast<char *>(A.Values) + I * Size, Size,
            &Made.Values[placeInBlocks(Block, Row - First, A.Indices[I] % Edge, Edge, Within) *
                         Size]);
      }
  }
  return std::move(Made).compressed(A.Element, blocksFor(A.Columns, Edge));
}

void checkBlocks(Call &C, Direction Within, int M, int N, int Edge) {
  C.require(unsigned{Within} <= CUSPARSE_DIRECTION_COLUMN, "an unknown direction");
  C.require(M > 0 && N > 0 && Edge > 0, "a size that is not positive");
  C.require(Edge <= std::min(M, N), "blocks that are larger than the matrix");
}

/// A matrix whose number of entries only its offsets tell, once the stream gets there.
std::optional<Compressed> linesByOffsets(Call &Running, SparseMatrix Given, bool HasValues = true) {
  Call Reading = Running;
  const int *Offsets =
      Reading.integers("offsets", static_cast<int *>(Given.Outer.Data), Given.lines() + 1, Read);
  if (!Offsets || Reading.run([] {}) != Outcome::Done)
    return std::nullopt;
  Given.Count = int64_t{Offsets[Given.lines()]} - Given.Base;
  Given = HasValues ? resolve(Reading, Given, Read) : patternOf(Reading, Given);
  return Reading.run([] {}) == Outcome::Done ? linesOf(Running, Given) : std::nullopt;
}

Compressed withoutSmall(const Compressed &A, double Limit) {
  Entries Made{{0}, {}, {}};
  withType(A.Element, [&]<class Number>(Number) {
    for (int Row = 0; Row < A.Rows; ++Row) {
      for (int I = A.Offsets[Row]; I < A.Offsets[Row + 1]; ++I)
        if (const Number &Value = static_cast<Number *>(A.Values)[I]; !(std::abs(Value) <= Limit))
          Made.add(A.Indices[I], &Value, sizeof Value);
      Made.Offsets.push_back(static_cast<int>(Made.Indices.size()));
    }
  });
  return std::move(Made).compressed(A.Element, A.Columns);
}

void giveCounts(const Compressed &A, int *PerLine, void *Total) {
  for (int Row = 0; Row < A.Rows; ++Row)
    PerLine[Row] = A.Offsets[Row + 1] - A.Offsets[Row];
  *static_cast<int *>(Total) = A.count();
}

} // namespace

Outcome countBlocks(Call &C, Direction Within, int M, int N, Handle Kind, In Offsets, In Columns,
                    int Edge, Handle NewKind, int *NewOffsets, int *Total) {
  const SparseMatrix Given = csrOf(C, M, N, 0, nullptr, Offsets, Columns, generalBase(C, Kind));
  checkBlocks(C, Within, M, N, Edge);
  return C.runChecked([=, Target = Counted(C, blocksFor(M, Edge), NewOffsets, Total,
                                           generalBase(C, NewKind))](Call &Running) {
    if (const std::optional<Compressed> Lines = linesByOffsets(Running, Given, /*HasValues=*/false))
      Target.set(inBlocks(*Lines, Edge, Within));
  });
}

Outcome csr2bsr(Call &C, Direction Within, int M, int N, Handle Kind, In Values, In Offsets,
                In Columns, int Edge, Handle NewKind, Out NewValues, Out NewOffsets,
                Out NewColumns) {
  const SparseMatrix Given = csrOf(C, M, N, 0, Values, Offsets, Columns, generalBase(C, Kind));
  checkBlocks(C, Within, M, N, Edge);
  const SparseMatrix Target = bsrOf(C, Within, blocksFor(M, Edge), blocksFor(N, Edge), 0, NewKind,
                                    NewValues, NewOffsets, NewColumns, Edge);
  return C.runChecked([=](Call &Running) {
    if (const std::optional<Compressed> Lines = linesByOffsets(Running, Given))
      storeWhole(Running, inBlocks(*Lines, Edge, Within), Target);
  });
}

Outcome bsr2csr(Call &C, Direction Within, int M, int N, Handle Kind, In Values, In Offsets,
                In Columns, int Edge, Handle NewKind, Out NewValues, Out NewOffsets,
                Out NewColumns) {
  const cusparseIndexBase_t Base = generalBase(C, NewKind);
  const SparseMatrix Given = bsrOf(C, Within, M, N, 0, Kind, Values, Offsets, Columns, Edge),
                     Target =
                         csrOf(C, M * Edge, N * Edge, 0, NewValues, NewOffsets, NewColumns, Base);
  C.skipIf(M == 0 || N == 0);
  return C.runChecked([=](Call &Running) {
    if (const std::optional<Compressed> Lines = linesByOffsets(Running, Given))
      storeWhole(Running, *Lines, Target);
  });
}

Outcome countDense(Call &C, Direction Along, int M, int N, Handle Kind, In A, int Lda, int *PerLine,
                   int *Total) {
  generalBase(C, Kind);
  C.require(unsigned{Along} <= CUSPARSE_DIRECTION_COLUMN, "an unknown direction");
  C.skipIf(M == 0 || N == 0);
  const Matrix Given = C.matrix("A", A, M, N, Lda, Read);
  const Strided Rows{Given.Data, Given.Element, M, N, 1, Lda},
      Lines = Along == CUSPARSE_DIRECTION_ROW ? Rows : Rows.transposed();
  return C.run([=, PerLine = C.integers("nnzPerRowColumn", PerLine, Lines.Rows, Write),
                Total = C.result("nnzTotal", Total, CUDA_R_32I)] {
    giveCounts(fromDense(Lines), PerLine, Total);
  });
}

Outcome countLarge(Call &C, int M, Handle Kind, In Values, In Offsets, int *PerRow, int *Total,
                   Threshold Limit) {
  C.require(M >= 0 && Limit.Value >= 0, "a negative size or tolerance");
  return C.runChecked(
      [=, Base = described<Traits>(C, Kind)->Base,
       Offsets = C.integers("offsets", static_cast<const int *>(Offsets), M + 1, Read),
       PerRow = C.integers("nnzPerRow", PerRow, M, Write),
       Total = C.result("nnzC", Total, CUDA_R_32I)](Call &Running) {
        // It is given no columns, so they are all the first.
        const int Count = Offsets[M] - Base;
        std::vector<int> Columns(std::max(Count, 0), Base);
        const SparseMatrix Given =
            csrOf(Running, M, 1, Count, Running.array("values", Values, Count, Read), Offsets,
                  Columns.data(), Base);
        Running.run([&] {
          if (const std::optional<Compressed> Lines = linesOf(Running, Given))
            giveCounts(withoutSmall(*Lines, Limit.Value), PerRow, Total);
        });
      });
}

Outcome dropSmall(Call &C, int M, int N, Handle Kind, In Values, In Columns, In Offsets, int Count,
                  In, Out NewValues, Out NewColumns, Out NewOffsets, Threshold Limit) {
  C.require(Limit.Value >= 0, "a negative tolerance");
  C.skipIf(M == 0 || N == 0);
  const cusparseIndexBase_t Base = described<Traits>(C, Kind)->Base;
  return C.runChecked(
      [=, Given = resolve(C, csrOf(C, M, N, Count, Values, Offsets, Columns, Base), Read),
       Target = csrOf(C, M, N, 0, NewValues, NewOffsets, NewColumns, Base)](Call &Running) {
        if (const std::optional<Compressed> Lines = linesOf(Running, Given))
          storeWhole(Running, withoutSmall(*Lines, Limit.Value), Target);
      });
}

} // namespace waste::sparse
