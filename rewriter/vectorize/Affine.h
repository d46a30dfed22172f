// Takes an integer or an address apart, into a constant and scaled terms.
//
//   &a[row * n + 3]      12 + a + 4 * row * n
//   k += 16 in a loop    its start, and 16 more for each turn
//
// Only this file knows which instructions add and scale. The rest of the vectorizer asks how a sum
// behaves along one axis:
//
//   from one access to another      distanceBetween, for AccessGroups
//   from block to block             emitGrowth, for Prefetches
//   from turn to turn of a loop     emitGrowth likewise, and counterOf
//   from lane to lane               Shapes adds up the terms' strides
//   over all lanes and turns        Intervals adds up the terms' bounds
//
// A value is *congruent* to its sum: they are equal in as many bits as the value has. So truncation
// changes nothing, but a widened term may have wrapped, and each question says what it makes of
// that.
#pragma once

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"

#include <optional>

namespace waste {

enum class Widening : uint8_t { None, Signed, Unsigned };

/// Scale * Variable * Factor. A term that is widened has no Factor.
struct Term {
  llvm::Value *Variable;
  int64_t Scale = 1;
  Widening Widened = Widening::None;
  llvm::Value *Factor = nullptr; ///< Null for 1, and never a constant.

  bool isPlain() const { return Widened == Widening::None && !Factor; }
  auto operator<=>(const Term &) const = default;
};

struct Affine {
  /// V in terms of its own operands. Nothing if it is not such a sum.
  static std::optional<Affine> of(llvm::Value &V, const llvm::DataLayout &Layout);

  /// The rest of the sum, if V is added to it just as it is.
  std::optional<Affine> without(const llvm::Value &V) const;

  int64_t Constant = 0;
  llvm::SmallVector<Term, 2> Terms{};
};

inline int64_t wrappingSum(int64_t A, uint64_t B) { return static_cast<int64_t>(A + B); }
inline int64_t wrappingProduct(int64_t A, uint64_t B) { return static_cast<int64_t>(A * B); }

/// A phi that is Start + Step * turn. No part of Step changes in the loop.
struct Counter {
  const llvm::Loop &Around;
  llvm::Value *Start;
  Affine Step;
};

/// Loops must be in simplified form.
std::optional<Counter> counterOf(llvm::PHINode &Phi, const llvm::LoopInfo &Loops);

/// A pointer or a 64-bit offset, taken apart as far as it is exact, with its terms in one order.
/// With KeepsIndices, a widened index loses only its constant.
Affine expandAddress(llvm::Value &Address, const llvm::DataLayout &Layout,
                     bool KeepsIndices = false);
/// To - From, for two results of expandAddress, if that is the same for all threads at all times.
std::optional<int64_t> distanceBetween(const Affine &From, const Affine &To);

/// An i64 that estimates how much V grows with each turn of the loop around B's block, or with no
/// loop, with each step of blockIdx.x. It ignores wrapping, and all that is not linear. Null for 0.
llvm::Value *emitGrowth(llvm::IRBuilderBase &B, llvm::Value &V, const llvm::LoopInfo &Loops);

} // namespace waste
