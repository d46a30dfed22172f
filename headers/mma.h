// Warp matrix functions. waste/matrix_layout.h explains which lane holds what.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#ifdef __CUDACC__
#include "cuda_bf16.h"
#include "waste/matrix_layout.h"

#include <type_traits>

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
} // namespace precision

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

__WASTE_DEVICE float __float_to_tf32(float x) { return __waste::roundToTf32(x); }

} // namespace wmma
} // namespace nvcuda

namespace __waste {

/// How a type of element is stored, and what it is multiplied as. A float holds the sum of a
/// line's integer products exactly.
template <class TStored, unsigned packing = 1, class TComputed = float> struct StoredAs {
  using Stored = TStored;
  using Computed = TComputed;
  using Source = typename std::conditional<packing == 1, Stored, void>::type;
  static constexpr unsigned per_stored = packing, stored_per_word = 3 / sizeof(Stored) + 1;
  static constexpr unsigned per_word = per_stored * stored_per_word;

  static __WASTE_DEVICE Computed read(Stored stored, unsigned part) {
    if constexpr (packing > 1)
      return bitField(stored, part * (32 / packing), 32 / packing);
    else if constexpr (__is_class(Stored))
      return widen(stored);
    else
      return stored;
  }
};

template <class TElement> struct MatrixElement : StoredAs<TElement> {};
template <> struct MatrixElement<double> : StoredAs<double, 1, double> {};
template <> struct MatrixElement<nvcuda::wmma::experimental::precision::s4> : StoredAs<int, 8> {};
template <>
struct MatrixElement<nvcuda::wmma::experimental::precision::u4> : StoredAs<unsigned, 8> {};
template <>
struct MatrixElement<nvcuda::wmma::experimental::precision::b1> : StoredAs<unsigned, 32> {};
template <> struct MatrixElement<nvcuda::wmma::precision::tf32> : StoredAs<float> {
  static __WASTE_DEVICE float read(float stored, unsigned) {
    return bitCast<float>(toBits(stored) & ~0x1fffu);
  }
};

/// The layout of a fragment, in stored elements.
template <class TUse, int rows, int columns, int depth, class TElement>
using FragmentLayout =
    typename std::conditional<__is_same(TUse, nvcuda::wmma::accumulator),
                              MatrixLayout<rows, columns, 2>,
                              MatrixLayout<__is_same(TUse, nvcuda::wmma::matrix_a) ? rows : columns,
                                           depth / MatrixElement<TElement>::per_stored,
                                           MatrixElement<TElement>::stored_per_word,
                                           __is_same(TUse, nvcuda::wmma::matrix_b)>>::type;

/// Loads an element of an operand. It reads a whole word, since CPUs gather nothing smaller.
template <class TLayout, bool along_lines, class TStored>
__WASTE_DEVICE TStored loadOperand(const TStored *matrix, unsigned pitch, unsigned index) {
  constexpr unsigned run = TLayout::run;
  unsigned line = TLayout::lineOf(index), place = TLayout::placeOf(index - index % run);
  unsigned word = along_lines ? line * (pitch / run) + place / run
                              : (place + index % run) * (pitch / run) + line / run;
  if constexpr (run == 1) {
    return matrix[word];
  } else {
    unsigned part = (along_lines ? index : line) % run;
    using Bits = typename std::conditional<run == 2, unsigned short, unsigned char>::type;
    return bitCast<TStored, Bits>(reinterpret_cast<const unsigned *>(matrix)[word] >>
                                  part * (32 / run));
  }
}

template <class TLayout>
__WASTE_DEVICE unsigned accumulatorOffset(unsigned index, unsigned pitch,
                                          nvcuda::wmma::layout_t order) {
  unsigned row = TLayout::lineOf(index), column = TLayout::placeOf(index);
  return order == nvcuda::wmma::mem_row_major ? row * pitch + column : column * pitch + row;
}

template <class TElement, class TComputed, unsigned count, class TStored>
__WASTE_DEVICE void unpack(TComputed (&values)[count], const TStored *stored) {
#pragma unroll
  for (unsigned index = 0; index < count; ++index)
    values[index] =
        TElement::read(stored[index / TElement::per_stored], index % TElement::per_stored);
}

__WASTE_DEVICE int addIntegers(int x, int y, bool saturate) {
  return saturate ? __builtin_elementwise_add_sat(x, y) : static_cast<unsigned>(x) + y;
}

__WASTE_DEVICE unsigned lowBits(unsigned count) { return (1u << count) - 1; }

} // namespace __waste

namespace nvcuda {
namespace wmma {

template <class TUse, int rows, int columns, int depth, class TElement, class TOrder = void>
struct fragment {
  static_assert(__is_same(TUse, accumulator) == __is_same(TOrder, void),
                "matrix_a and matrix_b need row_major or col_major, and an accumulator neither");
  static_assert(rows % 8 == 0 && columns % 8 == 0 &&
                    (rows * columns == 256 || rows * columns == 64),
                "a fragment's shape must be 16 x 16, 32 x 8, 8 x 32 or 8 x 8");

  using element_type = TElement;
  using storage_element_type = typename __waste::MatrixElement<TElement>::Stored;

  // An operand of halves has 16 elements in every shape, by repeating them.
  enum {
    num_storage_elements =
        __is_same(TElement, __half) && !__is_same(TUse, accumulator)
            ? 16
            : __waste::FragmentLayout<TUse, rows, columns, depth, TElement>::count,
    num_elements = num_storage_elements * __waste::MatrixElement<TElement>::per_stored
  };

