// One operation of a stream, as the checks see it.
#pragma once

#include "devrt/report/Finding.h"

#include <memory>

namespace waste::check {

/// The streams make one for each operation while --check has race, init or sync.
class Step {
public:
  virtual ~Step() = default;

  /// Whether the program made sure that this ends before Later begins.
  virtual bool precedes(const Step &Later) const = 0;

  /// The one that the calling thread is running, or null.
  static std::shared_ptr<const Step> &running() {
    thread_local std::shared_ptr<const Step> Running;
    return Running;
  }

  std::string Name;       ///< Such as "kernel 'blur'" or "a copy".
  std::string StreamName; ///< Such as "the default stream" or "stream 2".
  report::Location Place; ///< Where the host asked for it.
};

} // namespace waste::check
