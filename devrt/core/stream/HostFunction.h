// The user's host code as a step of a stream.
#pragma once

#include "devrt/core/stream/Operation.h"

#include <functional>

namespace waste::stream {

class HostFunction final : public Operation {
public:
  /// Body is called even after the device has failed, and is given that error.
  explicit HostFunction(std::function<void(cudaError_t)> Body)
      : Operation(Nature::HostFunction), Body(std::move(Body)) {}
  /// This one is not called after a failure.
  explicit HostFunction(cudaHostNodeParams Call);

  Result run() override;
  void skip(cudaError_t Fault) override { call(Fault); }
  std::string name() const override { return "a host function"; }

  const cudaHostNodeParams Call{};

private:
  void call(cudaError_t Status) noexcept;

  std::function<void(cudaError_t)> Body;
};

/// A host function may not use the device: it would wait for itself.
bool isInHostFunction();

} // namespace waste::stream
