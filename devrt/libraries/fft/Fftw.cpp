// FFTW is under the GPL, so it is neither linked nor needed for the build: it is looked for at the
// first transform. Its functions are taken from the library itself, since MKL, which PyTorch loads
// for the whole process, has others of the same names.
//
// Plans are estimated and not measured, so a transform gives the same bits in every run. An
// estimate does not see that the columns of rows whose length is a power of 2 crowd into a few sets
// of the cache, which costs twenty times the time. So those are copied out in bands.
#include "devrt/libraries/LibraryCall.h"
#include "devrt/libraries/fft/Engines.h"

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <span>
#include <utility>

namespace waste::libraries::fft {
namespace {

struct Axis {
  ptrdiff_t Length, InputStride, OutputStride;
};
constexpr int Forward = -1, Backward = 1;
constexpr unsigned Unaligned = 1U << 1, PreserveInput = 1U << 4, Estimate = 1U << 6;

constexpr uint64_t CrowdingPitch = 512, BandBytes = 128, LeastBandedCount = 1 << 13;

struct Fftw {
  void *(*PlanComplex)(int, const Axis *, int, const Axis *, void *, void *, int, unsigned);
  void *(*PlanFromReal)(int, const Axis *, int, const Axis *, void *, void *, unsigned);
  decltype(PlanFromReal) PlanToReal;
  void (*RunComplex)(void *, void *, void *);
  decltype(RunComplex) RunFromReal, RunToReal;
  void (*Destroy)(void *);
  int (*Threads)();
  void (*SetThreads)(int);
};

void runJobs(void *(*Job)(char *), char *Data, size_t Size, int Count, void *) {
#pragma omp parallel for num_threads(threadCount())
  for (int Index = 0; Index < Count; ++Index)
    Job(Data + Index * Size);
}

std::optional<Fftw> load(const std::string &Library, const std::string &Prefix) {
  bool IsWhole = true;
  std::string Problem;
  auto Find = [&]<class Function>(Function &Into, const char *Name) {
    Into = reinterpret_cast<Function>(IsWhole ? loadFunction(Library, Prefix + Name, Problem)
                                              : nullptr);
    IsWhole = Into != nullptr;
  };
  Fftw Found{};
  int (*StartThreads)() = nullptr;
  void (*LockPlanner)() = nullptr;
  void (*SetRunner)(decltype(&runJobs), void *) = nullptr;
  Find(Found.PlanComplex, "plan_guru64_dft");
  Find(Found.PlanFromReal, "plan_guru64_dft_r2c");
  Find(Found.PlanToReal, "plan_guru64_dft_c2r");
  Find(Found.RunComplex, "execute_dft");
  Find(Found.RunFromReal, "execute_dft_r2c");
  Find(Found.RunToReal, "execute_dft_c2r");
  Find(Found.Destroy, "destroy_plan");
  Find(Found.Threads, "planner_nthreads");
  Find(Found.SetThreads, "plan_with_nthreads");
  Find(StartThreads, "init_threads");
  Find(LockPlanner, "make_planner_thread_safe");
  Find(SetRunner, "threads_set_callback");
  if (!IsWhole)
    return std::nullopt;
  StartThreads();
  LockPlanner();
  SetRunner(runJobs, nullptr);
  return Found;
}

enum class Form : uint8_t { Complex, FromReal, ToReal };

/// Transforms Axes, for each index of Loops.
Runner plan(const Fftw &Engine, Form Kind, std::span<const Axis> Axes, std::span<const Axis> Loops,
            Variant Wanted, bool IsParallel) {
  // An estimate looks at the addresses only.
  alignas(Alignment) char First[1], Second[1];
  char *To = Wanted.SharesMemory ? First : Second;
  const int Rank = static_cast<int>(Axes.size()), Depth = static_cast<int>(Loops.size());
  const unsigned Flags = Estimate | (Wanted.IsAligned ? 0 : Unaligned) |
                         (Kind == Form::ToReal && Rank == 1 ? PreserveInput : 0);

  static std::mutex ThreadSetting;
  const std::lock_guard Guard(ThreadSetting);
  const int ProgramsThreads = Engine.Threads();
  Engine.SetThreads(IsParallel ? int(threadCount()) : 1);
  void *Made = Kind == Form::Complex
                   ? Engine.PlanComplex(Rank, Axes.data(), Depth, Loops.data(), First, To,
                                        Wanted.IsInverse ? Backward : Forward, Flags)
                   : (Kind == Form::FromReal ? Engine.PlanFromReal : Engine.PlanToReal)(
                         Rank, Axes.data(), Depth, Loops.data(), First, To, Flags);
  Engine.SetThreads(ProgramsThreads);
  if (!Made)
    return nullptr;
  const auto Run =
      std::array{Engine.RunComplex, Engine.RunFromReal, Engine.RunToReal}[size_t(Kind)];
  return [Run, Plan = std::shared_ptr<void>(Made, Engine.Destroy)](void *From, void *Into) {
    Run(Plan.get(), From, Into);
  };
}

/// Transforms an outer axis of complex data in place, a band of neighbouring columns at a time.
template <class Real>
Runner planInBands(const Fftw &Engine, Side Data, size_t Which, Variant Wanted) {
  constexpr uint64_t Width = BandBytes / (2 * sizeof(Real));
  const uint64_t Length = std::exchange(Data.Counts[Which], 1), Columns = Data.Counts.back(),
                 Bands = (Columns + Width - 1) / Width, Jobs = Data.elements() / Columns * Bands;
  const bool IsInPlace = Wanted.HasInPlaceLayout;
  const Axis Down{ptrdiff_t(Length), Width, Width}, Across{Width, 1, 1};
  const Runner Band = plan(Engine, Form::Complex, {&Down, 1}, {&Across, 1},
                           {false, false, Wanted.IsInverse, true}, false);
  return [=](void *Start, void *) {
    const uint64_t Pitch = 2 * Data.strides(IsInPlace)[Which];
#pragma omp parallel num_threads(threadCount())
    {
      std::vector<Real> Before(2 * Length * Width), After(Before.size());
#pragma omp for
      for (uint64_t Job = 0; Job < Jobs; ++Job) {
        const uint64_t First = Job % Bands * Width, Numbers = 2 * std::min(Width, Columns - First);
        Real *Top =
            static_cast<Real *>(Start) + 2 * (Data.rowOffset(Job / Bands, IsInPlace) + First);
        for (uint64_t Row = 0; Row < Length; ++Row)
          std::copy_n(Top + Row * Pitch, Numbers, &Before[2 * Row * Width]);
        Band(Before.data(), After.data());
        for (uint64_t Row = 0; Row < Length; ++Row)
          std::copy_n(&After[2 * Row * Width], Numbers, Top + Row * Pitch);
      }
    }
  };
}

} // namespace

template <class Real> Runner planWithFftw(const Side &Input, const Side &Output, Variant Wanted) {
  static const std::optional<Fftw> Engine = std::is_same_v<Real, float>
                                                ? load("libfftw3f_threads.so.3", "fftwf_")
                                                : load("libfftw3_threads.so.3", "fftw_");
  if (!Engine)
    return nullptr;
  std::vector<Axis> All(Input.Counts.size());
  for (size_t At = 0; At < All.size(); ++At)
    All[At] = {ptrdiff_t(std::max(Input.Counts[At], Output.Counts[At])),
               ptrdiff_t(Input.strides(Wanted.HasInPlaceLayout)[At]),
               ptrdiff_t(Output.strides(Wanted.HasInPlaceLayout)[At])};
  const Form Kind = Input.IsReal ? Form::FromReal : Output.IsReal ? Form::ToReal : Form::Complex;
  const Side &Spectrum = Output.IsReal ? Input : Output;
  const Strides &Steps = Spectrum.strides(Wanted.HasInPlaceLayout);
  const bool UsesBands = All.size() > 2 && Steps.back() == 1 &&
                         Spectrum.elements() / Spectrum.Counts[0] >= LeastBandedCount &&
                         Steps[Steps.size() - 2] * 2 * sizeof(Real) % CrowdingPitch == 0;
  const size_t Loops = UsesBands ? All.size() - 1 : 1;
  Runner Whole = plan(*Engine, Kind, std::span(All).subspan(Loops), std::span(All).first(Loops),
                      Wanted, Input.elements() >= LeastParallelCount);
  if (!Whole || !UsesBands)
    return Whole;
  std::vector<Runner> Outer;
  for (size_t Which = 1; Which < Loops; ++Which)
    Outer.push_back(planInBands<Real>(*Engine, Spectrum, Which, Wanted));
  return [=](void *From, void *To) {
    if (Kind != Form::ToReal)
      Whole(From, To);
    for (const Runner &Each : Outer)
      Each(Kind == Form::ToReal ? From : To, nullptr);
    if (Kind == Form::ToReal)
      Whole(From, To);
  };
}

template Runner planWithFftw<float>(const Side &, const Side &, Variant);
template Runner planWithFftw<double>(const Side &, const Side &, Variant);

} // namespace waste::libraries::fft
