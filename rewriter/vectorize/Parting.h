// Whether the lanes of a warp may have to part ways for longer than a branch.
//
// Vector code runs the lanes that are least far along, while the rest stay parked. That is wrong if
// the running lanes wait for parked ones: in a loop, or at a meeting that those reach elsewhere.
// A kernel in which that can happen tells the runtime of its parked lanes at each wait and meeting,
// and the runtime may then fork the warp (devrt/engine/exec/LaneGroups.h).
#pragma once

#include "rewriter/vectorize/Linearization.h"

namespace waste {

/// What the lanes that are parked at each position of a Linearization would do next.
struct NextEffects {
  explicit NextEffects(const Linearization &Flow);

  /// They may do something that another thread sees, before they need their whole warp.
  llvm::BitVector Act;
  /// They may do more than return.
  llvm::BitVector ActOrMeet;
};

bool mayPartLanes(const llvm::LoopInfo &Loops, const Linearization &Flow, bool KernelWaits);

/// Ends a block after each call in which lanes may exit, and with PartsLanes after each wait and
/// meeting. Returns those blocks.
llvm::SmallVector<llvm::BasicBlock *> cutWhereLanesDrop(llvm::Function &Body, llvm::LoopInfo &Loops,
                                                        bool PartsLanes);

} // namespace waste
