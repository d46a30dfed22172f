#include "devrt/libraries/collectives/Reduction.h"

#include "devrt/libraries/LibraryCall.h"
#include "headers/cuda_fp8.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace waste::collectives {
namespace {

constexpr size_t Chunk = 1024, ParallelSize = 1 << 16;

void withType(ncclDataType_t Element, auto Action) {
  const std::tuple<int8_t, uint8_t, int32_t, uint32_t, int64_t, uint64_t, __half, float, double,
                   __nv_bfloat16, __nv_fp8_e4m3, __nv_fp8_e5m2>
      InOrder{};
  int Code = 0;
  std::apply([&](auto... Zeros) { ((Code++ == Element ? Action(Zeros) : void()), ...); }, InOrder);
}

template <class Stored> using Work = std::conditional_t<std::is_class_v<Stored>, float, Stored>;

/// Integers wrap.
template <class Number> Number combine(Number A, Number B, ncclRedOp_t Operator) {
  using Wide = std::conditional_t<std::is_integral_v<Number>, uint64_t, Number>;
  if (Operator == ncclProd)
    return static_cast<Number>(Wide(A) * Wide(B));
  if (Operator != ncclMax && Operator != ncclMin)
    return static_cast<Number>(Wide(A) + Wide(B));
  return std::isnan(A) || (Operator == ncclMax ? B > A : B < A) ? B : A;
}

} // namespace

size_t sizeOf(ncclDataType_t Element) {
  size_t Size = 0;
  withType(Element, [&](auto Zero) { Size = sizeof Zero; });
  return Size;
}

void reduce(void *Result, const std::vector<const void *> &Terms, size_t Count,
            ncclDataType_t Element, ncclRedOp_t Operator) {
  withType(Element, [&]<class Stored>(Stored) {
    using Number = Work<Stored>;
    using Divisor = std::conditional_t<std::is_integral_v<Number>, int, Number>;
#pragma omp parallel for num_threads(libraries::threadCount()) if (Count >= ParallelSize)
    for (size_t First = 0; First < Count; First += Chunk) {
      const size_t Length = std::min(Chunk, Count - First);
      std::array<Number, Chunk> Sums;
      for (size_t Rank = 0; Rank < Terms.size(); ++Rank) {
        const Stored *Term = static_cast<const Stored *>(Terms[Rank]) + First;
        for (size_t I = 0; I < Length; ++I)
          Sums[I] = Rank == 0 ? Number(Term[I]) : combine(Sums[I], Number(Term[I]), Operator);
      }
      for (size_t I = 0; I < Length; ++I)
        static_cast<Stored *>(Result)[First + I] =
            Stored(Operator == ncclAvg ? Number(Sums[I] / Divisor(Terms.size())) : Sums[I]);
    }
  });
}

void scale(void *Data, size_t Count, ncclDataType_t Element, const void *Factor) {
  withType(Element, [&]<class Stored>(Stored) {
    const auto By = Work<Stored>(*static_cast<const Stored *>(Factor));
    auto *First = static_cast<Stored *>(Data);
    std::transform(First, First + Count, First,
                   [&](Stored Each) { return Stored(combine(Work<Stored>(Each), By, ncclProd)); });
  });
}

} // namespace waste::collectives
