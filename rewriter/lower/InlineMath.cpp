// The polynomials are minimax fits for relative error, each coefficient rounded to a float before
// the higher ones were fitted again.
#include "rewriter/lower/InlineMath.h"

#include <numbers>

using namespace llvm;

namespace waste {
namespace {

constexpr unsigned FractionBits = 23, Bias = 127;

class Floats {
public:
  Floats(IRBuilderBase &B, Type *Real)
      : B(B), Real(Real), Integer(Real->getWithNewType(B.getInt32Ty())) {}

  Value *operator()(float Number) const { return ConstantFP::get(Real, Number); }
  Value *integer(uint32_t Number) const { return ConstantInt::get(Integer, Number); }
  Value *bitsOf(Value *X) const { return B.CreateBitCast(X, Integer); }
  Value *withBits(Value *Bits) const { return B.CreateBitCast(Bits, Real); }

  Value *fma(Value *X, Value *Y, Value *Z) const {
    return B.CreateIntrinsic(Intrinsic::fma, Real, {X, Y, Z});
  }

  /// The highest power comes first.
  Value *polynomial(Value *X, ArrayRef<float> Coefficients) const {
    Value *Sum = (*this)(Coefficients.front());
    for (float Next : Coefficients.drop_front())
      Sum = fma(Sum, X, (*this)(Next));
    return Sum;
  }

private:
  IRBuilderBase &B;
  Type *Real, *Integer;
};

} // namespace

// e^x = 2^n * e^r, with |r| <= ln(2) / 2.
Value *emitExp(IRBuilderBase &B, Value *X) {
  // Adding Rounder leaves a whole number in the low bits. A NaN passes both comparisons.
  constexpr float Rounder = 0x1.8p23F, Lowest = -105, Highest = 89;
  constexpr float Ln2High = 0x1.62e4p-1F, Ln2Low = std::numbers::ln2 - Ln2High;
  Floats F(B, X->getType());
  X = B.CreateSelect(B.CreateFCmpOLT(X, F(Lowest)), F(Lowest), X);
  X = B.CreateSelect(B.CreateFCmpOGT(X, F(Highest)), F(Highest), X);
  Value *Rounded = F.fma(X, F(std::numbers::log2e_v<float>), F(Rounder));
  Value *N = B.CreateFSub(Rounded, F(Rounder));
  Value *R = F.fma(N, F(-Ln2Low), F.fma(N, F(-Ln2High), X));
  Value *Result = F.polynomial(
      R, {0x1.6a491ep-10F, 0x1.123994p-7F, 0x1.5558b4p-5F, 0x1.555492p-3F, 0x1.fffffcp-2F, 1, 1});

  // In two steps, since 2^n alone may not be a normal number.
  Value *Whole = B.CreateSub(F.bitsOf(Rounded), F.bitsOf(F(Rounder)));
  Value *Half = B.CreateAShr(Whole, 1);
  for (Value *Power : {Half, B.CreateSub(Whole, Half)})
    Result = B.CreateFMul(
        Result, F.withBits(B.CreateShl(B.CreateAdd(Power, F.integer(Bias)), FractionBits)));
  return Result;
}

// tanh(x) = 1 - 2 / (e^2x + 1), which near 0 would lose its digits.
Value *emitTanh(IRBuilderBase &B, Value *X) {
  Floats F(B, X->getType());
  Value *Size = B.CreateUnaryIntrinsic(Intrinsic::fabs, X), *Square = B.CreateFMul(X, X);
  Value *Tail = F.polynomial(
      Square, {-0x1.750ce2p-8F, 0x1.51f8cep-6F, -0x1.b835a4p-5F, 0x1.1106f6p-3F, -0x1.555532p-2F});
  Value *Near = F.fma(B.CreateFMul(Tail, Square), Size, Size);
  Value *Power = emitExp(B, B.CreateFAdd(Size, Size));
  Value *Far = B.CreateFSub(F(1), B.CreateFDiv(F(2), B.CreateFAdd(Power, F(1))));
  return B.CreateCopySign(B.CreateSelect(B.CreateFCmpOLT(Size, F(0.625F)), Near, Far), X);
}

// log(x) = n * ln(2) + log(1 + f), with |f| <= 1/3.
Value *emitLog(IRBuilderBase &B, Value *X) {
  using Limits = std::numeric_limits<float>;
  Floats F(B, X->getType());
  Value *IsTiny = B.CreateFCmpOLT(X, F(Limits::min()));
  Value *Bits = F.bitsOf(B.CreateSelect(IsTiny, B.CreateFMul(X, F(1 << FractionBits)), X));
  Value *Power = B.CreateAShr(B.CreateSub(Bits, F.bitsOf(F(2.0F / 3))), FractionBits);
  Value *Fraction =
      B.CreateFSub(F.withBits(B.CreateSub(Bits, B.CreateShl(Power, FractionBits))), F(1));
  Power = B.CreateSelect(IsTiny, B.CreateSub(Power, F.integer(FractionBits)), Power);

  Value *Tail = F.polynomial(Fraction, {-0x1.07e5f4p-3F, 0x1.1e73ap-3F, -0x1.f32078p-4F,
                                        0x1.1ed424p-3F, -0x1.559d36p-3F, 0x1.99d05ep-3F,
                                        -0x1.fffef4p-3F, 0x1.555506p-2F, -0.5F});
  Value *Result = F.fma(B.CreateSIToFP(Power, X->getType()), F(std::numbers::ln2_v<float>),
                        F.fma(Tail, B.CreateFMul(Fraction, Fraction), Fraction));
  Result = B.CreateSelect(B.CreateFCmpOEQ(X, F(Limits::infinity())), X, Result);
  Result = B.CreateSelect(B.CreateFCmpOEQ(X, F(0)), F(-Limits::infinity()), Result);
  return B.CreateSelect(B.CreateFCmpULT(X, F(0)), F(Limits::quiet_NaN()), Result);
}

} // namespace waste
