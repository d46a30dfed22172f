// Host code may define a function that only Clang has built in, and use GCC's names for others.
// RUN: %wastecc %s --run -o %t | FileCheck %s
// CHECK: 42 1 ffffffffffffffff
#include <cstdio>

static inline unsigned long __rdtsc() { return 42; }

int main() {
  unsigned long long difference;
  int borrow = __builtin_ia32_sbb_u64(1, 5, 5, &difference);
  printf("%lu %d %llx\n", __rdtsc(), borrow, difference);
}