  alignas(8) storage_element_type x[num_storage_elements];
};

#define __WASTE_SHAPE int rows, int columns, int depth
#define __WASTE_FRAGMENT(use, ...) fragment<use, rows, columns, depth, __VA_ARGS__>

template <class TUse, __WASTE_SHAPE, class TElement, class TOrder>
__WASTE_DEVICE void fill_fragment(__WASTE_FRAGMENT(TUse, TElement, TOrder) & to,
                                  const typename __waste::MatrixElement<TElement>::Stored &value) {
  constexpr unsigned packing = __waste::MatrixElement<TElement>::per_stored;
#pragma unroll
  for (auto &element : to.x) {
    if constexpr (packing > 1)
      element = (value & __waste::lowBits(32 / packing)) * (~0u / __waste::lowBits(32 / packing));
    else
      element = value;
  }
}

template <class TUse, __WASTE_SHAPE, class TElement, class TOrder>
__WASTE_DEVICE void
load_matrix_sync(__WASTE_FRAGMENT(TUse, TElement, TOrder) & to,
                 const typename __waste::MatrixElement<TElement>::Source *matrix, unsigned pitch) {
  static_assert(!__is_same(TUse, accumulator), "loading an accumulator needs a layout_t");
  using Element = __waste::MatrixElement<TElement>;
  using Layout = __waste::FragmentLayout<TUse, rows, columns, depth, TElement>;
  constexpr bool along_lines = __is_same(TUse, matrix_a) == __is_same(TOrder, row_major);
  __syncwarp();
#pragma unroll
  for (unsigned index = 0; index < to.num_storage_elements; ++index)
    to.x[index] = index >= Layout::count
                      ? to.x[index % Layout::count]
                      : __waste::loadOperand<Layout, along_lines>(
                            static_cast<const typename Element::Stored *>(matrix),
                            pitch / Element::per_stored, index);
  __syncwarp();
}

template <__WASTE_SHAPE, class TElement>
__WASTE_DEVICE void load_matrix_sync(__WASTE_FRAGMENT(accumulator, TElement) & to,
                                     const __waste::NotDeduced<TElement> *matrix, unsigned pitch,
                                     layout_t order) {
  using Layout = __waste::FragmentLayout<accumulator, rows, columns, depth, TElement>;
  __syncwarp();
#pragma unroll
  for (unsigned index = 0; index < Layout::count; ++index)
    to.x[index] = matrix[__waste::accumulatorOffset<Layout>(index, pitch, order)];
  __syncwarp();
}

template <__WASTE_SHAPE, class TElement>
__WASTE_DEVICE void store_matrix_sync(__waste::NotDeduced<TElement> *matrix,
                                      const __WASTE_FRAGMENT(accumulator, TElement) & from,
                                      unsigned pitch, layout_t order) {
  using Layout = __waste::FragmentLayout<accumulator, rows, columns, depth, TElement>;
  __syncwarp();
#pragma unroll
  for (unsigned index = 0; index < Layout::count; ++index)
    matrix[__waste::accumulatorOffset<Layout>(index, pitch, order)] = from.x[index];
  __syncwarp();
}

/// d = a * b + c. Saturation applies to integers.
template <__WASTE_SHAPE, class TResult, class TElement, class TOrderA, class TOrderB, class TAddend>
__WASTE_DEVICE void mma_sync(__WASTE_FRAGMENT(accumulator, TResult) & d,
                             const __WASTE_FRAGMENT(matrix_a, TElement, TOrderA) & a,
                             const __WASTE_FRAGMENT(matrix_b, TElement, TOrderB) & b,
                             const __WASTE_FRAGMENT(accumulator, TAddend) & c,
                             bool saturate = false) {
  using Element = __waste::MatrixElement<TElement>;
  using Computed = typename Element::Computed;
  using LayoutA = __waste::MatrixLayout<rows, depth, Element::per_word>;
  using LayoutB = __waste::MatrixLayout<columns, depth, Element::per_word, true>;
  constexpr unsigned count = rows * columns / 32;
  constexpr bool is_integer = __is_same(TResult, int);

  Computed of_a[LayoutA::count], of_b[LayoutB::count], sums[count] = {};
  __waste::unpack<Element>(of_a, a.x);
  __waste::unpack<Element>(of_b, b.x);
  if constexpr (!is_integer)
    __waste::unpack<__waste::MatrixElement<TAddend>>(sums, c.x);
  __waste::multiplyMatrices<LayoutA, LayoutB>(
      of_a, of_b, sums,
      [](Computed x, Computed y, Computed sum) { return __waste::fused(x, y, sum); });
#pragma unroll
  for (unsigned index = 0; index < count; ++index) {
    if constexpr (is_integer)
      d.x[index] = __waste::addIntegers(static_cast<int>(sums[index]), c.x[index], saturate);
    else if constexpr (__is_same(TResult, __half))
      d.x[index] = __float2half(sums[index]);
    else
      d.x[index] = sums[index];
  }
}

/// The product of bit matrices, which counts the bits that differ or that both have.
__WASTE_DEVICE void
bmma_sync(fragment<accumulator, 8, 8, 128, int> &d,
          const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major> &a,
          const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major> &b,
          const fragment<accumulator, 8, 8, 128, int> &c,
          experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  using Layout = __waste::MatrixLayout<8, 4, 1>;
  unsigned sums[] = {unsigned(c.x[0]), unsigned(c.x[1])};
  __waste::multiplyMatrices<Layout, Layout>(
      a.x, b.x, sums, [=](unsigned x, unsigned y, unsigned sum) {
        return sum + __popc(operation == experimental::bmmaBitOpXOR ? x ^ y : x & y);
      });
  d.x[0] = sums[0];
  d.x[1] = sums[1];
}

#undef __WASTE_SHAPE
#undef __WASTE_FRAGMENT

} // namespace wmma
} // namespace nvcuda
#endif

#endif
