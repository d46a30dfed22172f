#include "devrt/libraries/sparse/Compressed.h"

#include <Eigen/SparseCore>

namespace waste::sparse {
namespace {

using Eigen::Dynamic;

template <class Number> using Sparse = Eigen::SparseMatrix<Number, Eigen::RowMajor, int>;
template <class Number> using Vector = Eigen::Matrix<Number, Dynamic, 1>;

template <class Number> Eigen::Map<const Sparse<Number>> viewOf(const Compressed &A) {
  return {A.Rows, A.Columns, A.count(), A.Offsets, A.Indices, static_cast<Number *>(A.Values)};
}

template <class Number> auto columnOf(const Strided &A, int Column) {
  return Eigen::Map<Vector<Number>, 0, Eigen::InnerStride<>>(
      static_cast<Number *>(A.Data) + Column * A.ColumnStep, A.Rows,
      Eigen::InnerStride<>(A.RowStep));
}

template <class Number> Vector<Number> readColumn(const Strided &A, int Column) {
  Vector<Number> Copy = columnOf<Number>(A, Column);
  if (A.IsConjugated)
    Copy = Copy.conjugate();
  return Copy;
}

template <class Number> Compressed owning(Type Element, Sparse<Number> &Made) {
  const auto Kept = std::make_shared<Sparse<Number>>();
  Kept->swap(Made);
  Kept->makeCompressed();
  return {Element,
          int(Kept->rows()),
          int(Kept->cols()),
          Kept->outerIndexPtr(),
          Kept->innerIndexPtr(),
          Kept->valuePtr(),
          Kept};
}

void copyColumns(const Strided &To, const Strided &From) {
  auto ColumnOf = [](const Strided &Of, int Index) {
    return Line{static_cast<char *>(Of.Data) + Index * Of.ColumnStep * sizeOf(Of.Element),
                Of.Element, Of.RowStep};
  };
  for (int Index = 0; Index < To.Columns; ++Index)
    convert(ColumnOf(To, Index), ColumnOf(From, Index), To.Rows);
}

} // namespace

WideStrided::WideStrided(const Strided &Original, Type Work) : Strided(Original) {
  if (Element == Work)
    return;
  Copy.resize(sizeOf(Work) * Rows * Columns);
  static_cast<Strided &>(*this) = {Copy.data(), Work, Rows, Columns, 1, Rows};
  copyColumns(*this, Original);
}

void WideStrided::storeTo(const Strided &Original) const {
  if (Element != Original.Element)
    copyColumns(Original, *this);
}

Compressed Entries::compressed(Type Element, int Columns) && {
  const auto Kept = std::make_shared<Entries>(std::move(*this));
  return {Element,
          int(Kept->Offsets.size()) - 1,
          Columns,
          Kept->Offsets.data(),
          Kept->Indices.data(),
          Kept->Values.data(),
          Kept};
}

Compressed copyOf(const Compressed &A) {
  const auto *Bytes = static_cast<const char *>(A.Values);
  return Entries{{A.Offsets, A.Offsets + A.Rows + 1},
                 {A.Indices, A.Indices + A.count()},
                 {Bytes, Bytes + A.count() * sizeOf(A.Element)}}
      .compressed(A.Element, A.Columns);
}

Compressed widened(const Compressed &A, Type Work) {
  if (A.Element == Work && A.Values)
    return A;
  const auto Kept =
      std::make_shared<std::pair<Compressed, std::vector<char>>>(A, A.count() * sizeOf(Work));
  if (A.Values)
    convert({Kept->second.data(), realOf(Work), isComplex(Work) ? 2 : 1}, {A.Values, A.Element},
            A.count());
  return {Work, A.Rows, A.Columns, A.Offsets, A.Indices, Kept->second.data(), Kept};
}

Compressed transposed(const Compressed &A) {
  return withType(A.Element, [&]<class Number>(Number) {
    Sparse<Number> Result = viewOf<Number>(A).transpose();
    return owning(A.Element, Result);
  });
}

Compressed conjugated(const Compressed &A) {
  return !isComplex(A.Element) ? A : withType(A.Element, [&]<class Number>(Number) {
    const auto Kept = std::make_shared<std::pair<Compressed, Vector<Number>>>(
        A, Eigen::Map<Vector<Number>>(static_cast<Number *>(A.Values), A.count()).conjugate());
    return Compressed{A.Element,           A.Rows, A.Columns, A.Offsets, A.Indices,
                      Kept->second.data(), Kept};
  });
}

Compressed product(const Argument &Alpha, const Compressed &A, const Compressed &B) {
  return withType(A.Element, [&]<class Number>(Number) {
    Sparse<Number> Result = viewOf<Number>(A) * viewOf<Number>(B);
    Result *= Alpha.as<Number>();
    return owning(A.Element, Result);
  });
}

Compressed sum(const Argument &Alpha, const Compressed &A, const Argument &Beta,
               const Compressed &B) {
  return withType(A.Element, [&]<class Number>(Number) {
    Sparse<Number> Result =
        Alpha.as<Number>() * viewOf<Number>(A) + Beta.as<Number>() * viewOf<Number>(B);
    return owning(A.Element, Result);
  });
}

Compressed fromDense(const Strided &A) {
  return withType(A.Element, [&]<class Number>(Number Zero) {
    Sparse<Number> Result(A.Rows, A.Columns);
    for (int Row = 0; Row < A.Rows; ++Row) {
      Result.startVec(Row);
      const auto Elements = columnOf<Number>(A.transposed(), Row);
      for (int Column = 0; Column < A.Columns; ++Column)
        if (Elements[Column] != Zero)
          Result.insertBack(Row, Column) = Elements[Column];
    }
    Result.finalize();
    return owning(A.Element, Result);
  });
}

void toDense(const Compressed &A, const Strided &Result) {
  withType(A.Element, [&]<class Number>(Number) {
    for (int Row = 0; Row < A.Rows; ++Row) {
      auto Elements = columnOf<Number>(Result.transposed(), Row);
      Elements.setZero();
      for (int I = A.Offsets[Row]; I < A.Offsets[Row + 1]; ++I)
        Elements[A.Indices[I]] = static_cast<Number *>(A.Values)[I];
    }
  });
}

void multiply(const Argument &Alpha, const Compressed &A, bool Transposes, const Strided &B,
              const Argument &Beta, const Strided &Result) {
  withType(A.Element, [&]<class Number>(Number Zero) {
    Vector<Number> Product;
    for (int Column = 0; Column < B.Columns; ++Column) {
      if (Transposes)
        Product.noalias() = viewOf<Number>(A).transpose() * readColumn<Number>(B, Column);
      else
        Product.noalias() = viewOf<Number>(A) * readColumn<Number>(B, Column);
      auto Sum = columnOf<Number>(Result, Column);
      if (Beta.as<Number>() == Zero)
        Sum.setZero();
      Sum = Alpha.as<Number>() * Product + Beta.as<Number>() * Sum;
    }
  });
}

void multiplyWhereStored(const Argument &Alpha, const Strided &A, const Strided &B,
                         const Argument &Beta, const Compressed &Result) {
  withType(A.Element, [&]<class Number>(Number Zero) {
#pragma omp parallel for schedule(guided) if (Result.count() > 1 << 10)
    for (int Row = 0; Row < Result.Rows; ++Row) {
      const Vector<Number> Left = readColumn<Number>(A.transposed(), Row);
      for (int I = Result.Offsets[Row]; I < Result.Offsets[Row + 1]; ++I) {
        Number &Entry = static_cast<Number *>(Result.Values)[I];
        const Number Product = Left.cwiseProduct(readColumn<Number>(B, Result.Indices[I])).sum();
        Entry = Alpha.as<Number>() * Product +
                (Beta.as<Number>() == Zero ? Zero : Beta.as<Number>() * Entry);
      }
    }
  });
}

void solve(const Argument &Alpha, const Compressed &A, bool IsLower, bool IsUnit, const Strided &B,
           const Strided &Result) {
  withType(A.Element, [&]<class Number>(Number) {
    const auto Whole = viewOf<Number>(A);
    for (int Column = 0; Column < B.Columns; ++Column) {
      Vector<Number> X = Alpha.as<Number>() * readColumn<Number>(B, Column);
      if (IsLower && IsUnit)
        Whole.template triangularView<Eigen::UnitLower>().solveInPlace(X);
      else if (IsLower)
        Whole.template triangularView<Eigen::Lower>().solveInPlace(X);
      else if (IsUnit)
        Whole.template triangularView<Eigen::UnitUpper>().solveInPlace(X);
      else
        Whole.template triangularView<Eigen::Upper>().solveInPlace(X);
      columnOf<Number>(Result, Column) = X;
    }
  });
}

} // namespace waste::sparse
