// The small floating-point formats, as the PTX manual defines them.
#pragma once

#include <cmath>
#include <vector>

struct Format {
  int exponentBits, fractionBits;

  int bits() const { return 1 + exponentBits + fractionBits; }
  double decode(unsigned code) const {
    const int exponent = code >> fractionBits & ((1 << exponentBits) - 1);
    const int digits = (code & ((1 << fractionBits) - 1)) + (exponent ? 1 << fractionBits : 0);
    const int bias = (1 << (exponentBits - 1)) - 1;
    return std::ldexp(code >> (bits() - 1) & 1 ? -digits : digits,
                      (exponent ? exponent : 1) - bias - fractionBits);
  }
  /// Some number whose products and their sums are exact in any order.
  template <class Random> unsigned draw(Random &random) const {
    static std::vector<unsigned> byFormat[9][11];
    std::vector<unsigned> &codes = byFormat[exponentBits][fractionBits];
    if (codes.empty())
      for (unsigned code = 0; code < 1U << bits(); ++code)
        if (std::fabs(decode(code)) <= 4 && std::fmod(decode(code), 0.5) == 0)
          codes.push_back(code);
    return codes[random() % codes.size()];
  }
};

constexpr Format Half{5, 10}, Bfloat{8, 7}, E4m3{4, 3}, E5m2{5, 2}, E2m3{2, 3}, E3m2{3, 2},
    E2m1{2, 1};
