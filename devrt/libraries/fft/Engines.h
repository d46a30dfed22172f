// The libraries that compute transforms. Each takes float or double.
#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

namespace waste::libraries::fft {

/// Below this many elements, a parallel region costs more than it saves.
constexpr uint64_t LeastParallelCount = 1 << 13;

/// The elements from one entry to the next: for the batch, then for each axis, the innermost last.
using Strides = std::vector<uint64_t>;

/// The input or the output of a transform.
struct Side {
  bool IsReal;
  std::vector<uint64_t> Counts; ///< In the order of Strides.
  Strides Apart, InPlace; ///< Rows of real numbers are padded if they are transformed in place.

  const Strides &strides(bool IsInPlace) const { return IsInPlace ? InPlace : Apart; }
  unsigned parts() const { return IsReal ? 1 : 2; }
  uint64_t elements() const {
    return std::reduce(Counts.begin(), Counts.end(), uint64_t{1}, std::multiplies());
  }
  /// From the first number to the last, counting a complex one as two.
  uint64_t span(bool IsInPlace) const;
  /// The element at which a line of the innermost axis starts.
  uint64_t rowOffset(uint64_t Row, bool IsInPlace) const;
};

/// What a plan must know of the runs that it serves.
struct Variant {
  bool HasInPlaceLayout, SharesMemory, IsInverse, IsAligned;
  auto operator<=>(const Variant &) const = default;
};

/// What IsAligned promises, and what operator new gives.
constexpr size_t Alignment = 16;

/// Safe from many threads. As on a GPU, a real output of several axes may spoil its input.
using Runner = std::function<void(void *From, void *To)>;

/// Empty if FFTW is not installed.
template <class Real> Runner planWithFftw(const Side &Input, const Side &Output, Variant Wanted);
template <class Real> Runner planWithKiss(const Side &Input, const Side &Output, Variant Wanted);

} // namespace waste::libraries::fft
