// A GPU's arithmetic does not depend on what the host has set, and sets nothing of the host's.
#pragma once

#include <cstdint>

namespace waste::cpu {

/// While it lasts, this thread rounds to nearest, keeps denormals and never traps. Then the thread
/// has its own settings and exception flags again.
class GpuFloatState {
public:
  GpuFloatState();
  GpuFloatState(const GpuFloatState &) = delete;
  GpuFloatState &operator=(const GpuFloatState &) = delete;
  ~GpuFloatState();

private:
  uint64_t Controls, Flags; ///< The thread's own, in the processor's form.
};

/// Whether LLVM's OpenMP runtime gives a team the settings of the thread that starts it.
bool teamsInheritFloatState();

} // namespace waste::cpu
