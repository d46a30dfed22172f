// Shows on a terminal how far a long launch has come.
#pragma once

#include "devrt/engine/exec/Grid.h"

namespace waste::launch {

bool showsProgress();

/// Exists while a launch runs.
class Progress {
public:
  explicit Progress(const exec::Grid &Launch);
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress();

private:
  const exec::Grid &Launch;
};

} // namespace waste::launch
