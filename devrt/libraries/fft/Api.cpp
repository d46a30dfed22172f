// cuFFT's entry points.
#include "devrt/libraries/fft/Plan.h"

#include <algorithm>
#include <array>
#include <bit>

using namespace waste::libraries;
using namespace waste::libraries::fft;

namespace {

struct Precision {
  cudaDataType Real, Complex;
};

constexpr std::array<Precision, 4> Precisions = {{{CUDA_R_32F, CUDA_C_32F},
                                                  {CUDA_R_64F, CUDA_C_64F},
                                                  {CUDA_R_16F, CUDA_C_16F},
                                                  {CUDA_R_16BF, CUDA_C_16BF}}};

/// The types of a plan's input and output, and of its arithmetic.
struct Types {
  cudaDataType Input, Output, Execution;

  /// Null if they do not go together.
  const Precision *precision() const {
    const auto *Found = std::ranges::find(Precisions, Execution, &Precision::Complex);
    auto Suits = [&](cudaDataType Of) { return Of == Execution || Of == Found->Real; };
    const bool HasComplex = Input == Execution || Output == Execution;
    return Found != Precisions.end() && HasComplex && Suits(Input) && Suits(Output) ? Found
                                                                                    : nullptr;
  }
};

Types typesOf(cufftType Type) {
  const auto [Real, Complex] = Precisions[Type >= CUFFT_Z2Z ? 1 : 0];
  switch (Type) {
  case CUFFT_C2C:
  case CUFFT_Z2Z:
    return {Complex, Complex, Complex};
  case CUFFT_R2C:
  case CUFFT_D2Z:
    return {Real, Complex, Complex};
  case CUFFT_C2R:
  case CUFFT_Z2D:
    return {Complex, Real, Complex};
  }
  return {Real, Real, Real};
}

/// We need no work area, but programs allocate what they are told and expect a pointer.
constexpr size_t WorkSize = 16;

/// A GPU may do without a work area up to this length.
constexpr long long LongestWithNoWorkArea = 4096;

/// No device holds more elements than this.
constexpr double MostElements = 0x1p36;

using Numbers = std::vector<long long>;

template <class Integer> Numbers listOf(const Integer *First, int Count) {
  return First && Count > 0 ? Numbers(First, First + Count) : Numbers();
}

/// The "advanced layout" of one side. Without Extents, the data is dense.
struct Embedding {
  Numbers Extents;
  long long Stride = 1, Distance = 0;
};

/// The arguments of any of the functions that plan.
struct Request {
  Numbers Lengths;
  Types Of;
  long long Batch = 1;
  Embedding Input{}, Output{};

  cufftResult check() const {
    if (!Of.precision())
      return CUFFT_INVALID_TYPE;
    if (Lengths.empty() || Lengths.size() > 3 || Input.Extents.empty() != Output.Extents.empty())
      return CUFFT_INVALID_VALUE;
    for (const Embedding *Each : {&Input, &Output})
      if (!Each->Extents.empty() && (Each->Stride < 1 || Each->Distance < 1))
        return CUFFT_INVALID_VALUE;
    if (Batch < 1 || std::ranges::min(Lengths) < 1)
      return CUFFT_INVALID_SIZE;
    if (Of.precision() > &Precisions[1] &&
        !std::ranges::all_of(Lengths, std::has_single_bit<uint64_t>)) {
      sayUnsupported("a 16-bit FFT whose lengths are not powers of 2");
      return CUFFT_NOT_SUPPORTED;
    }
    auto Elements = static_cast<double>(Batch);
    for (const long long Length : Lengths)
      Elements *= static_cast<double>(Length);
    return Elements > MostElements ? CUFFT_ALLOC_FAILED : CUFFT_SUCCESS;
  }

  Strides stridesOf(const Embedding &Given, long long DenseRow) const {
    const bool IsDense = Given.Extents.empty();
    Numbers Extents = IsDense ? Lengths : Given.Extents;
    if (IsDense)
      Extents.back() = DenseRow;
    Strides Steps(Extents.size() + 1, IsDense ? 1 : Given.Stride);
    for (size_t Axis = Extents.size(); Axis-- > 0;)
      Steps[Axis] = Steps[Axis + 1] * Extents[Axis];
    if (!IsDense)
      Steps.front() = Given.Distance;
    return Steps;
  }

