// Routines on vectors. They do nothing for a size below 1. Halves are widened for BLAS.
#include "devrt/libraries/blas/Routines.h"

#include <cblas.h>

WASTE_FORTRAN(Axpy, axpy)
WASTE_FORTRAN(Copy, copy)
WASTE_FORTRAN(Swap, swap)
WASTE_FORTRAN(Rot, rot)
WASTE_FORTRAN(Rotg, rotg)
WASTE_FORTRAN_FORMS(RotByReal, srot, drot, csrot, zdrot)
WASTE_FORTRAN_FORMS(Rotm, srotm, drotm, srotm, drotm)
WASTE_FORTRAN_FORMS(Rotmg, srotmg, drotmg, srotmg, drotmg)

namespace waste::blas {
namespace {

struct Vector {
  Matrix Row;
  int Increment;
};

Vector vectorOf(Call &C, const char *Name, In Address, int N, int Increment, Use How) {
  N = std::max(N, 0);
  return {{C.vector(Name, Address, N, Increment, How), C.Element, 1, N, std::abs(Increment)},
          Increment};
}

struct Wide : Widened {
  explicit Wide(const Vector &Given)
      : Widened(Given.Row, workOf(Given.Row.Element)), Increment(Given.Increment < 0 ? -Ld : Ld) {}

