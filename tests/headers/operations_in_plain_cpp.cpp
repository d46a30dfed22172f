// The meanings of the device's operations need nothing of CUDA, nor Clang.
// RUN: c++ -std=c++20 -Wall -Wextra -Werror -ffp-contract=off -I%repository %s -o %t
// RUN: %t | FileCheck %s
#include "headers/waste/ops/integer.h"
#include "headers/waste/ops/rounding.h"
#include "headers/waste/ops/shuffle.h"

#include <cstdio>

using namespace __waste;

int main() {
  // CHECK: 0x1.000002p+0 0x1.5555555555556p-2
  std::printf("%a %a\n", add(1.0F, 1e-10F, Rounding::Upward), divide(1.0, 3.0, Rounding::Upward));
  // CHECK-NEXT: 77005522 -3
  std::printf("%x %d\n", permuteBytes(0x33221100, 0x77665544, 0x7052), averageDown(-7, 2));
  // CHECK-NEXT: 13 14
  std::printf("%u %u\n", downSource(10, 3, 8), downSource(14, 3, 8));
}
