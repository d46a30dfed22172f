// The entry points of cuSOLVER's sparse part. Each waits for its stream, copies its matrix, and
// works on the calling thread.
#include "devrt/libraries/Handles.h"
#include "devrt/libraries/algebra/Export.h"
#include "devrt/libraries/solver/SparseLu.h"
#include "devrt/libraries/solver/SparseOperands.h"

#include <numeric>
#include <set>
#include <span>

using namespace waste;
using namespace waste::solver;

namespace {

struct Context {
  cudaStream_t Stream = nullptr;
};
using Contexts = libraries::Handles<cusolverSpHandle_t, Context>;

/// A factorization that the program makes step by step.
struct Progress {
  SparseSystem A;
  std::optional<Factors> Factored;
  std::shared_ptr<const SparseLu> Triangles{};
};
using Infos = libraries::Handles<void *, Progress>;

Outcome giveToHost(Call &C, int *Result, int Value) {
  C.require(libraries::isOnHost(Result), "a pointer for its result that the host cannot use");
  if (C.outcome() == Outcome::Done)
    *Result = Value;
  return C.outcome();
}

int firstSmallPivot(const Factors &Of, double Tolerance) {
  const auto Small = std::ranges::find_if(
      Of.Pivots, [&](double Pivot) { return Pivot <= std::max(Tolerance, 0.0); });
  return Small == Of.Pivots.end() ? -1 : static_cast<int>(Small - Of.Pivots.begin());
}

template <Factors Factor(const SparseSystem &)>
Outcome solveAtOnce(Call &C, int N, int Count, Traits Of, In Values, const int *Offsets,
                    const int *Columns, In B, double Tolerance, int /*Reorder*/, Out X,
                    int *Singularity) {
  const auto A = load(C, N, N, Count, Of, Values, Offsets, Columns);
  if (!A)
    return failure(C);
  const Factors Factored = Factor(*A);
  const int Small = firstSmallPivot(Factored, Tolerance);
  giveToHost(C, Singularity, Small < 0 ? Small : Small / partsOf(C));
  return solve(C, Factored, N, N, B, X);
}
constexpr auto SolveDefinite = solveAtOnce<factorDefinite>;
constexpr auto SolveGeneral = solveAtOnce<factorGeneral>;

/// Starts the info anew.
Outcome keep(Call &C, void *Info, std::optional<SparseSystem> A) {
  const auto Known = Infos::find(Info);
  C.require(Known != nullptr, "an info that does not exist");
  if (!Known || !A)
    return failure(C);
  *Known = {std::move(*A), std::nullopt};
  return Outcome::Done;
}

Outcome analyse(Call &C, int M, int N, int Count, Traits Of, const int *Offsets, const int *Columns,
                void *Info) {
  C.require(M >= N, "fewer rows than columns");
  return keep(C, Info, load(C, M, N, Count, Of, std::nullopt, Offsets, Columns));
}

Outcome analyseSquare(Call &C, int N, int Count, Traits Of, const int *Offsets, const int *Columns,
                      void *Info) {
  return analyse(C, N, N, Count, Of, Offsets, Columns, Info);
}

std::shared_ptr<Progress> progressOf(Call &C, void *Info, int M, int N) {
  auto Known = Infos::find(Info);
  if (Known && M > 0 && Known->A.Rows == M && Known->A.Columns == N)
    return Known;
  C.refuse("an info that has not analysed a matrix of this size");
  return nullptr;
}

Outcome factorCholesky(Call &C, int N, int Count, Traits Of, In Values, const int *Offsets,
                       const int *Columns, void *Info, Out /*Work*/) {
  const auto Known = progressOf(C, Info, N, N);
  const auto A = load(C, N, N, Count, Of, Values, Offsets, Columns);
  if (!A)
    return failure(C);
  Known->Factored = factorDefinite(*A);
  return Outcome::Done;
}

Outcome factorInSteps(Call &C, int N, int Count, Traits Of, In Values, const int *Offsets,
                      const int *Columns, void *Info, double Threshold, Out /*Work*/) {
  const auto Known = progressOf(C, Info, N, N);
  const auto A = load(C, N, N, Count, Of, Values, Offsets, Columns);
  if (!A)
    return failure(C);
  Known->Triangles = std::make_shared<SparseLu>(*A, pivotOrders(*A, Threshold));
  Known->Factored = factorsOf(Known->Triangles);
  return Outcome::Done;
}

std::shared_ptr<const SparseLu> trianglesOf(Call &C, void *Info) {
  const auto Known = Infos::find(Info);
  C.require(Known && Known->Triangles, "an info that has not been factored");
  return Known ? Known->Triangles : nullptr;
}

int countOf(const SparseLu::Triangle &Rows) {
  return std::transform_reduce(Rows.begin(), Rows.end(), 0, std::plus(), std::ranges::ssize);
}

Outcome countLu(Call &C, int *Lower, int *Upper, void *Info) {
  if (const auto Lu = trianglesOf(C, Info))
    giveToHost(C, Lower, countOf(Lu->Lower)), giveToHost(C, Upper, countOf(Lu->Upper));
  return C.outcome();
}

void store(Call &C, const SparseLu::Triangle &Rows, Traits Of, Out Values, int *Offsets,
           int *Columns) {
  Values = C.array("values", Values, countOf(Rows), Write);
  Offsets = C.integers("offsets", Offsets, std::ssize(Rows) + 1, Write);
  Columns = C.integers("columns", Columns, countOf(Rows), Write);
  if (!isReady(C))
    return;
  const int Base = *Offsets++ = cusparseGetMatIndexBase(Of);
  int At = 0;
  for (const SparseLu::Row &Each : Rows) {
    for (auto [Column, Value] : Each) {
      convert({strided(Values, 1, C.Element)[At], C.Element}, {&Value, CUDA_R_64F}, 1);
      Columns[At++] = Column + Base;
    }
    *Offsets++ = At + Base;
  }
}

Outcome extractLu(Call &C, int *P, int *Q, Traits OfL, Out ValuesL, int *OffsetsL, int *ColumnsL,
                  Traits OfU, Out ValuesU, int *OffsetsU, int *ColumnsU, void *Info, Out /*Work*/) {
  const auto Lu = trianglesOf(C, Info);
  if (!Lu)
    return C.outcome();
  P = C.integers("P", P, std::ssize(Lu->Upper), Write);
  Q = C.integers("Q", Q, std::ssize(Lu->Upper), Write);
  store(C, Lu->Lower, OfL, ValuesL, OffsetsL, ColumnsL);
  store(C, Lu->Upper, OfU, ValuesU, OffsetsU, ColumnsU);
  return C.run([&] {
    std::ranges::copy(Lu->Order.Rows, P);
    std::ranges::copy(Lu->Order.Columns, Q);
  });
}

Outcome setUpQr(Call &C, int M, int N, int Count, Traits Of, In Values, const int *Offsets,
                const int *Columns, double Shift, void *Info) {
  progressOf(C, Info, M, N);
  auto A = load(C, M, N, Count, Of, Values, Offsets, Columns);
  for (int I = 0; A && Shift != 0 && I < N; ++I)
    A->Entries.push_back({I, I, -Shift});
  return keep(C, Info, std::move(A));
}

Outcome solveFactored(Call &C, int M, int N, In B, Out X, void *Info, Out /*Work*/) {
  const auto Known = progressOf(C, Info, M, N);
  if (Known && Known->Factored)
    return solve(C, *Known->Factored, M, N, B, X);
  C.refuse("an info that has not been factored");
  return C.outcome();
}

Outcome solveSquare(Call &C, int N, In B, Out X, void *Info, Out Work) {
  return solveFactored(C, N, N, B, X, Info, Work);
}

Outcome factorQr(Call &C, int M, int N, int /*Count*/, In B, Out X, void *Info, Out Work) {
  if (const auto Known = progressOf(C, Info, M, N))
    Known->Factored = factorGeneral(Known->A);
  return B && X ? solveFactored(C, M, N, B, X, Info, Work) : C.outcome();
}

Outcome zeroPivot(Call &C, void *Info, double Tolerance, int *Position) {
  const auto Known = Infos::find(Info);
  if (Known && Known->Factored)
    return giveToHost(C, Position, firstSmallPivot(*Known->Factored, Tolerance));
  C.refuse("an info that has not been factored");
  return C.outcome();
}

Outcome isSymmetric(Call &C, int N, int Count, Traits Of, const int *Offsets, const int *Ends,
                    const int *Columns, int *Result) {
  if (!Offsets || Ends != Offsets + 1)
    return C.unsupported("row ends that are not the next offsets");
  const auto A = load(C, N, N, Count, Of, std::nullopt, Offsets, Columns);
  if (!A)
    return failure(C);
  std::set<std::pair<int, int>> Places, Mirrored;
  for (const auto &Entry : A->Entries) {
    Places.emplace(Entry.Row, Entry.Column);
    Mirrored.emplace(Entry.Column, Entry.Row);
  }
  return giveToHost(C, Result, Places == Mirrored);
}

template <std::vector<int> Method(const SparseSystem &)>
Outcome order(Call &C, int N, int Count, Traits Of, const int *Offsets, const int *Columns,
              int *Order) {
  Order = C.integers("order", Order, N, Write);
  const auto A = load(C, N, N, Count, Of, std::nullopt, Offsets, Columns);
  if (!A)
    return failure(C);
  std::ranges::copy(Method(*A), Order);
  return Outcome::Done;
}
constexpr auto OrderForBandwidth = order<reverseCuthillMcKeeOrder>;
constexpr auto OrderForFill = order<minimumDegreeOrder>;

Outcome orderWithOptions(Call &C, int N, int Count, Traits Of, const int *Offsets,
                         const int *Columns, const int64_t * /*Options*/, int *Order) {
  return OrderForFill(C, N, Count, Of, Offsets, Columns, Order);
}

/// Where each index stands in Order.
std::vector<int> inverseOf(Call &C, std::span<const int> Order) {
  std::vector<int> Places(Order.size(), -1);
  for (size_t Place = 0; Place < Order.size(); ++Place)
    if (static_cast<size_t>(Order[Place]) < Order.size())
      Places[Order[Place]] = static_cast<int>(Place);
  C.require(std::ranges::count(Places, -1) == 0, "an order that is not a permutation");
  return Places;
}

Outcome permute(Call &C, int M, int N, int Count, Traits Of, int *Offsets, int *Columns,
                const int *RowOrder, const int *ColumnOrder, int *Map, Out /*Work*/) {
  RowOrder = C.integers("p", RowOrder, M, Read);
  ColumnOrder = C.integers("q", ColumnOrder, N, Read);
  Map = C.integers("map", Map, Count, Update);
  int *NewOffsets = C.integers("offsets", Offsets, M + int64_t{1}, Update);
  int *NewColumns = C.integers("columns", Columns, Count, Update);
  const auto A = load(C, M, N, Count, Of, std::nullopt, Offsets, Columns);
  if (!A)
    return failure(C);
  const std::vector<int> RowPlaces = inverseOf(C, {RowOrder, size_t(M)}),
                         ColumnPlaces = inverseOf(C, {ColumnOrder, size_t(N)});
  if (C.outcome() != Outcome::Done)
    return C.outcome();

  std::vector<std::array<int, 3>> Moved;
  for (const auto &Entry : A->Entries)
    Moved.push_back({RowPlaces[Entry.Row], ColumnPlaces[Entry.Column], Map[Moved.size()]});
  std::ranges::sort(Moved);
  const int Base = NewOffsets[0];
  std::fill_n(NewOffsets + 1, M, 0);
  for (const auto &[Row, Column, Mapped] : Moved) {
    ++NewOffsets[Row + 1];
    *NewColumns++ = Column + Base;
    *Map++ = Mapped;
  }
  std::partial_sum(NewOffsets, NewOffsets + M + 1, NewOffsets);
  return Outcome::Done;
}

template <Name Routine, auto Implementation, class Element, class... Parameters>
cusolverStatus_t enter(cusolverSpHandle_t Handle, Parameters... Given) {
  const auto Known = Contexts::find(Handle);
  if (!Known)
    return CUSOLVER_STATUS_NOT_INITIALIZED;
  Call C(Routine.Text, Known->Stream, TypeOf<Element>);
  C.makeHostWait();
  if (std::string_view(Routine.Text).ends_with("Host"))
    C.acceptHostMemory();
  // Host functions in the stream run first, while this thread has its own floating-point state.
  Outcome Result = C.run([] {});
  if (Result == Outcome::Done)
    libraries::computeAsOnGpu([&] { Result = Implementation(C, Given...); });
  return statusOf(Result);
}

} // namespace

