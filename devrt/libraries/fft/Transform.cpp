// An engine works on the program's memory, with its strides. The input is copied first where it
// overlaps an output of another layout. 16-bit numbers go through floats.
#include "devrt/libraries/fft/Transform.h"

#include "devrt/libraries/LibraryCall.h"
#include "headers/cuda_bf16.h"
#include "headers/cuda_fp16.h"

#include <algorithm>

namespace waste::libraries::fft {
namespace {

/// Leaves alone what lies between the elements.
template <class To, class From>
void copyElements(To *Target, const From *Source, const Side &Of, bool IsInPlace) {
  const Strides &Steps = Of.strides(IsInPlace);
  const uint64_t Length = Of.Counts.back(), Rows = Of.elements() / Length;
#pragma omp parallel for num_threads(threadCount()) if (Rows * Length >= LeastParallelCount)
  for (uint64_t Row = 0; Row < Rows; ++Row) {
    uint64_t At = Of.rowOffset(Row, IsInPlace);
    const uint64_t Run = Steps.back() == 1 ? Length : 1;
    for (uint64_t Done = 0; Done < Length; Done += Run, At += Steps.back())
      std::copy_n(Source + At * Of.parts(), Run * Of.parts(), Target + At * Of.parts());
  }
}

} // namespace

uint64_t Side::span(bool IsInPlace) const {
  __uint128_t Elements = 1;
  for (size_t Axis = 0; Axis < Counts.size(); ++Axis)
    Elements += static_cast<__uint128_t>(Counts[Axis] - 1) * strides(IsInPlace)[Axis];
  return static_cast<uint64_t>(std::min<__uint128_t>(Elements, UINT64_MAX / 16)) * parts();
}

uint64_t Side::rowOffset(uint64_t Row, bool IsInPlace) const {
  uint64_t Offset = 0;
  for (size_t Axis = Counts.size() - 1; Axis-- > 0; Row /= Counts[Axis])
    Offset += Row % Counts[Axis] * strides(IsInPlace)[Axis];
  return Offset;
}

template <class Real> std::shared_ptr<const Runner> Transform::planFor(Variant Wanted) const {
  const std::lock_guard Guard(Lock);
  std::shared_ptr<const Runner> &Plan = Plans[Wanted];
  if (!Plan)
    computeAsOnGpu([&] {
      const Runner Fast = planWithFftw<Real>(Input, Output, Wanted);
      Plan = std::make_shared<Runner>(Fast ? Fast : planWithKiss<Real>(Input, Output, Wanted));
    });
  return Plan;
}

template <class Stored>
std::function<void()> Transform::prepareAs(void *From, void *To, bool IsInPlace,
                                           bool IsInverse) const {
  constexpr bool IsNarrow = sizeof(Stored) < sizeof(float);
  using Real = std::conditional_t<IsNarrow, float, Stored>;
  const bool CopiesInput =
      IsNarrow || (IsInPlace && (Input.IsReal || Output.IsReal || Input.InPlace != Output.InPlace));
  const uintptr_t Addresses = reinterpret_cast<uintptr_t>(From) | reinterpret_cast<uintptr_t>(To);
  const std::shared_ptr<const Runner> Plan =
      planFor<Real>({IsInPlace, IsInPlace && !CopiesInput, IsInverse, Addresses % Alignment == 0});
  return [=, Input = Input, Output = Output] {
    auto RoomFor = [&](bool IsNeeded, const Side &Of) {
      return IsNeeded ? std::make_unique_for_overwrite<Real[]>(Of.span(IsInPlace)) : nullptr;
    };
    const auto Source = RoomFor(CopiesInput, Input), Target = RoomFor(IsNarrow, Output);
    if (Source)
      copyElements(Source.get(), static_cast<Stored *>(From), Input, IsInPlace);
    (*Plan)(Source ? Source.get() : From, Target ? Target.get() : To);
    if (Target)
      copyElements(static_cast<Stored *>(To), Target.get(), Output, IsInPlace);
  };
}

std::function<void()> Transform::prepare(void *From, void *To, bool IsInPlace,
                                         bool IsInverse) const {
  switch (Precision) {
  case CUDA_R_16F:
    return prepareAs<__half>(From, To, IsInPlace, IsInverse);
  case CUDA_R_16BF:
    return prepareAs<__nv_bfloat16>(From, To, IsInPlace, IsInverse);
  case CUDA_R_32F:
    return prepareAs<float>(From, To, IsInPlace, IsInverse);
  default:
    return prepareAs<double>(From, To, IsInPlace, IsInverse);
  }
}

} // namespace waste::libraries::fft
