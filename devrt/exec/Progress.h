// Shows on a terminal how far a long launch has come.
#pragma once

namespace waste::exec {

struct Grid;

bool showsProgress();

/// Exists while a launch runs.
class Progress {
public:
  explicit Progress(const Grid &Launch);
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress();

private:
  const Grid &Launch;
};

/// Makes room for a message. The line comes back by itself.
void eraseProgress();

} // namespace waste::exec
