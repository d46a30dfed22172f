// As with GCC, -Wconversion says nothing of signs.
// RUN: %wastecc -Xcompiler -Wconversion,-Werror -c %s -o %t.o
// RUN: not %wastecc -Xcompiler -Wconversion,-Wsign-conversion,-Werror -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: error: implicit conversion changes signedness
unsigned withoutSign(int x) { return x; }
