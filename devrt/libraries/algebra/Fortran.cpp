#include "devrt/libraries/algebra/Fortran.h"

#include <algorithm>
#include <tuple>

namespace waste::algebra {

void Routine::operator()(Type Element, const Arguments &Given) const {
  // After its arguments, Fortran expects the length of each string. A routine ignores the surplus.
  std::array<uintptr_t, 20> Words{};
  Words.fill(1);
  std::ranges::transform(Given, Words.begin(), [](const Argument &Each) {
    return reinterpret_cast<uintptr_t>(Each.address());
  });
  auto *const Form = Forms[2 * isComplex(Element) + isDouble(Element)];
  std::apply(
      [&]<class... Word>(Word... Each) { reinterpret_cast<void (*)(Word...)>(Form)(Each...); },
      Words);
}

void callWithWorkspace(const Routine &Which, Type Element, const Arguments &Before,
                       const Arguments &After) {
  std::vector<std::complex<double>> Workspace(1);
  auto CallWith = [&](int Size) {
    Arguments All = Before;
    All.insert(All.end(), {Workspace.data(), Size});
    All.insert(All.end(), After.begin(), After.end());
    Which(Element, All);
  };
  CallWith(-1);
  double Wanted = 0;
  convert({&Wanted, CUDA_R_64F}, {Workspace.data(), realOf(Element)}, 1);
  // A float may have rounded the size down.
  Workspace.resize(static_cast<size_t>(Wanted * 1.001) + 1);
  CallWith(static_cast<int>(Workspace.size()));
}

} // namespace waste::algebra
