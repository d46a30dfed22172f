// The profile and the timeline as JSON, and the page that shows both.
#pragma once

#include "devrt/base/report/Log.h"
#include "devrt/observers/profile/Counts.h"
#include "devrt/observers/profile/Timeline.h"

#include <span>

namespace waste::profile {

std::string formatCounts(std::span<const KernelCounts> Kernels);

/// In Chrome's trace event format.
std::string formatTrace(const Timeline &Recorded);

/// Page.html, with all that it shows as JSON inside it.
std::string formatPage(std::span<const KernelCounts> Kernels,
                       std::span<const report::LogEntry> Findings, Timeline Recorded);

} // namespace waste::profile
