// The input is gathered into a dense array, transformed there an axis at a time, and scattered. So
// any two layouts may overlap. The array holds half of the spectrum of a real row: that axis is
// transformed on the way in, or for a real output on the way out.
#include "devrt/libraries/fft/Transform.h"

#include "devrt/libraries/LibraryCall.h"

#include <algorithm>
#include <memory>
#include <numeric>

namespace waste::libraries::fft {
namespace {

/// Below this many elements, a parallel region costs more than it saves.
constexpr uint64_t LeastParallelCount = 1 << 12;

/// Neighbouring columns are taken together, since they share cache lines.
constexpr uint64_t ColumnGroup = 8;

struct Buffers {
  std::vector<Complex> Lines, Scratch;
};

/// Calls Body(Index, Buffers) for Count jobs, giving each room for Size elements.
template <class Function> void inParallel(uint64_t Count, uint64_t Size, Function Body) {
#pragma omp parallel num_threads(threadCount()) if (Count > 1 && Count * Size >= LeastParallelCount)
  {
    Buffers Own{std::vector<Complex>(Size), {}};
#pragma omp for
    for (uint64_t Index = 0; Index < Count; ++Index)
      Body(Index, Own);
  }
}

uint64_t rowOffset(uint64_t Row, const Side &Within, const Strides &Steps) {
  uint64_t Offset = 0;
  for (size_t Axis = Steps.size() - 1; Axis-- > 0;) {
    Offset += Row % Within.Counts[Axis] * Steps[Axis];
    Row /= Within.Counts[Axis];
  }
  return Offset;
}

template <class Real>
void readRow(const Real *From, const Side &Input, const Strides &Steps, uint64_t Row,
             Complex *Line) {
  uint64_t At = rowOffset(Row, Input, Steps);
  for (uint64_t Index = 0; Index < Input.Counts.back(); ++Index, At += Steps.back())
    Line[Index] = Input.IsReal ? Complex(From[At]) : Complex(From[2 * At], From[2 * At + 1]);
}

template <class Real>
void writeRow(Real *To, const Side &Output, const Strides &Steps, uint64_t Row,
              const Complex *Line) {
  uint64_t At = rowOffset(Row, Output, Steps);
  for (uint64_t Index = 0; Index < Output.Counts.back(); ++Index, At += Steps.back()) {
    To[Output.IsReal ? At : 2 * At] = static_cast<Real>(Line[Index].real());
    if (!Output.IsReal)
      To[2 * At + 1] = static_cast<Real>(Line[Index].imag());
  }
}

/// Transforms the middle axis of an array of Planes x Length x Width.
template <class Element>
void transformColumns(Element *Array, uint64_t Planes, uint64_t Length, uint64_t Width,
                      const LineTransform &Axis, bool IsInverse) {
  const uint64_t Groups = (Width + ColumnGroup - 1) / ColumnGroup;
  inParallel(Planes * Groups, Length * std::min(ColumnGroup, Width),
             [&](uint64_t Job, Buffers &Own) {
               const uint64_t First = Job % Groups * ColumnGroup,
                              Columns = std::min(ColumnGroup, Width - First);
               Element *Top = Array + Job / Groups * Length * Width + First;
               for (uint64_t Row = 0; Row < Length; ++Row)
                 for (uint64_t Column = 0; Column < Columns; ++Column)
                   Own.Lines[Column * Length + Row] = Top[Row * Width + Column];
               for (uint64_t Column = 0; Column < Columns; ++Column)
                 Axis.apply(&Own.Lines[Column * Length], IsInverse, Own.Scratch);
               for (uint64_t Row = 0; Row < Length; ++Row)
                 for (uint64_t Column = 0; Column < Columns; ++Column)
                   Top[Row * Width + Column] = Own.Lines[Column * Length + Row];
             });
}

} // namespace

uint64_t Side::span(bool IsInPlace) const {
  __uint128_t Elements = 1;
  for (size_t Axis = 0; Axis < Counts.size(); ++Axis)
    Elements += static_cast<__uint128_t>(Counts[Axis] - 1) * strides(IsInPlace)[Axis];
  return static_cast<uint64_t>(std::min<__uint128_t>(Elements, UINT64_MAX / 16)) * (IsReal ? 1 : 2);
}

Transform::Transform(cufftType Type, const std::vector<uint64_t> &Lengths, Side Input, Side Output)
    : Type(Type), Input(std::move(Input)), Output(std::move(Output)),
      Axes(Lengths.begin(), Lengths.end()) {}

template <class Real>
void Transform::runAs(const Real *From, Real *To, bool IsInPlace, bool IsInverse) const {
  const std::vector<uint64_t> &Counts = Input.Counts;
  const uint64_t Length = std::max(Counts.back(), Output.Counts.back());
  const uint64_t Width = std::min(Counts.back(), Output.Counts.back());
  const uint64_t Rows =
      std::reduce(Counts.begin(), Counts.end() - 1, uint64_t{1}, std::multiplies());
  std::vector<std::complex<Real>> Dense(Rows * Width);

  inParallel(Rows, Length, [&](uint64_t Row, Buffers &Own) {
    readRow(From, Input, Input.strides(IsInPlace), Row, Own.Lines.data());
    if (!Output.IsReal)
      Axes.back().apply(Own.Lines.data(), IsInverse, Own.Scratch);
    std::copy_n(Own.Lines.begin(), Width, &Dense[Row * Width]);
  });

  uint64_t Planes = Counts.front();
  for (size_t Axis = 1; Axis < Axes.size(); Planes *= Counts[Axis++])
    transformColumns(Dense.data(), Planes, Counts[Axis], Dense.size() / Planes / Counts[Axis],
                     Axes[Axis - 1], IsInverse);

  inParallel(Rows, Length, [&](uint64_t Row, Buffers &Own) {
    std::copy_n(&Dense[Row * Width], Width, Own.Lines.begin());
    if (Output.IsReal) {
      for (uint64_t Index = Width; Index < Length; ++Index)
        Own.Lines[Index] = std::conj(Own.Lines[Length - Index]);
      Axes.back().apply(Own.Lines.data(), IsInverse, Own.Scratch);
    }
    writeRow(To, Output, Output.strides(IsInPlace), Row, Own.Lines.data());
  });
}

void Transform::run(const void *From, void *To, bool IsInPlace, bool IsInverse) const {
  if (isDouble())
    runAs(static_cast<const double *>(From), static_cast<double *>(To), IsInPlace, IsInverse);
  else
    runAs(static_cast<const float *>(From), static_cast<float *>(To), IsInPlace, IsInverse);
}

} // namespace waste::libraries::fft
