// One call of a linear algebra routine: the checks of its arguments, and then its work.
//
//   return C.run(fortran::Scal, {N, C.scalar("alpha", Alpha), C.vector("x", X, N, Inc, Update),
//   Inc});
//
// The first bad argument is reported at the user's line. The call then resolves no more operands,
// and runs nothing.
#pragma once

#include "devrt/libraries/LibraryCall.h"
#include "devrt/libraries/algebra/Fortran.h"
#include "headers/cublas_api.h"

#include <optional>

namespace waste::algebra {

using enum libraries::Use;
using libraries::Use;

/// Only cuSPARSE has the last.
enum class Outcome : uint8_t { Done, BadArgument, Unsupported, Failed, UnsupportedMatrixType };

/// The matrices of a batch: at the addresses in an array, or a fixed distance apart.
struct Batch {
  void *const *Addresses = nullptr;
  const void *First = nullptr;
  int64_t Stride = 0; ///< In bytes.

  void *operator[](int64_t Index) const {
    return Index < 0   ? nullptr
           : Addresses ? Addresses[Index]
                       : const_cast<char *>(static_cast<const char *>(First)) + Index * Stride;
  }
};

inline Batch strided(const void *First, int64_t Stride, Type Element) {
  return {nullptr, First, Stride * static_cast<int64_t>(sizeOf(Element))};
}

/// OpenBLAS and Eigen take as many threads as the calling one's OpenMP setting says.
std::function<void()> onOurThreads(std::function<void()> Work);

class Call {
public:
  Call(const char *Name, cudaStream_t Stream, Type Element, bool ScalarsAreOnDevice = false)
      : Name(Name), Element(Element), ScalarsAreOnDevice(ScalarsAreOnDevice), Base(Name, Stream) {}

  const char *Name;
  Type Element; ///< Of the operands that name no other.
  bool ScalarsAreOnDevice;
  bool HasNamedBadArgument = false; ///< In `info`, for routines in the manner of LAPACK.

  // Arguments.
  void require(bool Holds, const char *Otherwise);
  void refuse(const std::string &Why);
  void warn(const std::string &Why) const { Base.warnOfArgument(Why); }
  Outcome unsupported(const std::string &What, Outcome As = Outcome::Unsupported);
  Outcome outcome() const { return State; }
  bool isRefused() const { return State != Outcome::Done; }
  /// For a routine that is told its types, and has arithmetic only if they are one native type.
  Call &ofOneType(Type Given, std::initializer_list<Type> Others);
  /// There is nothing to compute, so the operands may be anywhere.
  void skipIf(bool IsEmpty) { IsSkipped |= IsEmpty; }

  char letter(cublasOperation_t Operation);
  char letter(cublasFillMode_t Triangle);
  char letter(cublasSideMode_t Side);
  char letter(cublasDiagType_t Diagonal);
  /// An increment of a routine that takes any but 0.
  int step(int Increment);

  // Operands. Each gives real memory, which the work may use.
  /// The operands may also be in the host's own memory, so the call waits for the work.
  void acceptHostMemory() { AcceptsHostMemory = HostWaits = true; }
  void *array(const char *Operand, const void *Address, int64_t Count, Use How,
              std::optional<Type> Of = {});
  void *vector(const char *Operand, const void *Address, int Count, int Increment, Use How);
  Matrix matrix(const char *Operand, const void *Address, int Rows, int Columns, int Ld, Use How,
                std::optional<Type> Of = {});
  /// A triangle with no gaps between its columns.
  void *packed(const char *Operand, const void *Address, int Order, Use How);
  int *integers(const char *Operand, const int *Address, int64_t Count, Use How) {
    return static_cast<int *>(array(Operand, Address, Count, How, CUDA_R_32I));
  }
  Batch addresses(const char *Operand, const void *Array, int Count);

  /// One on the host is read now, and one on the device when the work runs.
  Argument scalar(const char *Operand, const void *Address, std::optional<Type> Of = {});
  Argument realScalar(const char *Operand, const void *Address) {
    return scalar(Operand, Address, realOf(Element));
  }
  /// A scalar for the items of a batch, which pass its address to `scalar`.
  Argument keep(const char *Operand, const void *Address, std::optional<Type> Of = {});
  /// Whether a scalar is known to be 0 already, so that the operand which it scales may be
  /// anywhere.
  bool isZeroOnHost(const Argument &Scalar, Type Of) const {
    return !ScalarsAreOnDevice && widenedScalar(Scalar, Of, workOf(Of)).isZero(workOf(Of));
  }
  /// Scalars that the work uses in place. If they are on the host, the call waits for the work.
  void *result(const char *Operand, const void *Address, Type Of, int Count = 1, Use How = Write);

  // Work.
  void makeHostWait() { HostWaits = true; }
  Outcome run(std::function<void()> Work);
  Outcome run(const Routine &Which, Arguments Given);
  /// Work gets a call through which to refuse what it finds in the operands.
  Outcome runChecked(std::function<void(Call &)> Work);
  /// Item makes a call of its own for each index, when the stream gets there. Before that it is
  /// tried once with the index -1 and no operands, for its other arguments.
  Outcome runBatch(int Count, std::function<Outcome(Call &, int Index)> Item);

private:
  bool isLive() const { return State == Outcome::Done && !IsSkipped; }
  void *reach(const char *Operand, const void *Address, libraries::Rows Shape, Use How);
  char pick(unsigned Value, std::string_view Letters, const char *Otherwise);

  libraries::LibraryCall Base;
  Outcome State = Outcome::Done;
  bool IsSkipped = false, HostWaits = false, AcceptsHostMemory = false;
};

/// Implements every function that says how large a buffer must be. We use none, but ask for a
/// little so that the program's allocation is like the one it makes for a GPU.
// NOLINTNEXTLINE(readability-identifier-naming): it stands where functions do.
constexpr auto workspace = [](Call &C, auto... Given) {
  // The size goes to the pointers to size_t, or if there are none, to the pointer to int.
  constexpr bool InBytes = (std::is_same_v<decltype(Given), size_t *> || ...);
  auto Answer = [&]<class Parameter>([[maybe_unused]] Parameter Size) {
    if constexpr (std::is_same_v<Parameter, std::conditional_t<InBytes, size_t, int> *>) {
      C.require(Size != nullptr, "nowhere to put the size");
      if (Size)
        *Size = 256;
    }
  };
  (Answer(Given), ...);
  return C.outcome();
};

} // namespace waste::algebra
