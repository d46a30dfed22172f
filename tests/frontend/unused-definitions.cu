// The parser is spared what system headers define and nothing names. All that acts unnamed stays.
// RUN: rm -rf %t && mkdir %t && cd %t && %wastecc -std=c++20 --keep %s -o program
// RUN: %t/program | FileCheck %s
// RUN: not grep -E 'never_named|unnamed|UnnamedClass' %t/unused-definitions.host.ii
// RUN: not %wastecc -std=c++20 -DTYPO -c %s 2>&1 | FileCheck %s --check-prefix=TYPO
#include "Inputs/library.h"

int main() {
  // CHECK: constructor
  // CHECK-NEXT: braces
  // CHECK-NEXT: arguments
  library::Pair pair{3, 5};
  int sum = 0;
  for (int item : pair)
    sum += item;
  auto [first, second] = pair;
  // CHECK-NEXT: 8 5 3 -2 2 7
  printf("%d %d %d %d %d %d\n", sum, first, second, -pair, library::in_parentheses(),
         library::after_constrained());
#ifdef TYPO
  // TYPO: error: {{.*}} did you mean 'unnamed_caller'
  library::unnamed_caler();
#endif
}
