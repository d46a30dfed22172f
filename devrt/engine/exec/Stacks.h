// A block runner's fiber stacks: one mapping, with a guard below each stack.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace waste::exec {

class Stacks {
public:
  Stacks() = default;
  Stacks(const Stacks &) = delete;
  Stacks &operator=(const Stacks &) = delete;
  ~Stacks() { release(); }

  /// No stack may be in use. False if the system refuses the memory.
  bool reserve(size_t WantedCount, size_t WantedSize);

  /// Aligned to 64 bytes.
  char *top(size_t Index) const;
  size_t size() const { return Size; }

  std::span<char> mapping() const { return {Begin, Count * stride()}; }
  size_t roomBelow(const void *Address) const;
  bool isGuard(const void *Address) const;

private:
  size_t stride() const;
  void release();

  char *Begin = nullptr;
  size_t Count = 0, Guards = 0, Size = 0;
  std::vector<unsigned> ValgrindIds;
};

/// Tells AddressSanitizer, if the program has it, which stack the thread is about to use. Returns
/// the one that it knew before.
std::span<const char> announceStack(std::span<const char> Next);

/// For compiling, which a thread of the program's may have too little stack for. Body runs on the
/// calling thread, which may hold the dynamic loader's lock. What it throws is passed on.
void runOnLargeStack(const std::function<void()> &Body);

} // namespace waste::exec
