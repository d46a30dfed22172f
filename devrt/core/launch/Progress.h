// Shows on a terminal how far a long launch has come, or that a compile is taking long.
#pragma once

#include "devrt/engine/exec/Grid.h"

namespace waste::launch {

bool showsProgress();

/// Exists while a launch runs, or while the program waits for a compile.
class Progress {
public:
  explicit Progress(const exec::Grid &Launch) : Launch(&Launch) { enlist(); }
  /// The name is empty for a whole module, and must outlive this.
  explicit Progress(std::string_view CompiledKernel) : CompiledKernel(CompiledKernel) { enlist(); }
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress();

private:
  void enlist();
  std::string describe() const;
  [[noreturn]] static void watch();

  const exec::Grid *Launch = nullptr;
  std::string_view CompiledKernel;
  unsigned Ticks = 0;
};

} // namespace waste::launch
