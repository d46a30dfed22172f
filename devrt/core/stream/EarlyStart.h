// A dependent launch, for the checks. A GPU may start it once the kernels just before it have
// signalled, though here it always starts after they have ended.
#pragma once

#include "devrt/core/stream/Order.h"

namespace waste::stream {

class EarlyStart final : public Operation {
public:
  /// Gives Launch itself unless the order of operations is checked.
  static OperationRef of(OperationRef Launch) {
    if (!isOrderChecked())
      return Launch;
    check::Step::MayBeUnordered = true;
    return std::make_shared<EarlyStart>(std::move(Launch));
  }

  explicit EarlyStart(OperationRef Launch) : Operation(*Launch), Launch(std::move(Launch)) {}

  Result run() override {
    noteEarlyStart();
    return Launch->run();
  }
  std::string name() const override { return Launch->name(); }
  report::Location place() const override { return Launch->place(); }
  std::span<const char> arguments() const override { return Launch->arguments(); }

private:
  const OperationRef Launch;
};

} // namespace waste::stream