  Side sideOf(const Embedding &Given, bool IsReal, bool OtherIsReal) const {
    const long long Spectrum = Lengths.back() / 2 + 1,
                    Row = OtherIsReal ? Spectrum : Lengths.back();
    std::vector<uint64_t> Counts(Lengths.begin(), Lengths.end());
    Counts.back() = Row;
    Counts.insert(Counts.begin(), Batch);
    return {IsReal, Counts, stridesOf(Given, Row), stridesOf(Given, IsReal ? 2 * Spectrum : Row)};
  }

  std::shared_ptr<const Transform> build() const {
    const bool FromReal = Of.Input != Of.Execution, ToReal = Of.Output != Of.Execution;
    return std::make_shared<Transform>(Of.precision()->Real, sideOf(Input, FromReal, ToReal),
                                       sideOf(Output, ToReal, FromReal));
  }
};

cufftResult estimate(const Request &Asked, size_t *Size) {
  if (Size)
    *Size = WorkSize;
  return Asked.check();
}

cufftResult getSize(cufftHandle Handle, const Request &Asked, size_t *Size) {
  return with(Handle, [&](Plan &) { return estimate(Asked, Size); });
}

cufftResult makePlan(cufftHandle Handle, const Request &Asked, size_t *Size) {
  return with(Handle, [&](Plan &Target) {
    const cufftResult Result = Target.Work ? CUFFT_INVALID_PLAN : estimate(Asked, Size);
    if (Result == CUFFT_SUCCESS) {
      Target.Work = Asked.build();
      if (Size)
        std::fill_n(Size, Target.Devices.size(), WorkSize);
      Target.LacksWorkArea =
          !Target.Allocates && std::ranges::max(Asked.Lengths) > LongestWithNoWorkArea;
    }
    return Result;
  });
}

cufftResult plan(cufftHandle *Handle, const Request &Asked) {
  if (const cufftResult Problem = cufftCreate(Handle))
    return Problem;
  const cufftResult Result = makePlan(*Handle, Asked, nullptr);
  if (Result != CUFFT_SUCCESS)
    Plans::remove(*Handle);
  return Result;
}

/// As on a GPU, the plan decides the types, and the routine only the direction.
cufftResult execute(const char *Routine, cufftHandle Handle, void *Input, void *Output,
                    int Direction) {
  return with(Handle, [&](const Plan &Made) {
    const std::shared_ptr<const Transform> Work = Made.Work;
    if (!Work || !Made.Devices.empty())
      return CUFFT_INVALID_PLAN;
    if (Made.LacksWorkArea)
      return CUFFT_NO_WORKSPACE;
    const bool SuitsPlan = Direction == CUFFT_FORWARD
                               ? !Work->Output.IsReal
                               : Direction == CUFFT_INVERSE && !Work->Input.IsReal;
    const size_t RealSize = Work->realSize();
    const uintptr_t Addresses =
        reinterpret_cast<uintptr_t>(Input) | reinterpret_cast<uintptr_t>(Output);
    if (!SuitsPlan || Addresses % (2 * RealSize) != 0)
      return CUFFT_INVALID_VALUE;

    auto Run = [&](void *From, void *To) {
      const bool IsInPlace = From == To;
      LibraryCall Call(Routine, Made.Stream);
      From = Call.operandBytes("input", From, Work->Input.span(IsInPlace) * RealSize, Use::Read);
      To = Call.operandBytes("output", To, Work->Output.span(IsInPlace) * RealSize, Use::Write);
      return Call.submit(Work->prepare(From, To, IsInPlace, Direction == CUFFT_INVERSE));
    };
    const bool HasRun =
        Made.CallbackKernel ? runWithCallbacks(Made, Input, Output, Run) : Run(Input, Output);
    return HasRun ? CUFFT_SUCCESS : CUFFT_EXEC_FAILED;
  });
}

} // namespace

cufftResult cufftGetVersion(int *Version) {
  if (Version)
    *Version = CUFFT_VERSION;
  return require(Version != nullptr);
}

cufftResult cufftGetProperty(libraryPropertyType Type, int *Value) {
  return require(giveVersionPart(Type, Value, CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH));
}

cufftResult cufftCreate(cufftHandle *Handle) {
  if (Handle)
    *Handle = Plans::add(std::make_shared<Plan>());
  return require(Handle != nullptr);
}

