// A launch as an operation of a stream.
#pragma once

#include "devrt/core/module/Function.h"

#include <array>
#include <span>

namespace waste::module {

class Family;

class KernelLaunch final : public stream::Operation {
public:
  /// Function::prepare checks the shape, and then makes one.
  KernelLaunch(const Function &Kernel, const LaunchShape &Shape, void *const *Arguments);
  KernelLaunch(const KernelLaunch &) = delete;
  KernelLaunch &operator=(const KernelLaunch &) = delete;

  Result run() override;
  std::string name() const override {
    return "kernel '" + std::string(Kernel.kernel().DisplayName) + "'";
  }
  report::Location place() const override { return Shape.Caller.locate(); }
  /// The kernel's own part of run, without the kernels that it launches.
  Result runBlocks(Family &Children);
  /// Laid out by abi::Kernel::Parameters.
  std::span<const char> arguments() const override { return Params; }

  /// Whether Tuning lets it start before the kernel ahead of it has ended.
  bool isDependent() const;

  const Function &Kernel;
  const LaunchShape Shape;
  std::vector<cudaLaunchAttribute> Tuning; ///< For a capture to keep.

private:
  void copyReferences();

  const device::ContextRef Home; ///< A graph may outlive it.
  const size_t StackLimit;
  std::span<char> Params; ///< Within one of the next two.
  std::array<char, 192> Small;
  std::vector<char> Large;
  std::vector<std::shared_ptr<const uint64_t>> References;
  std::vector<uint64_t> OwnVariables; ///< Empty unless there are References.
};

} // namespace waste::module
