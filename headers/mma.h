// Warp matrix functions. Each is the `wmma` instruction that it stands for.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#ifdef __CUDACC__
#include "cuda_bf16.h"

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

/// How a type of element is stored, and its name in PTX.
template <class TElement> struct MatrixElement;

#define __WASTE_ELEMENT(element, stored, width, ptx_name)                                          \
  template <> struct MatrixElement<element> {                                                      \
    using Stored = stored;                                                                         \
    static constexpr unsigned bits = width, per_stored = 8 * sizeof(Stored) / bits;                \
    using Source = std::conditional<per_stored == 1, Stored, void>::type;                          \
    static constexpr const char *name = ptx_name;                                                  \
  };
__WASTE_ELEMENT(__half, __half, 16, "f16")
__WASTE_ELEMENT(__nv_bfloat16, __nv_bfloat16, 16, "bf16")
__WASTE_ELEMENT(nvcuda::wmma::precision::tf32, float, 32, "tf32")
__WASTE_ELEMENT(float, float, 32, "f32")
__WASTE_ELEMENT(double, double, 64, "f64")
__WASTE_ELEMENT(int, int, 32, "s32")
__WASTE_ELEMENT(char, char, 8, "s8")
__WASTE_ELEMENT(signed char, signed char, 8, "s8")
__WASTE_ELEMENT(unsigned char, unsigned char, 8, "u8")
__WASTE_ELEMENT(nvcuda::wmma::experimental::precision::s4, int, 4, "s4")
__WASTE_ELEMENT(nvcuda::wmma::experimental::precision::u4, unsigned, 4, "u4")
__WASTE_ELEMENT(nvcuda::wmma::experimental::precision::b1, unsigned, 1, "b1")
#undef __WASTE_ELEMENT

/// A fragment's registers, with as many more as make eight. Each is as wide as any needs to be.
template <class TFragment> struct FragmentRegisters {
  typedef typename std::conditional<sizeof(typename TFragment::storage_element_type) == 8,
                                    unsigned long long, unsigned>::type Word;

  static __WASTE_DEVICE FragmentRegisters of(const TFragment &from) {
    Word w[8] = {};
    __builtin_memcpy(w, from.x, sizeof from.x);
    return {{w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]}};
  }
  __WASTE_DEVICE void copyTo(TFragment &to) const {
    const Word w[] = {Word(at[0]), Word(at[1]), Word(at[2]), Word(at[3]),
                      Word(at[4]), Word(at[5]), Word(at[6]), Word(at[7])};
    __builtin_memcpy(to.x, w, sizeof to.x);
  }

  unsigned long long at[8];
};

#define __WASTE_EIGHT(constraint, registers)                                                       \
  constraint(registers.at[0]), constraint(registers.at[1]), constraint(registers.at[2]),           \
      constraint(registers.at[3]), constraint(registers.at[4]), constraint(registers.at[5]),       \
      constraint(registers.at[6]), constraint(registers.at[7])
#define __WASTE_SHAPE int rows, int columns, int depth
#define __WASTE_SHAPE_OPERANDS "n"(rows), "n"(columns), "n"(depth)

template <class TUse, __WASTE_SHAPE, bool is_row_major, class TFragment>
__WASTE_DEVICE void loadFragment(TFragment &to, const void *matrix, unsigned pitch) {
  FragmentRegisters<TFragment> loaded;
  asm volatile("wmma.load.%10.%11.m%12n%13k%14.%15 {%0, %1, %2, %3, %4, %5, %6, %7}, [%8], %9;"
               : __WASTE_EIGHT("=l", loaded)
               : "l"(matrix), "r"(pitch),
                 "C"(__is_same(TUse, nvcuda::wmma::matrix_a)   ? "a"
                     : __is_same(TUse, nvcuda::wmma::matrix_b) ? "b"
                                                               : "c"),
                 "C"(is_row_major ? "row" : "col"), __WASTE_SHAPE_OPERANDS,
                 "C"(MatrixElement<typename TFragment::element_type>::name));
  loaded.copyTo(to);
}

template <__WASTE_SHAPE, bool is_row_major, class TFragment>
__WASTE_DEVICE void storeFragment(void *matrix, const TFragment &from, unsigned pitch) {
  const auto stored = FragmentRegisters<TFragment>::of(from);
  asm volatile("wmma.store.d.%10.m%11n%12k%13.%14 [%8], {%0, %1, %2, %3, %4, %5, %6, %7}, %9;"
               :
               : __WASTE_EIGHT("l", stored), "l"(matrix), "r"(pitch),
                 "C"(is_row_major ? "row" : "col"), __WASTE_SHAPE_OPERANDS,
                 "C"(MatrixElement<typename TFragment::element_type>::name));
}

enum class MatrixSum { Plain, Saturating, Common, Differing };