cufftResult cufftDestroy(cufftHandle Handle) {
  return Plans::remove(Handle) ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetStream(cufftHandle Handle, cudaStream_t Stream) {
  return with(Handle, [&](Plan &Target) {
    Target.Stream = Stream;
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftGetSize(cufftHandle Handle, size_t *Size) {
  return with(Handle, [&](Plan &) {
    if (Size)
      *Size = WorkSize;
    return require(Size != nullptr);
  });
}

cufftResult cufftSetWorkArea(cufftHandle Handle, void *Area) {
  return with(Handle, [&](Plan &Target) {
    Target.LacksWorkArea &= !Area;
    return CUFFT_SUCCESS;
  });
}

cufftResult cufftSetAutoAllocation(cufftHandle Handle, int Allocates) {
  return with(Handle, [&](Plan &Target) {
    Target.Allocates = Allocates != 0;
    return CUFFT_SUCCESS;
  });
}

// Each shape of plan has four functions with the same parameters in their middle.
#define PLANS_ON_HANDLE(Shape, Asked, ...)                                                         \
  cufftResult cufftMakePlan##Shape(cufftHandle Handle, __VA_ARGS__, size_t *Size) {                \
    return makePlan(Handle, Asked, Size);                                                          \
  }                                                                                                \
  cufftResult cufftGetSize##Shape(cufftHandle Handle, __VA_ARGS__, size_t *Size) {                 \
    return getSize(Handle, Asked, Size);                                                           \
  }
#define PLANS(Shape, Asked, ...)                                                                   \
  PLANS_ON_HANDLE(Shape, Asked, __VA_ARGS__)                                                       \
  cufftResult cufftPlan##Shape(cufftHandle *Handle, __VA_ARGS__) { return plan(Handle, Asked); }   \
  cufftResult cufftEstimate##Shape(__VA_ARGS__, size_t *Size) { return estimate(Asked, Size); }
#define MANY(Type)                                                                                 \
  (Request{listOf(Lengths, Rank),                                                                  \
           Type,                                                                                   \
           Batch,                                                                                  \
           {listOf(InExtents, Rank), InStride, InDistance},                                        \
           {listOf(OutExtents, Rank), OutStride, OutDistance}})

PLANS(1d, (Request{{X}, typesOf(Type), Batch}), int X, cufftType Type, int Batch)
// cuFFT accepts a second length that is not positive, as the lack of one.
PLANS(2d, (Request{Y > 0 ? Numbers{X, Y} : Numbers{X}, typesOf(Type)}), int X, int Y,
      cufftType Type)
PLANS(3d, (Request{{X, Y, Z}, typesOf(Type)}), int X, int Y, int Z, cufftType Type)
PLANS(Many, MANY(typesOf(Type)), int Rank, int *Lengths, int *InExtents, int InStride,
      int InDistance, int *OutExtents, int OutStride, int OutDistance, cufftType Type, int Batch)
PLANS_ON_HANDLE(Many64, MANY(typesOf(Type)), int Rank, long long *Lengths, long long *InExtents,
                long long InStride, long long InDistance, long long *OutExtents,
                long long OutStride, long long OutDistance, cufftType Type, long long Batch)

#define PLAN_BY_DATA_TYPE(Name, Planner)                                                           \
  cufftResult Name(cufftHandle Handle, int Rank, long long *Lengths, long long *InExtents,         \
                   long long InStride, long long InDistance, cudaDataType Input,                   \
                   long long *OutExtents, long long OutStride, long long OutDistance,              \
                   cudaDataType Output, long long Batch, size_t *Size, cudaDataType Execution) {   \
    return Planner(Handle, MANY((Types{Input, Output, Execution})), Size);                         \
  }
PLAN_BY_DATA_TYPE(cufftXtMakePlanMany, makePlan)
PLAN_BY_DATA_TYPE(cufftXtGetSizeMany, getSize)

cufftResult cufftExecC2C(cufftHandle Handle, cufftComplex *Input, cufftComplex *Output,
                         int Direction) {
  return execute(__func__, Handle, Input, Output, Direction);
}

cufftResult cufftExecR2C(cufftHandle Handle, cufftReal *Input, cufftComplex *Output) {
  return execute(__func__, Handle, Input, Output, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle Handle, cufftComplex *Input, cufftReal *Output) {
  return execute(__func__, Handle, Input, Output, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle Handle, cufftDoubleComplex *Input, cufftDoubleComplex *Output,
                         int Direction) {
  return execute(__func__, Handle, Input, Output, Direction);
}

cufftResult cufftExecD2Z(cufftHandle Handle, cufftDoubleReal *Input, cufftDoubleComplex *Output) {
  return execute(__func__, Handle, Input, Output, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle Handle, cufftDoubleComplex *Input, cufftDoubleReal *Output) {
  return execute(__func__, Handle, Input, Output, CUFFT_INVERSE);
}

cufftResult cufftXtExec(cufftHandle Handle, void *Input, void *Output, int Direction) {
  return execute(__func__, Handle, Input, Output, Direction);
}
