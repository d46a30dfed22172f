// The constants that skip to the next subsequence are what repeated squaring of one step gives.
// RUN: c++ -std=c++17 -Wall -Wextra -Werror -I%toolkit/include %s -o %t && %t

#include <cstring>
#include <curand_kernel.h>

template <class Jump> bool isPower(Jump Step, int Exponent, Jump Expected) {
  while (Exponent-- > 0)
    Step = Step.squared();
  return std::memcmp(&Step, &Expected, sizeof Step) == 0;
}

int main() {
  using namespace __waste;
  const MrgJump Step = MrgJump::step(), Near = MrgJump::subsequence(), Far = MrgJump::sequence();
  return !(isPower(XorshiftJump::step(), 67, XorshiftJump::subsequence()) &&
           isPower(Step.first, 76, Near.first) && isPower(Step.second, 76, Near.second) &&
           isPower(Step.first, 127, Far.first) && isPower(Step.second, 127, Far.second));
}
