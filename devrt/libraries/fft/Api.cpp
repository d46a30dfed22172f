// cuFFT's entry points.
#include "devrt/libraries/Handles.h"
#include "devrt/libraries/LibraryCall.h"
#include "devrt/libraries/fft/Transform.h"
#include "headers/cufftXt.h"

#include <algorithm>
#include <array>
#include <optional>

using namespace waste::libraries;
using namespace waste::libraries::fft;

namespace {

struct Plan {
  std::shared_ptr<const Transform> Work; ///< Null until the plan is made.
  cudaStream_t Stream = nullptr;
};

using Plans = Handles<cufftHandle, Plan>;

struct Kind {
  cufftType Type;
  cudaDataType Input, Output;
};

constexpr std::array<Kind, 6> Kinds = {{{CUFFT_C2C, CUDA_C_32F, CUDA_C_32F},
                                        {CUFFT_R2C, CUDA_R_32F, CUDA_C_32F},
                                        {CUFFT_C2R, CUDA_C_32F, CUDA_R_32F},
                                        {CUFFT_Z2Z, CUDA_C_64F, CUDA_C_64F},
                                        {CUFFT_D2Z, CUDA_R_64F, CUDA_C_64F},
                                        {CUFFT_Z2D, CUDA_C_64F, CUDA_R_64F}}};

/// We need no work area, but programs allocate what they are told and expect a pointer.
constexpr size_t WorkSize = 16;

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
  cufftType Type;
  long long Batch = 1;
  Embedding Input{}, Output{};

  cufftResult check() const {
    if (Lengths.empty())
      return CUFFT_INVALID_VALUE;
    if (std::ranges::count(Kinds, Type, &Kind::Type) == 0)
      return CUFFT_INVALID_TYPE;
    if (Batch < 1 || std::ranges::min(Lengths) < 1)
      return CUFFT_INVALID_SIZE;
    for (const Embedding *Each : {&Input, &Output})
      if (!Each->Extents.empty() && (Each->Stride < 1 || Each->Distance < 0))
        return CUFFT_INVALID_VALUE;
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
    const bool FromReal = Type == CUFFT_R2C || Type == CUFFT_D2Z;
    const bool ToReal = Type == CUFFT_C2R || Type == CUFFT_Z2D;
    std::shared_ptr<const Transform> Made;
    computeAsOnGpu([&] {
      Made = std::make_shared<Transform>(
          Type, std::vector<uint64_t>(Lengths.begin(), Lengths.end()),
          sideOf(Input, FromReal, ToReal), sideOf(Output, ToReal, FromReal));
    });
    return Made;
  }
};

template <class Function> cufftResult with(cufftHandle Handle, Function Body) {
  try {
    const std::shared_ptr<Plan> Found = Plans::find(Handle);
    return Found ? Body(*Found) : CUFFT_INVALID_PLAN;
  } catch (const std::bad_alloc &) {
    return CUFFT_ALLOC_FAILED;
  }
}

cufftResult require(bool IsValid) { return IsValid ? CUFFT_SUCCESS : CUFFT_INVALID_VALUE; }

cufftResult refuse(const std::string &What) {
  sayUnsupported(What);
  return CUFFT_NOT_SUPPORTED;
}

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
    if (Result == CUFFT_SUCCESS)
      Target.Work = Asked.build();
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

/// Runs Planner(Handle, Request, Size) with the type that suits the given ones.
template <class Function>
cufftResult planByDataType(Function Planner, cufftHandle Handle, Request Asked, cudaDataType Input,
                           cudaDataType Output, size_t *Size) {
  const auto *Found = std::ranges::find_if(
      Kinds, [&](Kind Each) { return Each.Input == Input && Each.Output == Output; });
  if (Found == Kinds.end())
    return refuse("a cuFFT plan for other data than float or double");
  Asked.Type = Found->Type;
  return Planner(Handle, Asked, Size);
}

