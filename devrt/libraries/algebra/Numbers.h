// The types of elements, which routines know as values, and conversions between them.
#pragma once

#include "headers/cuComplex.h"
#include "headers/library_types.h"

#include <complex>
#include <cstdint>
#include <memory>

namespace waste::algebra {

using Type = cudaDataType;

template <class Element> constexpr Type TypeOf = CUDA_R_16F;
template <> inline constexpr Type TypeOf<float> = CUDA_R_32F;
template <> inline constexpr Type TypeOf<double> = CUDA_R_64F;
template <> inline constexpr Type TypeOf<cuComplex> = CUDA_C_32F;
template <> inline constexpr Type TypeOf<cuDoubleComplex> = CUDA_C_64F;

/// 0 for a type that no routine takes.
size_t sizeOf(Type Element);

inline bool isComplex(Type Element) { return Element == CUDA_C_32F || Element == CUDA_C_64F; }
inline bool isDouble(Type Element) { return Element == CUDA_R_64F || Element == CUDA_C_64F; }
inline Type realOf(Type Element) { return isDouble(Element) ? CUDA_R_64F : CUDA_R_32F; }
/// Whether BLAS has routines for it.
inline bool isNative(Type Element) { return Element == realOf(Element) || isComplex(Element); }
inline bool isHalf(Type Element) { return Element == CUDA_R_16F || Element == CUDA_R_16BF; }
inline bool isFp8(Type Element) { return Element == CUDA_R_8F_E4M3 || Element == CUDA_R_8F_E5M2; }
/// A native type that holds each of its values.
inline Type workOf(Type Element) {
  return isNative(Element) ? Element : Element == CUDA_R_32I ? CUDA_R_64F : CUDA_R_32F;
}

/// Calls Action with a zero of the C++ type that stands for a native type.
template <class Function> auto withType(Type Element, Function Action) {
  if (isComplex(Element))
    return isDouble(Element) ? Action(std::complex<double>()) : Action(std::complex<float>());
  return isDouble(Element) ? Action(0.0) : Action(0.0F);
}

template <class Number> Number conjugate(Number Value) { return Value; }
template <class Real> std::complex<Real> conjugate(std::complex<Real> Value) { return conj(Value); }

template <class Number> bool isNan(Number Value) {
  return std::isnan(std::real(Value)) || std::isnan(std::imag(Value));
}

/// Elements that are Step apart.
struct Line {
  void *Data;
  Type Element;
  int64_t Step = 1;
};

/// Between equal types, or real ones of which one is native. Integers saturate.
void convert(Line To, Line From, int64_t Count);

/// In column order.
struct Matrix {
  void *Data;
  Type Element;
  int Rows, Columns, Ld;

  void *at(int64_t Row, int64_t Column) const {
    return static_cast<char *>(Data) + (Column * Ld + Row) * static_cast<int64_t>(sizeOf(Element));
  }
};

void convert(const Matrix &To, const Matrix &From);
/// Of a native type. The matrices must not overlap.
void copyAdjoint(const Matrix &To, const Matrix &From);

/// A matrix with memory of its own.
class Scratch : public Matrix {
public:
  Scratch(Type Of, int Down, int Across);
  explicit Scratch(const Matrix &Original);

private:
  std::unique_ptr<char[]> Room;
};

/// A matrix in the type that the arithmetic needs: the original if it has that type, or a copy.
class Widened : public Matrix {
public:
  Widened(const Matrix &Original, Type Work, bool KeepsValues = true);
  void storeTo(const Matrix &Original) const;

private:
  std::unique_ptr<char[]> Copy;
};

} // namespace waste::algebra
