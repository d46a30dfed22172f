// The one form in which sparse matrices are worked on, and the arithmetic on it, which is Eigen's.
#pragma once

#include "devrt/libraries/algebra/Fortran.h"

namespace waste::sparse {

using namespace algebra;

/// Compressed rows, counted from 0.
struct Compressed {
  Type Element;
  int Rows, Columns;
  const int *Offsets, *Indices;
  void *Values;
  std::shared_ptr<void> Owned; ///< Whichever of the arrays are not the program's.

  int count() const { return Offsets[Rows]; }
};

/// A dense matrix in any order.
struct Strided {
  void *Data;
  Type Element;
  int Rows, Columns;
  int64_t RowStep, ColumnStep;
  bool IsConjugated = false; ///< Only an input can be.

  Strided transposed() const {
    return {Data, Element, Columns, Rows, ColumnStep, RowStep, IsConjugated};
  }
};

/// A dense matrix in the type that the arithmetic needs: the original if it has that type, or a
/// copy.
class WideStrided : public Strided {
public:
  WideStrided(const Strided &Original, Type Work);
  void storeTo(const Strided &Original) const;

private:
  std::vector<char> Copy;
};

/// The arrays of a matrix that is built a row at a time.
struct Entries {
  std::vector<int> Offsets, Indices;
  std::vector<char> Values;

  void add(int Index, const void *Value, size_t Size) {
    Indices.push_back(Index);
    Values.insert(Values.end(), static_cast<const char *>(Value),
                  static_cast<const char *>(Value) + Size);
  }
  Compressed compressed(Type Element, int Columns) &&;
};

Compressed copyOf(const Compressed &A);
/// In a native type. Values that are null become zeros.
Compressed widened(const Compressed &A, Type Work);
/// Its rows are sorted, whether or not those of A are.
Compressed transposed(const Compressed &A);
Compressed conjugated(const Compressed &A);
Compressed product(const Argument &Alpha, const Compressed &A, const Compressed &B);
/// It has an entry wherever A or B has, whose rows are sorted.
Compressed sum(const Argument &Alpha, const Compressed &A, const Argument &Beta,
               const Compressed &B);
Compressed fromDense(const Strided &A);
void toDense(const Compressed &A, const Strided &Result);

/// Result = Alpha A B + Beta Result, or with the transpose of A.
void multiply(const Argument &Alpha, const Compressed &A, bool Transposes, const Strided &B,
              const Argument &Beta, const Strided &Result);
/// The same for dense factors, but only where Result has entries.
void multiplyWhereStored(const Argument &Alpha, const Strided &A, const Strided &B,
                         const Argument &Beta, const Compressed &Result);
/// Solves T Result = Alpha B, where T is a triangle of A, whose rows are sorted.
void solve(const Argument &Alpha, const Compressed &A, bool IsLower, bool IsUnit, const Strided &B,
           const Strided &Result);

} // namespace waste::sparse
