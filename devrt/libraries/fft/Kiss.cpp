// The input is gathered into a dense array, transformed there an axis at a time, and scattered. So
// any two layouts may overlap. The array holds half of the spectrum of a real row: that axis is
// transformed on the way in, or for a real output on the way out.
#include "devrt/libraries/LibraryCall.h"
#include "devrt/libraries/fft/Engines.h"
#include "devrt/libraries/fft/LineTransform.h"

#include <algorithm>

namespace waste::libraries::fft {
namespace {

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

template <class Real>
void readRow(const Real *From, const Side &Input, bool IsInPlace, uint64_t Row, Complex *Line) {
  const uint64_t Step = Input.strides(IsInPlace).back();
  uint64_t At = Input.rowOffset(Row, IsInPlace);
  for (uint64_t Index = 0; Index < Input.Counts.back(); ++Index, At += Step)
    Line[Index] = Input.IsReal ? Complex(From[At]) : Complex(From[2 * At], From[2 * At + 1]);
}

template <class Real>
void writeRow(Real *To, const Side &Output, bool IsInPlace, uint64_t Row, const Complex *Line) {
  const uint64_t Step = Output.strides(IsInPlace).back();
  uint64_t At = Output.rowOffset(Row, IsInPlace);
  for (uint64_t Index = 0; Index < Output.Counts.back(); ++Index, At += Step) {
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

template <class Real>
void transform(const Real *From, const Side &Input, Real *To, const Side &Output,
               const std::vector<LineTransform> &Axes, bool IsInPlace, bool IsInverse) {
  const std::vector<uint64_t> &Counts = Input.Counts;
  const uint64_t Length = std::max(Counts.back(), Output.Counts.back());
  const uint64_t Width = std::min(Counts.back(), Output.Counts.back());
  const uint64_t Rows = Input.elements() / Counts.back();
  std::vector<std::complex<Real>> Dense(Rows * Width);

  inParallel(Rows, Length, [&](uint64_t Row, Buffers &Own) {
    readRow(From, Input, IsInPlace, Row, Own.Lines.data());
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
    writeRow(To, Output, IsInPlace, Row, Own.Lines.data());
  });
}

} // namespace

template <class Real> Runner planWithKiss(const Side &Input, const Side &Output, Variant Wanted) {
  const std::vector<uint64_t> &Counts = (Output.IsReal ? Output : Input).Counts;
  return [=, Axes = std::vector<LineTransform>(Counts.begin() + 1, Counts.end())](void *From,
                                                                                  void *To) {
    transform(static_cast<const Real *>(From), Input, static_cast<Real *>(To), Output, Axes,
              Wanted.HasInPlaceLayout, Wanted.IsInverse);
  };
}

template Runner planWithKiss<float>(const Side &, const Side &, Variant);
template Runner planWithKiss<double>(const Side &, const Side &, Variant);

} // namespace waste::libraries::fft
