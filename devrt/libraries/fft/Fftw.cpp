// FFTW is under the GPL, so it is neither linked nor needed for the build: it is looked for at the
// first transform. Its functions are taken from the library itself, since MKL, which PyTorch loads
// for the whole process, has others of the same names.
//
// Plans are estimated and not measured, so a transform gives the same bits in every run.
#include "devrt/libraries/LibraryCall.h"
#include "devrt/libraries/fft/Engines.h"

#include <memory>
#include <mutex>

namespace waste::libraries::fft {
namespace {

struct Axis {
  ptrdiff_t Length, InputStride, OutputStride;
};
constexpr int Forward = -1, Backward = 1;
constexpr unsigned Unaligned = 1U << 1, Estimate = 1U << 6;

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

} // namespace

template <class Real> Runner planWithFftw(const Side &Input, const Side &Output, Variant Wanted) {
  static const std::optional<Fftw> Engine = std::is_same_v<Real, float>
                                                ? load("libfftw3f_threads.so.3", "fftwf_")
                                                : load("libfftw3_threads.so.3", "fftw_");
  if (!Engine)
    return nullptr;
  std::vector<Axis> Axes(Input.Counts.size());
  for (size_t At = 0; At < Axes.size(); ++At)
    Axes[At] = {ptrdiff_t(std::max(Input.Counts[At], Output.Counts[At])),
                ptrdiff_t(Input.strides(Wanted.HasInPlaceLayout)[At]),
                ptrdiff_t(Output.strides(Wanted.HasInPlaceLayout)[At])};
  // An estimate looks at the addresses only.
  alignas(Alignment) Real First[1], Second[1];
  Real *To = Wanted.SharesMemory ? First : Second;
  const int Rank = static_cast<int>(Axes.size()) - 1;
  const unsigned Flags = Estimate | (Wanted.IsAligned ? 0 : Unaligned);

  static std::mutex ThreadSetting;
  const std::lock_guard Guard(ThreadSetting);
  const int ProgramsThreads = Engine->Threads();
  Engine->SetThreads(Input.elements() >= LeastParallelCount ? int(threadCount()) : 1);
  void *Made = Input.IsReal || Output.IsReal
                   ? (Input.IsReal ? Engine->PlanFromReal : Engine->PlanToReal)(
                         Rank, &Axes[1], 1, Axes.data(), First, To, Flags)
                   : Engine->PlanComplex(Rank, &Axes[1], 1, Axes.data(), First, To,
                                         Wanted.IsInverse ? Backward : Forward, Flags);
  Engine->SetThreads(ProgramsThreads);
  if (!Made)
    return nullptr;
  const auto Run = Input.IsReal    ? Engine->RunFromReal
                   : Output.IsReal ? Engine->RunToReal
                                   : Engine->RunComplex;
  return [Run, Plan = std::shared_ptr<void>(Made, Engine->Destroy)](void *From, void *Into) {
    Run(Plan.get(), From, Into);
  };
}

template Runner planWithFftw<float>(const Side &, const Side &, Variant);
template Runner planWithFftw<double>(const Side &, const Side &, Variant);

} // namespace waste::libraries::fft
