// Deleting through an abstract class whose destructor is not virtual runs that destructor, as with GCC.

// RUN: %wastecc -w %s -o %t && %t | FileCheck %s
// CHECK: destroyed

#include <cstdio>

struct Noisy {
  ~Noisy() { puts("destroyed"); }
};
struct Timer {
  virtual void start() = 0;
  Noisy member;
};
struct Clock : Timer {
  void start() override {}
};

int main() {
  Timer *timer = new Clock;
  delete timer;
}
