#include "devrt/libraries/algebra/Numbers.h"

#include "headers/cuda_fp8.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace waste::algebra {
namespace {

/// Below this many elements, threads cost more than they save.
constexpr int64_t ParallelSize = 1 << 16;

template <class Function> void withRealType(Type Element, Function Action) {
  switch (Element) {
  case CUDA_R_16F:
    return Action(__half());
  case CUDA_R_16BF:
    return Action(__nv_bfloat16());
  case CUDA_R_8F_E4M3:
    return Action(__nv_fp8_e4m3());
  case CUDA_R_8F_E5M2:
    return Action(__nv_fp8_e5m2());
  case CUDA_R_8I:
    return Action(int8_t());
  case CUDA_R_32I:
    return Action(int32_t());
  case CUDA_R_32F:
    return Action(0.0F);
  case CUDA_R_64F:
    return Action(0.0);
  default:
    return;
  }
}

template <class To, class From> To converted(From Value) {
  if constexpr (std::is_class_v<From>)
    return converted<To>(static_cast<float>(Value));
  else if constexpr (std::is_integral_v<To>)
    return std::clamp<double>(std::rint(Value), std::numeric_limits<To>::min(),
                              std::numeric_limits<To>::max());
  else
    return To(Value);
}

template <class To, class From> void convertAs(Line Target, Line Source, int64_t Count) {
  for (int64_t I = 0; I < Count; ++I)
    static_cast<To *>(Target.Data)[I * Target.Step] =
        converted<To>(static_cast<const From *>(Source.Data)[I * Source.Step]);
}

} // namespace

size_t sizeOf(Type Element) {
  size_t Size = 0;
  withRealType(isComplex(Element) ? realOf(Element) : Element,
               [&](auto Zero) { Size = sizeof Zero; });
  return isComplex(Element) ? 2 * Size : Size;
}

void convert(Line To, Line From, int64_t Count) {
  if (To.Element == From.Element) {
    const int64_t Size = sizeOf(To.Element);
    const int64_t Run = To.Step == 1 && From.Step == 1 ? Count : 1;
    for (int64_t I = 0; I < Count; I += Run)
      std::memmove(static_cast<char *>(To.Data) + I * To.Step * Size,
                   static_cast<char *>(From.Data) + I * From.Step * Size, Run * Size);
  } else if (isNative(To.Element)) {
    withRealType(From.Element, [&]<class Stored>(Stored) {
      (isDouble(To.Element) ? convertAs<double, Stored> : convertAs<float, Stored>)(To, From,
                                                                                    Count);
    });
  } else {
    withRealType(To.Element, [&]<class Stored>(Stored) {
      (isDouble(From.Element) ? convertAs<Stored, double> : convertAs<Stored, float>)(To, From,
                                                                                      Count);
    });
  }
}

void convert(const Matrix &To, const Matrix &From) {
  if (To.Rows == 1)
    return convert({To.Data, To.Element, To.Ld}, {From.Data, From.Element, From.Ld}, To.Columns);
#pragma omp parallel for if (int64_t{To.Rows} * To.Columns > ParallelSize)
  for (int Column = 0; Column < To.Columns; ++Column)
    convert({To.at(0, Column), To.Element}, {From.at(0, Column), From.Element}, To.Rows);
}

void copyAdjoint(const Matrix &To, const Matrix &From) {
  withType(To.Element, [&]<class Number>(Number) {
    for (int64_t Column = 0; Column < To.Columns; ++Column)
      for (int64_t Row = 0; Row < To.Rows; ++Row)
        static_cast<Number *>(To.Data)[Column * To.Ld + Row] =
            conjugate(static_cast<const Number *>(From.Data)[Row * From.Ld + Column]);
  });
}

Scratch::Scratch(Type Of, int Down, int Across)
    : Matrix{nullptr, Of, Down, Across, std::max(Down, 1)},
      Room(std::make_unique<char[]>(sizeOf(Of) * Ld * Across)) {
  Data = Room.get();
}

Scratch::Scratch(const Matrix &Original)
    : Scratch(Original.Element, Original.Rows, Original.Columns) {
  convert(*this, Original);
}

Widened::Widened(const Matrix &Original, Type Work, bool KeepsValues) : Matrix(Original) {
  if (Element == Work)
    return;
  Element = Work;
  Ld = std::max(Rows, 1);
  Copy = std::make_unique_for_overwrite<char[]>(sizeOf(Work) * Ld * Columns);
  Data = Copy.get();
  if (KeepsValues)
    convert(*this, Original);
}

void Widened::storeTo(const Matrix &Original) const {
  if (Copy)
    convert(Original, *this);
}

} // namespace waste::algebra
