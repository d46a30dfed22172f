// Routines on vectors. They do nothing for a size below 1.
#include "devrt/libraries/blas/Routines.h"

#include <cblas.h>

WASTE_FORTRAN(Axpy, axpy)
WASTE_FORTRAN(Scal, scal)
WASTE_FORTRAN(Copy, copy)
WASTE_FORTRAN(Swap, swap)
WASTE_FORTRAN(Rot, rot)
WASTE_FORTRAN(Rotg, rotg)
WASTE_FORTRAN_FORMS(ScalByReal, sscal, dscal, csscal, zdscal)
WASTE_FORTRAN_FORMS(RotByReal, srot, drot, csrot, zdrot)
WASTE_FORTRAN_FORMS(Rotm, srotm, drotm, srotm, drotm)
WASTE_FORTRAN_FORMS(Rotmg, srotmg, drotmg, srotmg, drotmg)

namespace waste::blas {
namespace {

/// Fortran's ways to return a value vary, so routines that have one go through CBLAS.
template <auto Single, auto Double, auto Complex, auto DoubleComplex>
double measure(Type Element, int N, In X, int IncX) {
  if (isComplex(Element))
    return isDouble(Element) ? DoubleComplex(N, X, IncX) : Complex(N, X, IncX);
  return isDouble(Element) ? Double(N, static_cast<const double *>(X), IncX)
                           : Single(N, static_cast<const float *>(X), IncX);
}

/// With AVX-512, the complex sums of OpenBLAS 0.3.21 are wrong for some lengths.
template <class Real, auto Sum> double sumOfParts(int N, In X, int IncX) {
  const auto *Parts = static_cast<const Real *>(X);
  return Sum(N, Parts, 2 * IncX) + Sum(N, Parts + 1, 2 * IncX);
}

using Measure = double(Type, int, In, int);

Outcome giveMeasure(Call &C, Measure *Of, int N, In X, int IncX, Out Result) {
  N = IncX > 0 ? std::max(N, 0) : 0;
  return C.run([=, Element = C.Element, X = C.vector("x", X, N, IncX, Read),
                Result = C.result("result", Result, realOf(C.Element))] {
    double Value = Of(Element, N, X, IncX);
    convert({Result, realOf(Element)}, {&Value, CUDA_R_64F}, 1);
  });
}

Outcome givePosition(Call &C, Measure *Of, int N, In X, int IncX, Position Result) {
  N = IncX > 0 ? std::max(N, 0) : 0;
  const int Words = Result.IsWide ? 2 : 1;
  return C.run([=, Element = C.Element, X = C.vector("x", X, N, IncX, Read),
                Target = C.result("result", Result.Address, CUDA_R_32I, Words)] {
    const int64_t FromOne = N == 0 ? 0 : static_cast<int64_t>(Of(Element, N, X, IncX)) + 1;
    std::memcpy(Target, &FromOne, Words * sizeof(int));
  });
}

Outcome dot(Call &C, bool Conjugates, int N, In X, int IncX, In Y, int IncY, Out Result) {
  N = std::max(N, 0);
  return C.run([=, Element = C.Element, X = C.vector("x", X, N, IncX, Read),
                Y = C.vector("y", Y, N, IncY, Read),
                Result = C.result("result", Result, C.Element)] {
    if (Element == CUDA_R_32F)
      *static_cast<float *>(Result) =
          cblas_sdot(N, static_cast<float *>(X), IncX, static_cast<float *>(Y), IncY);
    else if (Element == CUDA_R_64F)
      *static_cast<double *>(Result) =
          cblas_ddot(N, static_cast<double *>(X), IncX, static_cast<double *>(Y), IncY);
    else if (Element == CUDA_C_32F)
      (Conjugates ? cblas_cdotc_sub : cblas_cdotu_sub)(N, X, IncX, Y, IncY, Result);
    else
      (Conjugates ? cblas_zdotc_sub : cblas_zdotu_sub)(N, X, IncX, Y, IncY, Result);
  });
}

/// The arguments N, X, IncX, Y, IncY of a routine that changes both vectors, and then the rest.
Arguments bothVectors(Call &C, int N, Out X, int IncX, Out Y, int IncY,
                      const Arguments &Rest = {}) {
  C.skipIf(N <= 0);
  N = std::max(N, 0);
  Arguments All = {N, C.vector("x", X, N, IncX, Update), IncX, C.vector("y", Y, N, IncY, Update),
                   IncY};
  All.insert(All.end(), Rest.begin(), Rest.end());
  return All;
}

} // namespace

Outcome axpy(Call &C, int N, In Alpha, In X, int IncX, Out Y, int IncY) {
  return N <= 0
             ? C.outcome()
             : C.run(fortran::Axpy, {N, C.scalar("alpha", Alpha), C.vector("x", X, N, IncX, Read),
                                     IncX, C.vector("y", Y, N, IncY, Update), IncY});
}

Outcome scal(Call &C, int N, In Alpha, Out X, int IncX) {
  return N <= 0 || IncX <= 0 ? C.outcome()
                             : C.run(fortran::Scal, {N, C.scalar("alpha", Alpha),
                                                     C.vector("x", X, N, IncX, Update), IncX});
}

Outcome scalByReal(Call &C, int N, In Alpha, Out X, int IncX) {
  return N <= 0 || IncX <= 0
             ? C.outcome()
             : C.run(fortran::ScalByReal,
                     {N, C.realScalar("alpha", Alpha), C.vector("x", X, N, IncX, Update), IncX});
}

Outcome copy(Call &C, int N, In X, int IncX, Out Y, int IncY) {
  return N <= 0 ? C.outcome()
                : C.run(fortran::Copy, {N, C.vector("x", X, N, IncX, Read), IncX,
                                        C.vector("y", Y, N, IncY, Write), IncY});
}

Outcome swap(Call &C, int N, Out X, int IncX, Out Y, int IncY) {
  return C.run(fortran::Swap, bothVectors(C, N, X, IncX, Y, IncY));
}

Outcome rot(Call &C, int N, Out X, int IncX, Out Y, int IncY, In Cosine, In Sine) {
  return C.run(fortran::Rot, bothVectors(C, N, X, IncX, Y, IncY,
                                         {C.realScalar("c", Cosine), C.scalar("s", Sine)}));
}

Outcome rotByReal(Call &C, int N, Out X, int IncX, Out Y, int IncY, In Cosine, In Sine) {
  return C.run(
      fortran::RotByReal,
      bothVectors(C, N, X, IncX, Y, IncY, {C.realScalar("c", Cosine), C.realScalar("s", Sine)}));
}

Outcome rotm(Call &C, int N, Out X, int IncX, Out Y, int IncY, In Parameters) {
  return C.run(fortran::Rotm, bothVectors(C, N, X, IncX, Y, IncY,
                                          {C.result("param", Parameters, C.Element, 5, Read)}));
}

Outcome rotg(Call &C, Out A, Out B, Out Cosine, Out Sine) {
  return C.run(fortran::Rotg,
               {C.result("a", A, C.Element, 1, Update), C.result("b", B, C.Element, 1, Update),
                C.result("c", Cosine, realOf(C.Element)), C.result("s", Sine, C.Element)});
}

Outcome rotmg(Call &C, Out D1, Out D2, Out X1, In Y1, Out Parameters) {
  return C.run(fortran::Rotmg,
               {C.result("d1", D1, C.Element, 1, Update), C.result("d2", D2, C.Element, 1, Update),
                C.result("x1", X1, C.Element, 1, Update), C.scalar("y1", Y1),
                C.result("param", Parameters, C.Element, 5)});
}

Outcome dotu(Call &C, int N, In X, int IncX, In Y, int IncY, Out Result) {
  return dot(C, /*Conjugates=*/false, N, X, IncX, Y, IncY, Result);
}

Outcome dotc(Call &C, int N, In X, int IncX, In Y, int IncY, Out Result) {
  return dot(C, /*Conjugates=*/true, N, X, IncX, Y, IncY, Result);
}

Outcome nrm2(Call &C, int N, In X, int IncX, Out Result) {
  return giveMeasure(C, measure<cblas_snrm2, cblas_dnrm2, cblas_scnrm2, cblas_dznrm2>, N, X, IncX,
                     Result);
}

Outcome asum(Call &C, int N, In X, int IncX, Out Result) {
  return giveMeasure(C,
                     measure<cblas_sasum, cblas_dasum, sumOfParts<float, cblas_sasum>,
                             sumOfParts<double, cblas_dasum>>,
                     N, X, IncX, Result);
}

Outcome iamax(Call &C, int N, In X, int IncX, Position Result) {
  return givePosition(C, measure<cblas_isamax, cblas_idamax, cblas_icamax, cblas_izamax>, N, X,
                      IncX, Result);
}

Outcome iamin(Call &C, int N, In X, int IncX, Position Result) {
  return givePosition(C, measure<cblas_isamin, cblas_idamin, cblas_icamin, cblas_izamin>, N, X,
                      IncX, Result);
}

Outcome dotuEx(Call &C, int N, In X, Type OfX, int IncX, In Y, Type OfY, int IncY, Out Result,
               Type OfResult, Type Work) {
  return dotu(C.ofOneType(OfX, {OfY, OfResult, Work}), N, X, IncX, Y, IncY, Result);
}

Outcome dotcEx(Call &C, int N, In X, Type OfX, int IncX, In Y, Type OfY, int IncY, Out Result,
               Type OfResult, Type Work) {
  return dotc(C.ofOneType(OfX, {OfY, OfResult, Work}), N, X, IncX, Y, IncY, Result);
}

Outcome nrm2Ex(Call &C, int N, In X, Type OfX, int IncX, Out Result, Type OfResult, Type /*Work*/) {
  return nrm2(C.ofOneType(OfX, {OfResult == realOf(OfX) ? OfX : CUDA_R_16F}), N, X, IncX, Result);
}

Outcome scalEx(Call &C, int N, In Alpha, Type OfAlpha, Out X, Type OfX, int IncX, Type Work) {
  return scal(C.ofOneType(OfX, {OfAlpha, Work}), N, Alpha, X, IncX);
}

Outcome axpyEx(Call &C, int N, In Alpha, Type OfAlpha, In X, Type OfX, int IncX, Out Y, Type OfY,
               int IncY, Type Work) {
  return axpy(C.ofOneType(OfX, {OfAlpha, OfY, Work}), N, Alpha, X, IncX, Y, IncY);
}

} // namespace waste::blas
