// Products and sums whose result is sparse. The program learns the number of entries from one step,
// for which the host waits, and then gives room for them to the next.
#include "devrt/libraries/sparse/Routines.h"

namespace waste::sparse {
namespace {

struct Factors {
  SparseMatrix Left, Right;
  std::shared_ptr<SparseMatrix> Target;

  Factors(Call &C, Op OpA, Op OpB, Handle A, Handle B, Handle Result)
      : Left(resolve(C, *described<SparseMatrix>(C, A), Read)),
        Right(resolve(C, *described<SparseMatrix>(C, B), Read)),
        Target(described<SparseMatrix>(C, Result)) {
    if (OpA != Plain || OpB != Plain || !Left.isCsr() || !Right.isCsr() || !Target->isCsr())
      C.unsupported("a transposed factor, or a matrix that is not CSR");
    C.ofOneType(Target->Element, {Left.Element, Right.Element});
    requireProduct(C, shapeOf(Left, Plain), shapeOf(Right, Plain), shapeOf(*Target, Plain));
  }

  std::optional<Compressed> multiplied(Call &Running, const Argument &Alpha) const {
    const std::optional<Compressed> First = linesOf(Running, Left),
                                    Second = linesOf(Running, Right);
    if (!First || !Second)
      return std::nullopt;
    return product(Alpha, sortedRows(*First, Left, Plain), sortedRows(*Second, Right, Plain));
  }
};

Outcome findProduct(Call &C, const Factors &Of, const Argument &Alpha, Handle State) {
  C.makeHostWait();
  return C.runChecked([=, Kept = described<Progress>(C, State)](Call &Running) {
    Kept->Entries = Of.multiplied(Running, Alpha);
    if (Kept->Entries)
      Of.Target->Count = Kept->Entries->count();
  });
}

std::optional<Compressed> productFor(Call &C, const SparseMatrix &Target, Handle State) {
  const std::optional<Compressed> Made = described<Progress>(C, State)->Entries;
  C.require(Made && Made->Rows == Target.Rows && Made->Columns == Target.Columns &&
                Made->Element == Target.Element && Made->count() == Target.Count,
            "a product that has not been computed");
  return Made;
}

/// The target has the product's pattern already, unless Beta is 0.
void storeWithOld(const Compressed &Made, const Argument &Beta, const SparseMatrix &Target) {
  const Compressed Sum = copyOf(Made);
  withType(Made.Element, [&]<class Number>(Number Zero) {
    for (int I = 0; Beta.as<Number>() != Zero && I < std::min<int64_t>(Sum.count(), Target.Count);
         ++I)
      static_cast<Number *>(Sum.Values)[I] +=
          Beta.as<Number>() * static_cast<Number *>(Target.Values)[I];
  });
  store(Sum, Target);
}

Use useOfValues(const Call &C, const Argument &Beta) {
  return C.ScalarsAreOnDevice || Beta.isZero(C.Element) ? Write : Update;
}

} // namespace

Outcome estimateProduct(Call &C, Op OpA, Op OpB, In, Handle A, Handle B, In, Handle Result,
                        Type Compute, Algorithm Which, Handle State, size_t *BufferSize,
                        Out Buffer) {
  C.ofOneType(Compute, {described<SparseMatrix>(C, Result)->Element});
  return estimatePattern(C, OpA, OpB, A, B, Result, Which, State, BufferSize, Buffer);
}

Outcome estimatePattern(Call &C, Op OpA, Op OpB, Handle A, Handle B, Handle Result, Algorithm,
                        Handle, size_t *BufferSize, Out) {
  const Factors Checked(C, OpA, OpB, A, B, Result);
  return workspace(C, BufferSize);
}

Outcome spgemm(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, In, Handle Result, Type,
               Algorithm, Handle State, size_t *BufferSize, Out Buffer) {
  const Factors Of(C, OpA, OpB, A, B, Result);
  return Buffer ? findProduct(C, Of, C.scalar("alpha", Alpha), State) : workspace(C, BufferSize);
}

Outcome copyProduct(Call &C, Op, Op, In, Handle, Handle, In Beta, Handle Result, Type Compute,
                    Algorithm, Handle State) {
  const SparseMatrix Given = *described<SparseMatrix>(C, Result);
  const Argument Kept = C.ofOneType(Compute, {Given.Element}).scalar("beta", Beta);
  return C.run([=, Made = productFor(C, Given, State),
                Target = resolve(C, Given, useOfValues(C, Kept), Write)] {
    storeWithOld(*Made, Kept, Target);
  });
}

Outcome findPattern(Call &C, Op OpA, Op OpB, Handle A, Handle B, Handle Result, Algorithm,
                    Handle State, size_t *Size2, Out Buffer, size_t *Size3, Out, size_t *Size4,
                    Out) {
  const Factors Of(C, OpA, OpB, A, B, Result);
  return Buffer ? findProduct(C, Of, Argument::number(1, C.Element), State)
                : workspace(C, Size2, Size3, Size4);
}

Outcome copyPattern(Call &C, Op, Op, Handle, Handle, Handle Result, Algorithm, Handle State,
                    size_t *BufferSize, Out Buffer) {
  if (!Buffer)
    return workspace(C, BufferSize);
  SparseMatrix Target = resolve(C, *described<SparseMatrix>(C, Result), Write, Write);
  Target.Values = nullptr;
  return C.run([=, Made = productFor(C, Target, State)] { store(*Made, Target); });
}

Outcome recomputeProduct(Call &C, Op OpA, Op OpB, In Alpha, Handle A, Handle B, In Beta,
                         Handle Result, Type, Algorithm, Handle State) {
  const Factors Of(C, OpA, OpB, A, B, Result);
  productFor(C, *Of.Target, State);
  const Argument Kept = C.scalar("beta", Beta);
  return C.runChecked([=, Target = resolve(C, *Of.Target, useOfValues(C, Kept), Write),
                       Alpha = C.scalar("alpha", Alpha)](Call &Running) {
    if (const std::optional<Compressed> Made = Of.multiplied(Running, Alpha))
      storeWithOld(*Made, Kept, Target);
  });
}

Outcome countSum(Call &C, int M, int N, Handle KindA, int CountA, In OffsetsA, In ColumnsA,
                 Handle KindB, int CountB, In OffsetsB, In ColumnsB, Handle KindC, int *Offsets,
                 int *Total, Out) {
  const cusparseIndexBase_t BaseA = generalBase(C, KindA), BaseB = generalBase(C, KindB),
                            BaseC = generalBase(C, KindC);
  const SparseMatrix A = patternOf(C, csrOf(C, M, N, CountA, nullptr, OffsetsA, ColumnsA, BaseA)),
                     B = patternOf(C, csrOf(C, M, N, CountB, nullptr, OffsetsB, ColumnsB, BaseB));
  return C.runChecked([=, Target = Counted(C, M, Offsets, Total, BaseC)](Call &Running) {
    const std::optional<Compressed> First = linesOf(Running, A), Second = linesOf(Running, B);
    const Argument One = Argument::number(1, A.Element);
    if (First && Second)
      Target.set(sum(One, sortedRows(*First, A, Plain), One, sortedRows(*Second, B, Plain)));
  });
}

Outcome addMatrices(Call &C, int M, int N, In Alpha, Handle KindA, int CountA, In ValuesA,
                    In OffsetsA, In ColumnsA, In Beta, Handle KindB, int CountB, In ValuesB,
                    In OffsetsB, In ColumnsB, Handle KindC, Out Values, Out Offsets, Out Columns,
                    Out) {
  const SparseMatrix A = resolve(
                         C,
                         csrOf(C, M, N, CountA, ValuesA, OffsetsA, ColumnsA, generalBase(C, KindA)),
                         Read),
                     B = resolve(
                         C,
                         csrOf(C, M, N, CountB, ValuesB, OffsetsB, ColumnsB, generalBase(C, KindB)),
                         Read),
                     Target = csrOf(C, M, N, 0, Values, Offsets, Columns, generalBase(C, KindC));
  return C.runChecked(
      [=, Alpha = C.scalar("alpha", Alpha), Beta = C.scalar("beta", Beta)](Call &Running) {
        const std::optional<Compressed> First = linesOf(Running, A), Second = linesOf(Running, B);
        if (First && Second)
          storeWhole(Running,
                     sum(Alpha, sortedRows(*First, A, Plain), Beta, sortedRows(*Second, B, Plain)),
                     Target);
      });
}

} // namespace waste::sparse