cufftResult execute(const char *Routine, cufftHandle Handle, std::optional<cufftType> Type,
                    void *Input, void *Output, int Direction = 0) {
  return with(Handle, [&](const Plan &Made) {
    const std::shared_ptr<const Transform> Work = Made.Work;
    if (!Work)
      return CUFFT_INVALID_PLAN;
    if (Type.value_or(Work->Type) != Work->Type)
      return CUFFT_INVALID_TYPE;
    if (Work->Input.IsReal || Work->Output.IsReal)
      Direction = Work->Input.IsReal ? CUFFT_FORWARD : CUFFT_INVERSE;
    const size_t RealSize = Work->isDouble() ? sizeof(double) : sizeof(float);
    const uintptr_t Addresses =
        reinterpret_cast<uintptr_t>(Input) | reinterpret_cast<uintptr_t>(Output);
    if ((Direction != CUFFT_FORWARD && Direction != CUFFT_INVERSE) ||
        Addresses % (2 * RealSize) != 0)
      return CUFFT_INVALID_VALUE;

    const bool IsInPlace = Input == Output;
    LibraryCall Call(Routine, Made.Stream);
    const void *From =
        Call.operandBytes("input", Input, Work->Input.span(IsInPlace) * RealSize, Use::Read);
    void *To =
        Call.operandBytes("output", Output, Work->Output.span(IsInPlace) * RealSize, Use::Write);
    return Call.submit([=] { Work->run(From, To, IsInPlace, Direction == CUFFT_INVERSE); })
               ? CUFFT_SUCCESS
               : CUFFT_EXEC_FAILED;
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

cufftResult cufftSetWorkArea(cufftHandle Handle, void * /*Area*/) {
  return with(Handle, [](Plan &) { return CUFFT_SUCCESS; });
}

cufftResult cufftSetAutoAllocation(cufftHandle Handle, int /*Allocates*/) {
  return with(Handle, [](Plan &) { return CUFFT_SUCCESS; });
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

PLANS(1d, (Request{{X}, Type, Batch}), int X, cufftType Type, int Batch)
// cuFFT accepts a second length that is not positive, as the lack of one.
PLANS(2d, (Request{Y > 0 ? Numbers{X, Y} : Numbers{X}, Type}), int X, int Y, cufftType Type)
PLANS(3d, (Request{{X, Y, Z}, Type}), int X, int Y, int Z, cufftType Type)
PLANS(Many, MANY(Type), int Rank, int *Lengths, int *InExtents, int InStride, int InDistance,
      int *OutExtents, int OutStride, int OutDistance, cufftType Type, int Batch)
PLANS_ON_HANDLE(Many64, MANY(Type), int Rank, long long *Lengths, long long *InExtents,
                long long InStride, long long InDistance, long long *OutExtents,
                long long OutStride, long long OutDistance, cufftType Type, long long Batch)

#define PLAN_BY_DATA_TYPE(Name, Planner)                                                           \
  cufftResult Name(cufftHandle Handle, int Rank, long long *Lengths, long long *InExtents,         \
                   long long InStride, long long InDistance, cudaDataType Input,                   \
                   long long *OutExtents, long long OutStride, long long OutDistance,              \
                   cudaDataType Output, long long Batch, size_t *Size,                             \
                   cudaDataType /*Execution*/) {                                                   \
    return planByDataType(Planner, Handle, MANY(CUFFT_C2C), Input, Output, Size);                  \
  }
PLAN_BY_DATA_TYPE(cufftXtMakePlanMany, makePlan)
PLAN_BY_DATA_TYPE(cufftXtGetSizeMany, getSize)

cufftResult cufftExecC2C(cufftHandle Handle, cufftComplex *Input, cufftComplex *Output,
                         int Direction) {
  return execute(__func__, Handle, CUFFT_C2C, Input, Output, Direction);
}

cufftResult cufftExecR2C(cufftHandle Handle, cufftReal *Input, cufftComplex *Output) {
  return execute(__func__, Handle, CUFFT_R2C, Input, Output);
}

cufftResult cufftExecC2R(cufftHandle Handle, cufftComplex *Input, cufftReal *Output) {
  return execute(__func__, Handle, CUFFT_C2R, Input, Output);
}

cufftResult cufftExecZ2Z(cufftHandle Handle, cufftDoubleComplex *Input, cufftDoubleComplex *Output,
                         int Direction) {
  return execute(__func__, Handle, CUFFT_Z2Z, Input, Output, Direction);
}

cufftResult cufftExecD2Z(cufftHandle Handle, cufftDoubleReal *Input, cufftDoubleComplex *Output) {
  return execute(__func__, Handle, CUFFT_D2Z, Input, Output);
}

cufftResult cufftExecZ2D(cufftHandle Handle, cufftDoubleComplex *Input, cufftDoubleReal *Output) {
  return execute(__func__, Handle, CUFFT_Z2D, Input, Output);
}

cufftResult cufftXtExec(cufftHandle Handle, void *Input, void *Output, int Direction) {
  return execute(__func__, Handle, std::nullopt, Input, Output, Direction);
}

cufftResult cufftXtSetGPUs(cufftHandle /*Handle*/, int /*Count*/, int * /*Devices*/) {
  return refuse(__func__);
}

cufftResult cufftXtSetCallback(cufftHandle /*Handle*/, void ** /*Routines*/,
                               cufftXtCallbackType /*Type*/, void ** /*Arguments*/) {
  return refuse(__func__);
}