  int Increment;
};

/// The type of a vector's norm, and of a real factor for it.
Type measureOf(Type Element) { return isComplex(Element) ? realOf(Element) : Element; }

/// Fortran's ways to return a value vary, so routines that have one go through CBLAS.
template <auto Single, auto Double, auto Complex, auto DoubleComplex>
double measure(const Wide &X) {
  if (isComplex(X.Element))
    return isDouble(X.Element) ? DoubleComplex(X.Columns, X.Data, X.Ld)
                               : Complex(X.Columns, X.Data, X.Ld);
  return isDouble(X.Element) ? Double(X.Columns, static_cast<const double *>(X.Data), X.Ld)
                             : Single(X.Columns, static_cast<const float *>(X.Data), X.Ld);
}

/// With AVX-512, the complex sums of OpenBLAS 0.3.21 are wrong for some lengths.
template <class Real, auto Sum> double sumOfParts(int N, In X, int IncX) {
  const auto *Parts = static_cast<const Real *>(X);
  return Sum(N, Parts, 2 * IncX) + Sum(N, Parts + 1, 2 * IncX);
}

Outcome giveMeasure(Call &C, double Of(const Wide &), int N, In X, int IncX, Out Result) {
  const Type OfResult = measureOf(C.Element);
  return C.run([=, X = vectorOf(C, "x", X, IncX > 0 ? N : 0, IncX, Read),
                Result = C.result("result", Result, OfResult)] {
    double Value = Of(Wide(X));
    convert({Result, OfResult}, {&Value, CUDA_R_64F}, 1);
  });
}

/// Counts from 1, and passes over NaNs, which OpenBLAS does not. A Sign of -1 finds the smallest.
int64_t positionOfLargest(const Wide &X, int Sign) {
  return withType(X.Element, [&]<class Number>(Number) {
    int64_t Found = std::min(X.Columns, 1);
    double Largest = NAN;
    for (int64_t I = 0; I < X.Columns; ++I) {
      const Number Element = static_cast<const Number *>(X.Data)[I * X.Ld];
      const double Size = Sign * (std::abs(std::real(Element)) + std::abs(std::imag(Element)));
      if (!(Size <= Largest) && !std::isnan(Size)) {
        Largest = Size;
        Found = I + 1;
      }
    }
    return Found;
  });
}

Outcome givePosition(Call &C, int Sign, int N, In X, int IncX, Position Result) {
  const int Words = Result.IsWide ? 2 : 1;
  return C.run([=, X = vectorOf(C, "x", X, IncX > 0 ? N : 0, IncX, Read),
                Target = C.result("result", Result.Address, CUDA_R_32I, Words)] {
    const int64_t Found = positionOfLargest(Wide(X), Sign);
    std::memcpy(Target, &Found, Words * sizeof(int));
  });
}

void dotInto(Out Sum, bool Conjugates, const Wide &X, const Wide &Y) {
  auto Dot = [&]<class Element>(auto Routine, Element *, auto... Result) {
    return Routine(X.Columns, static_cast<Element *>(X.Data), X.Increment,
                   static_cast<Element *>(Y.Data), Y.Increment, Result...);
  };
  if (X.Element == CUDA_R_32F)
    *static_cast<float *>(Sum) = Dot(cblas_sdot, static_cast<float *>(Sum));
  else if (X.Element == CUDA_R_64F)
    *static_cast<double *>(Sum) = Dot(cblas_ddot, static_cast<double *>(Sum));
  else if (X.Element == CUDA_C_32F)
    Dot(Conjugates ? cblas_cdotc_sub : cblas_cdotu_sub, Sum, Sum);
  else
    Dot(Conjugates ? cblas_zdotc_sub : cblas_zdotu_sub, Sum, Sum);
}

Outcome dot(Call &C, bool Conjugates, int N, In X, int IncX, In Y, int IncY, Out Result) {
  return C.run([=, Element = C.Element, X = vectorOf(C, "x", X, N, IncX, Read),
                Y = vectorOf(C, "y", Y, N, IncY, Read),
                Result = C.result("result", Result, C.Element)] {
    std::complex<double> Sum;
    dotInto(&Sum, Conjugates, Wide(X), Wide(Y));
    convert({Result, Element}, {&Sum, workOf(Element)}, 1);
  });
}

struct Scalar {
  Argument Value;
  Type Of;
};

/// For a routine whose arguments are N, X, IncX, Y, IncY, and then some scalars.
Outcome changeVectors(Call &C, const Routine &Which, int N, In X, int IncX, Use OfX, Out Y,
                      int IncY, Use OfY, std::vector<Scalar> Rest = {}) {
  return C.run([=, X = vectorOf(C, "x", X, N, IncX, OfX), Y = vectorOf(C, "y", Y, N, IncY, OfY)] {
    const Wide First(X), Second(Y);
    Arguments All = {N, First.Data, First.Increment, Second.Data, Second.Increment};
    for (const auto &[Value, Of] : Rest)
      All.push_back(isNative(Of) ? Value : widenedScalar(Value, Of, workOf(Of)));
    Which(First.Element, All);
    if (OfX != Read)
      First.storeTo(X.Row);
    Second.storeTo(Y.Row);
  });
}

Outcome rotate(Call &C, Type OfSine, int N, Out X, int IncX, Out Y, int IncY, In Cosine, In Sine) {
  const Type OfCosine = measureOf(C.Element);
  C.skipIf(N <= 0);
  return changeVectors(
      C, OfSine == C.Element ? fortran::Rot : fortran::RotByReal, N, X, IncX, Update, Y, IncY,
      Update, {{C.scalar("c", Cosine, OfCosine), OfCosine}, {C.scalar("s", Sine, OfSine), OfSine}});
}

/// OpenBLAS would turn NaNs into 0 for a factor of 0.
Outcome scale(Call &C, Type OfAlpha, int N, In Alpha, Out X, int IncX) {
  C.skipIf(N <= 0 || IncX <= 0);
  return C.run(
      [=, Alpha = C.scalar("alpha", Alpha, OfAlpha), X = vectorOf(C, "x", X, N, IncX, Update)] {
        const Wide All(X);
        withType(All.Element, [&]<class Number>(Number Zero) {
          auto ScaleBy = [&](auto Factor) {
#pragma omp parallel for if (N > 1 << 16)
            for (int64_t I = 0; I < N; ++I)
              static_cast<Number *>(All.Data)[I * All.Ld] *= Factor;
          };
          if (isComplex(OfAlpha))
            ScaleBy(Alpha.as<Number>());
          else
            ScaleBy(Alpha.as<decltype(std::real(Zero))>());
        });
        All.storeTo(X.Row);
      });
}

/// For a routine that is told its types: the vectors' is native or of 16 bits, and the others suit.
Call &ofVectors(Call &C, Type Element, bool OthersSuit) {
  if (OthersSuit && (isNative(Element) || isHalf(Element)))
    C.Element = Element;
  else
    C.unsupported("this combination of types");
  return C;
}

} // namespace

Outcome axpy(Call &C, int N, In Alpha, In X, int IncX, Out Y, int IncY) {
  C.skipIf(N <= 0);
  return C.run([N, Alpha = C.scalar("alpha", Alpha, workOf(C.Element)),
                X = vectorOf(C, "x", X, N, IncX, Read), Y = vectorOf(C, "y", Y, N, IncY, Update)] {
    const Wide Term(X), Sum(Y);
    fortran::Axpy(Sum.Element, {N, Alpha, Term.Data, Term.Increment, Sum.Data, Sum.Increment});
    Sum.storeTo(Y.Row);
  });
}

Outcome scal(Call &C, int N, In Alpha, Out X, int IncX) {
  return scale(C, workOf(C.Element), N, Alpha, X, IncX);
}

Outcome scalByReal(Call &C, int N, In Alpha, Out X, int IncX) {
  return scale(C, realOf(C.Element), N, Alpha, X, IncX);
}

Outcome copy(Call &C, int N, In X, int IncX, Out Y, int IncY) {
  C.skipIf(N <= 0);
  return changeVectors(C, fortran::Copy, N, X, IncX, Read, Y, IncY, Write);
}

Outcome swap(Call &C, int N, Out X, int IncX, Out Y, int IncY) {
  C.skipIf(N <= 0);
  return changeVectors(C, fortran::Swap, N, X, IncX, Update, Y, IncY, Update);
}

Outcome rot(Call &C, int N, Out X, int IncX, Out Y, int IncY, In Cosine, In Sine) {
  return rotate(C, C.Element, N, X, IncX, Y, IncY, Cosine, Sine);
}

Outcome rotByReal(Call &C, int N, Out X, int IncX, Out Y, int IncY, In Cosine, In Sine) {
  return rotate(C, realOf(C.Element), N, X, IncX, Y, IncY, Cosine, Sine);
}

Outcome rotm(Call &C, int N, Out X, int IncX, Out Y, int IncY, In Parameters) {
  C.skipIf(N <= 0);
  return changeVectors(C, fortran::Rotm, N, X, IncX, Update, Y, IncY, Update,
                       {{C.result("param", Parameters, C.Element, 5, Read), C.Element}});
}

Outcome rotg(Call &C, Out A, Out B, Out Cosine, Out Sine) {
  A = C.result("a", A, C.Element, 1, Update);
  B = C.result("b", B, C.Element, 1, Update);
  Cosine = C.result("c", Cosine, realOf(C.Element));
  Sine = C.result("s", Sine, C.Element);
  if (!isComplex(C.Element))
    return C.run(fortran::Rotg, {A, B, Cosine, Sine});
  // Where a is 0, releases of OpenBLAS choose different rotations. This is a GPU's.
  return C.run([=, Part = realOf(C.Element)] {
    std::complex<double> X, Y;
    convert({&X, CUDA_R_64F}, {A, Part}, 2);
    convert({&Y, CUDA_R_64F}, {B, Part}, 2);
    const double Size = std::abs(X), Norm = std::hypot(Size, std::abs(Y));
    double Cos = Size == 0 ? 0 : Size / Norm;
    std::complex<double> Sin = Size == 0 ? 1 : X / Size * (std::conj(Y) / Norm);
    X = Size == 0 ? Y : X / Size * Norm;
    convert({A, Part}, {&X, CUDA_R_64F}, 2);
    convert({Cosine, Part}, {&Cos, CUDA_R_64F}, 1);
    convert({Sine, Part}, {&Sin, CUDA_R_64F}, 2);
  });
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
  return givePosition(C, 1, N, X, IncX, Result);
}

Outcome iamin(Call &C, int N, In X, int IncX, Position Result) {
  return givePosition(C, -1, N, X, IncX, Result);
}

Outcome dotuEx(Call &C, int N, In X, Type OfX, int IncX, In Y, Type OfY, int IncY, Out Result,
               Type OfResult, Type Work) {
  return dotu(ofVectors(C, OfX, OfY == OfX && OfResult == OfX && Work == workOf(OfX)), N, X, IncX,
              Y, IncY, Result);
}

Outcome dotcEx(Call &C, int N, In X, Type OfX, int IncX, In Y, Type OfY, int IncY, Out Result,
               Type OfResult, Type Work) {
  return dotc(ofVectors(C, OfX, OfY == OfX && OfResult == OfX && Work == workOf(OfX)), N, X, IncX,
              Y, IncY, Result);
}

Outcome nrm2Ex(Call &C, int N, In X, Type OfX, int IncX, Out Result, Type OfResult, Type Work) {
  return nrm2(ofVectors(C, OfX, OfResult == measureOf(OfX) && Work == realOf(OfX)), N, X, IncX,
              Result);
}

Outcome asumEx(Call &C, int N, In X, Type OfX, int IncX, Out Result, Type OfResult, Type Work) {
  return asum(ofVectors(C, OfX, OfResult == realOf(OfX) && Work == OfX && isNative(OfX)), N, X,
              IncX, Result);
}

Outcome scalEx(Call &C, int N, In Alpha, Type OfAlpha, Out X, Type OfX, int IncX, Type Work) {
  return scal(ofVectors(C, OfX, OfAlpha == Work && Work == workOf(OfX)), N, Alpha, X, IncX);
}

Outcome axpyEx(Call &C, int N, In Alpha, Type OfAlpha, In X, Type OfX, int IncX, Out Y, Type OfY,
               int IncY, Type Work) {
  return axpy(ofVectors(C, OfX, OfY == OfX && OfAlpha == Work && Work == workOf(OfX)), N, Alpha, X,
              IncX, Y, IncY);
}

Outcome rotEx(Call &C, int N, Out X, Type OfX, int IncX, Out Y, Type OfY, int IncY, In Cosine,
              In Sine, Type OfAngle, Type Work) {
  const bool AngleSuits = OfAngle == OfX || OfAngle == measureOf(OfX);
  return rotate(ofVectors(C, OfX, OfY == OfX && AngleSuits && Work == workOf(OfX)), OfAngle, N, X,
                IncX, Y, IncY, Cosine, Sine);
}

Outcome copyEx(Call &C, int N, In X, Type OfX, int IncX, Out Y, Type OfY, int IncY) {
  return copy(ofVectors(C, OfX, OfY == OfX), N, X, IncX, Y, IncY);
}

Outcome swapEx(Call &C, int N, Out X, Type OfX, int IncX, Out Y, Type OfY, int IncY) {
  return swap(ofVectors(C, OfX, OfY == OfX), N, X, IncX, Y, IncY);
}

Outcome iamaxEx(Call &C, int N, In X, Type OfX, int IncX, Position Result) {
  return iamax(ofVectors(C, OfX, /*OthersSuit=*/true), N, X, IncX, Result);
}

Outcome iaminEx(Call &C, int N, In X, Type OfX, int IncX, Position Result) {
  return iamin(ofVectors(C, OfX, /*OthersSuit=*/true), N, X, IncX, Result);
}

} // namespace waste::blas