cusolverStatus_t cusolverSpCreate(cusolverSpHandle_t *Handle) {
  return give(Handle, Contexts::add(std::make_shared<Context>()));
}

cusolverStatus_t cusolverSpDestroy(cusolverSpHandle_t Handle) {
  return Contexts::remove(Handle) ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_NOT_INITIALIZED;
}

cusolverStatus_t cusolverSpSetStream(cusolverSpHandle_t Handle, cudaStream_t Stream) {
  const auto Known = Contexts::find(Handle);
  return Known ? give(&Known->Stream, Stream) : CUSOLVER_STATUS_NOT_INITIALIZED;
}

cusolverStatus_t cusolverSpGetStream(cusolverSpHandle_t Handle, cudaStream_t *Stream) {
  const auto Known = Contexts::find(Handle);
  return Known ? give(Stream, Known->Stream) : CUSOLVER_STATUS_NOT_INITIALIZED;
}

#define WASTE_LIFETIME(Name, Info)                                                                 \
  cusolverStatus_t cusolverSpCreate##Name(Info *Result) {                                          \
    return give(Result, static_cast<Info>(Infos::add(std::make_shared<Progress>())));              \
  }                                                                                                \
  cusolverStatus_t cusolverSpDestroy##Name(Info Old) { return require(Infos::remove(Old)); }
WASTE_SP_INFOS(WASTE_LIFETIME)

#define WASTE_ROUTINE(Name, Implementation, Element, ...)                                          \
  WASTE_EXPORT_INSTANCE(Name, enter<#Name, Implementation, Element>)
WASTE_SP_ROUTINES(WASTE_ROUTINE)
