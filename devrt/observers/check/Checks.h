// The checks that watch a kernel run.
#pragma once

#include "devrt/engine/exec/Observer.h"

namespace waste::check {

class Ordering;

/// Those that --check asks for, for one launch.
exec::Watch watch(exec::Grid &Launch);

/// Makes one check's observer for each worker, and owns what they share.
using Check = std::function<std::unique_ptr<exec::Observer>()>;

// Each of these has a file of its own.
std::unique_ptr<exec::Observer> watchDivergence();
std::unique_ptr<exec::Observer> watchHazards(exec::Grid &Launch, Ordering &Order);
/// It must come before Order, which forgets what a block knew as that ends.
std::unique_ptr<exec::Observer> watchPeerExits(exec::Grid &Launch, Ordering &Order);
Check watchForDeadlock(exec::Grid &Launch);
Check watchOtherStreams();
Check watchPromises();

} // namespace waste::check
