// Routines that move entries from one format to another.
#include "devrt/libraries/sparse/Routines.h"

#include <algorithm>
#include <numeric>

namespace waste::sparse {
namespace {

Outcome exchange(Call &C, Handle X, Handle Y, bool Gathers) {
  const SparseMatrix Few = resolve(C, *described<SparseMatrix>(C, X), Gathers ? Write : Read);
  const Strided All = resolve(C, "y", *described<DenseMatrix>(C, Y), Gathers ? Read : Update);
  if (Few.Element != All.Element)
    C.unsupported("vectors of different types");
  C.require(Few.Columns == All.Rows, "vectors of different sizes");
  return C.runChecked([=](Call &Running) {
    const std::optional<Compressed> Line = linesOf(Running, Few);
    const size_t Size = sizeOf(Few.Element);
    for (int I = 0; Line && I < Few.Count; ++I) {
      char *Entry = static_cast<char *>(Few.Values) + I * Size,
           *Element = static_cast<char *>(All.Data) + Line->Indices[I] * Size;
      std::memcpy(Gathers ? Entry : Element, Gathers ? Element : Entry, Size);
    }
  });
}

void requireAlike(Call &C, const SparseMatrix &Sparse, const Strided &Dense) {
  if (Sparse.Element != Dense.Element || Sparse.Format == CUSPARSE_FORMAT_BSR)
    C.unsupported("matrices of different types, or of blocks");
  C.require(Sparse.Rows == Dense.Rows && Sparse.Columns == Dense.Columns,
            "matrices of different sizes");
}

Compressed nonzerosOf(const Strided &Dense) {
  return fromDense(WideStrided(Dense, workOf(Dense.Element)));
}

/// Sorts Order along with the indices. Entries with equal keys keep their order.
template <class Function>
void sortEntries(int Count, Function KeyOf, std::initializer_list<int *> Arrays) {
  std::vector<int> Places(Count);
  std::iota(Places.begin(), Places.end(), 0);
  std::ranges::sort(Places, {}, [&](int At) { return std::pair(KeyOf(At), At); });
  for (int *Each : Arrays) {
    const std::vector<int> Old(Each, Each + Count);
    std::ranges::transform(Places, Each, [&](int At) { return Old[At]; });
  }
}

} // namespace

Outcome gather(Call &C, Handle Y, Handle X) { return exchange(C, X, Y, /*Gathers=*/true); }
Outcome scatter(Call &C, Handle X, Handle Y) { return exchange(C, X, Y, /*Gathers=*/false); }

Outcome sparseToDense(Call &C, Handle From, Handle To, Algorithm, Out) {
  const SparseMatrix Sparse = resolve(C, *described<SparseMatrix>(C, From), Read);
  const Strided Dense = resolve(C, "B", *described<DenseMatrix>(C, To), Write);
  requireAlike(C, Sparse, Dense);
  return C.runChecked([=](Call &Running) {
    if (const std::optional<Compressed> Lines = linesOf(Running, Sparse)) {
      const WideStrided Result(Dense, workOf(Dense.Element));
      toDense(widened(*Lines, Result.Element),
              Sparse.isByColumns() ? Result.transposed() : Strided(Result));
      Result.storeTo(Dense);
    }
  });
}

/// Also writes the offsets, if the matrix has room for them yet.
Outcome countNonzeros(Call &C, Handle From, Handle To, Algorithm, Out) {
  const Strided Dense = resolve(C, "A", *described<DenseMatrix>(C, From), Read);
  const auto Target = described<SparseMatrix>(C, To);
  requireAlike(C, *Target, Dense);
  Target->Count = 0;
  C.makeHostWait();
  return C.run([=, Offsets = Target->Outer.Data ? resolve(C, *Target, Write, Write) : *Target] {
    const Compressed Found = nonzerosOf(Dense);
    store(Found, Offsets);
    Target->Count = Found.count();
  });
}

Outcome denseToSparse(Call &C, Handle From, Handle To, Algorithm, Out) {
  const Strided Dense = resolve(C, "A", *described<DenseMatrix>(C, From), Read);
  const SparseMatrix Target = resolve(C, *described<SparseMatrix>(C, To), Write, Write);
  requireAlike(C, Target, Dense);
  return C.run([=] { store(nonzerosOf(Dense), Target); });
}

Outcome csr2csc(Call &C, int M, int N, int Count, In Values, In Offsets, In Columns, Out NewValues,
                Out NewOffsets, Out Rows, Type Element, cusparseAction_t Action,
                cusparseIndexBase_t Base, Algorithm, Out) {
  const int ValueCount = Action == CUSPARSE_ACTION_NUMERIC ? Count : 0;
  C.Element = Element;
  C.require(sizeOf(Element) != 0 && unsigned{Action} <= CUSPARSE_ACTION_NUMERIC,
            "an unknown type or action");
  C.require(M >= 0 && N >= 0, "a negative size");
  const SparseMatrix From = csrOf(C, M, N, Count, C.array("csrVal", Values, ValueCount, Read),
                                  C.array("csrRowPtr", Offsets, M + 1, Read, CUDA_R_32I),
                                  C.array("csrColInd", Columns, Count, Read, CUDA_R_32I), Base);
  SparseMatrix To = csrOf(C, M, N, Count, C.array("cscVal", NewValues, ValueCount, Write),
                          C.array("cscColPtr", NewOffsets, N + 1, Write, CUDA_R_32I),
                          C.array("cscRowInd", Rows, Count, Write, CUDA_R_32I), Base);
  To.Format = CUSPARSE_FORMAT_CSC;
  return C.runChecked([=](Call &Running) {
    if (const std::optional<Compressed> Lines = linesOf(Running, From))
      store(widened(*Lines, workOf(Element)), To);
  });
}

Outcome coo2csr(Call &C, const int *Rows, int Count, int M, int *Offsets,
                cusparseIndexBase_t Base) {
  C.skipIf(M == 0);
  return C.run([=, Rows = C.integers("cooRowInd", Rows, Count, Read),
                Offsets = C.integers("csrRowPtr", Offsets, M + 1, Write)] {
    for (int Row = 0; Row <= M; ++Row)
      Offsets[Row] = std::lower_bound(Rows, Rows + Count, Row + int(Base)) - Rows + Base;
  });
}

Outcome csr2coo(Call &C, const int *Offsets, int Count, int M, int *Rows,
                cusparseIndexBase_t Base) {
  C.require(M >= 0, "a negative size");
  return C.run([=, Offsets = C.integers("csrRowPtr", Offsets, M + 1, Read),
                Rows = C.integers("cooRowInd", Rows, Count, Write)] {
    for (int I = 0; I < Count; ++I)
      Rows[I] = std::upper_bound(Offsets, Offsets + M, I + int(Base)) - Offsets - 1 + Base;
  });
}

Outcome identity(Call &C, int N, int *Order) {
  return C.run([N, Order = C.integers("p", Order, N, Write)] { std::iota(Order, Order + N, 0); });
}

Outcome sortByRow(Call &C, int M, int N, int Count, int *Rows, int *Columns, int *Order, Out) {
  C.require(M >= 0 && N >= 0, "a negative size");
  return C.run([Count, Rows = C.integers("cooRows", Rows, Count, Update),
                Columns = C.integers("cooCols", Columns, Count, Update),
                Order = C.integers("P", Order, Count, Update)] {
    sortEntries(Count, [&](int At) { return std::pair(Rows[At], Columns[At]); },
                {Rows, Columns, Order});
  });
}

Outcome sortByColumn(Call &C, int M, int N, int Count, int *Rows, int *Columns, int *Order,
                     Out Buffer) {
  return sortByRow(C, N, M, Count, Columns, Rows, Order, Buffer);
}

Outcome sortRows(Call &C, int M, int N, int Count, Handle Kind, In Offsets, int *Columns,
                 int *Order, Out) {
  const SparseMatrix Given = patternOf(
      C, csrOf(C, M, N, Count, nullptr, Offsets, Columns, described<Traits>(C, Kind)->Base));
  return C.runChecked([=, Columns = C.integers("indices", Columns, Count, Update),
                       Order = C.integers("P", Order, Count, Update)](Call &Running) {
    const std::optional<Compressed> Lines = linesOf(Running, Given);
    for (int Row = 0; Lines && Row < M; ++Row) {
      const int First = Lines->Offsets[Row];
      sortEntries(Lines->Offsets[Row + 1] - First, [&](int At) { return Columns[First + At]; },
                  {Columns + First, Order + First});
    }
  });
}

Outcome sortColumns(Call &C, int M, int N, int Count, Handle Kind, In Offsets, int *Rows,
                    int *Order, Out Buffer) {
  return sortRows(C, N, M, Count, Kind, Offsets, Rows, Order, Buffer);
}

} // namespace waste::sparse