template <__WASTE_SHAPE, MatrixSum how, class TD, class TA, class TB, class TC>
__WASTE_DEVICE void multiplyFragments(TD &d, const TA &a, const TB &b, const TC &c) {
  const auto of_a = FragmentRegisters<TA>::of(a);
  const auto of_b = FragmentRegisters<TB>::of(b);
  const auto of_c = FragmentRegisters<TC>::of(c);
  FragmentRegisters<TD> of_d;
  asm volatile("wmma.mma.m%32n%33k%34.%35.%36.%36.%37%38 {%0, %1, %2, %3, %4, %5, %6, %7},"
               "{%8, %9, %10, %11, %12, %13, %14, %15}, {%16, %17, %18, %19, %20, %21, %22, %23},"
               "{%24, %25, %26, %27, %28, %29, %30, %31};"
               : __WASTE_EIGHT("=l", of_d)
               : __WASTE_EIGHT("l", of_a), __WASTE_EIGHT("l", of_b), __WASTE_EIGHT("l", of_c),
                 __WASTE_SHAPE_OPERANDS, "C"(MatrixElement<typename TD::element_type>::name),
                 "C"(MatrixElement<typename TA::element_type>::name),
                 "C"(MatrixElement<typename TC::element_type>::name),
                 "C"(how == MatrixSum::Saturating  ? ".satfinite"
                     : how == MatrixSum::Common    ? ".and.popc"
                     : how == MatrixSum::Differing ? ".xor.popc"
                                                   : ""));
  of_d.copyTo(d);
}

#undef __WASTE_EIGHT
#undef __WASTE_SHAPE_OPERANDS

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
    num_elements = __is_same(TUse, accumulator)  ? rows * columns / 32
                   : __is_same(TElement, __half) ? 16
                   : __is_same(TUse, matrix_a)   ? rows * depth / 32
                                                 : columns * depth / 32,
    num_storage_elements = num_elements / __waste::MatrixElement<TElement>::per_stored
  };

  alignas(8) storage_element_type x[num_storage_elements];
};

#define __WASTE_FRAGMENT(use, ...) fragment<use, rows, columns, depth, __VA_ARGS__>

template <class TUse, __WASTE_SHAPE, class TElement, class TOrder>
__WASTE_DEVICE void fill_fragment(__WASTE_FRAGMENT(TUse, TElement, TOrder) & to,
                                  const typename __waste::MatrixElement<TElement>::Stored &value) {
  using Element = __waste::MatrixElement<TElement>;
#pragma unroll
  for (auto &element : to.x) {
    if constexpr (Element::per_stored > 1)
      element = (value & ((1u << Element::bits) - 1)) * (~0u / ((1u << Element::bits) - 1));
    else
      element = value;
  }
}

template <class TUse, __WASTE_SHAPE, class TElement, class TOrder>
__WASTE_DEVICE void
load_matrix_sync(__WASTE_FRAGMENT(TUse, TElement, TOrder) & to,
                 const typename __waste::MatrixElement<TElement>::Source *matrix, unsigned pitch) {
  static_assert(!__is_same(TUse, accumulator), "loading an accumulator needs a layout_t");
  __waste::loadFragment<TUse, rows, columns, depth, __is_same(TOrder, row_major)>(to, matrix,
                                                                                  pitch);
}

template <__WASTE_SHAPE, class TElement>
__WASTE_DEVICE void load_matrix_sync(__WASTE_FRAGMENT(accumulator, TElement) & to,
                                     const __waste::NotDeduced<TElement> *matrix, unsigned pitch,
                                     layout_t order) {
  if (order == mem_row_major)
    __waste::loadFragment<accumulator, rows, columns, depth, true>(to, matrix, pitch);
  else
    __waste::loadFragment<accumulator, rows, columns, depth, false>(to, matrix, pitch);
}

template <__WASTE_SHAPE, class TElement>
__WASTE_DEVICE void store_matrix_sync(__waste::NotDeduced<TElement> *matrix,
                                      const __WASTE_FRAGMENT(accumulator, TElement) & from,
                                      unsigned pitch, layout_t order) {
  if (order == mem_row_major)
    __waste::storeFragment<rows, columns, depth, true>(matrix, from, pitch);
  else
    __waste::storeFragment<rows, columns, depth, false>(matrix, from, pitch);
}

/// d = a * b + c. Saturation applies to integers.
template <__WASTE_SHAPE, class TResult, class TElement, class TOrderA, class TOrderB, class TAddend>
__WASTE_DEVICE void mma_sync(__WASTE_FRAGMENT(accumulator, TResult) & d,
                             const __WASTE_FRAGMENT(matrix_a, TElement, TOrderA) & a,
                             const __WASTE_FRAGMENT(matrix_b, TElement, TOrderB) & b,
                             const __WASTE_FRAGMENT(accumulator, TAddend) & c,
                             bool saturate = false) {
  if constexpr (__is_same(TResult, int))
    if (saturate)
      return __waste::multiplyFragments<rows, columns, depth, __waste::MatrixSum::Saturating>(d, a,
                                                                                              b, c);
  __waste::multiplyFragments<rows, columns, depth, __waste::MatrixSum::Plain>(d, a, b, c);
}

/// The product of bit matrices, which counts the bits that differ or that both have.
template <__WASTE_SHAPE>
__WASTE_DEVICE void
bmma_sync(__WASTE_FRAGMENT(accumulator, int) & d,
          const __WASTE_FRAGMENT(matrix_a, experimental::precision::b1, row_major) & a,
          const __WASTE_FRAGMENT(matrix_b, experimental::precision::b1, col_major) & b,
          const __WASTE_FRAGMENT(accumulator, int) & c,
          experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (operation == experimental::bmmaBitOpXOR)
    __waste::multiplyFragments<rows, columns, depth, __waste::MatrixSum::Differing>(d, a, b, c);
  else
    __waste::multiplyFragments<rows, columns, depth, __waste::MatrixSum::Common>(d, a, b, c);
}

#undef __WASTE_SHAPE
#undef __WASTE_FRAGMENT

} // namespace wmma
} // namespace nvcuda
#endif

#endif
