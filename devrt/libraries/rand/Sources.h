// The generators behind the host API, which give their numbers in a GPU's order.
#pragma once

#include "headers/curand.h"

#include <memory>
#include <span>
#include <variant>

namespace waste::libraries::rand {

struct Settings {
  curandRngType_t Type;
  curandOrdering_t Ordering;
  unsigned long long Seed = 0, Offset = 0;
  unsigned Dimensions = 1;

  bool isQuasi() const { return Type >= CURAND_RNG_QUASI_DEFAULT; }
  bool has64Bits() const { return Type >= CURAND_RNG_QUASI_SOBOL64; }
};

// What can be asked for.
template <class Word> struct Bits {
  using Number = Word;
};
template <class Real> struct Uniform {
  using Number = Real;
};
template <class Real> struct Normal {
  using Number = Real;
  Real Mean, Deviation;
  bool IsLogarithmic;
};
struct Poisson {
  using Number = unsigned;
  double Mean;
};
using Distribution = std::variant<Bits<unsigned>, Bits<unsigned long long>, Uniform<float>,
                                  Uniform<double>, Normal<float>, Normal<double>, Poisson>;

class Source {
public:
  virtual ~Source() = default;
  /// Output has room for Count of the distribution's numbers.
  virtual void fill(const Distribution &Wanted, void *Output, size_t Count) = 0;
};

std::unique_ptr<Source> makeSource(const Settings &Chosen);

} // namespace waste::libraries::rand
