// Calls of BLAS and LAPACK. Fortran passes everything by address, so one call serves all four
// types.
#pragma once

#include "devrt/libraries/LibraryCall.h"
#include "devrt/libraries/algebra/Numbers.h"

#include <array>
#include <cstring>
#include <vector>

namespace waste::algebra {

/// An address, or a value that is kept until the call is made.
class Argument {
public:
  Argument(const void *Pointer) : Pointer(Pointer) {}
  Argument(int Value) : Argument(&Value, sizeof Value) {}
  Argument(char Letter) : Argument(&Letter, sizeof Letter) {}
  Argument(int64_t) = delete;
  Argument(const void *Value, size_t Size) : IsKept(true) { std::memcpy(Kept.data(), Value, Size); }

  /// A real number in a native type.
  static Argument number(double Value, Type Element) {
    return withType(Element, [&]<class Number>(Number) {
      const Number Converted(Value);
      return Argument(&Converted, sizeof Converted);
    });
  }

  const void *address() const { return IsKept ? Kept.data() : Pointer; }
  template <class Number> Number as() const { return *static_cast<const Number *>(address()); }
  bool isZero(Type Element) const {
    // The host may have denormals compare as zero.
    bool Result = false;
    libraries::computeAsOnGpu([&] {
      Result = withType(Element, [&]<class Number>(Number Zero) { return as<Number>() == Zero; });
    });
    return Result;
  }

private:
  const void *Pointer = nullptr;
  bool IsKept = false;
  std::array<double, 2> Kept{};
};

inline Argument widenedScalar(const Argument &Scalar, Type Of, Type Work) {
  std::complex<double> Room;
  convert({&Room, Work}, {const_cast<void *>(Scalar.address()), Of}, 1);
  return {&Room, sizeof Room};
}

using Arguments = std::vector<Argument>;

/// A routine's forms for float, double and the two complex types.
struct Routine {
  std::array<void (*)(), 4> Forms;

  void operator()(Type Element, const Arguments &Given) const;
};

/// Runs a routine of LAPACK whose arguments go on with a workspace and its size, which this asks it
/// for, and then with After.
void callWithWorkspace(const Routine &Which, Type Element, const Arguments &Before,
                       const Arguments &After);

} // namespace waste::algebra

/// Declares fortran::Name, from the names of its four forms.
#define WASTE_FORTRAN_FORMS(Name, S, D, C, Z)                                                      \
  namespace fortran {                                                                              \
  extern "C" void S##_(), D##_(), C##_(), Z##_();                                                  \
  constexpr ::waste::algebra::Routine Name{{S##_, D##_, C##_, Z##_}};                              \
  }
/// For a routine whose complex forms have another name than its real ones.
#define WASTE_FORTRAN_PAIR(Name, Real, Complex)                                                    \
  WASTE_FORTRAN_FORMS(Name, s##Real, d##Real, c##Complex, z##Complex)
#define WASTE_FORTRAN(Name, Stem) WASTE_FORTRAN_PAIR(Name, Stem, Stem)
