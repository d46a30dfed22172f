// A block's tensor core of the fifth generation. One thread issues an operation, which is checked
// then, and runs once an mbarrier that a later `tcgen05.commit` names is tested. They run in order.
#pragma once

#include "devrt/engine/exec/TensorWork.h"

#include <vector>

namespace waste::exec {

class TensorCore {
public:
  explicit TensorCore(const BlockRunner &Owner) : Owner(Owner) {}

  void issue(const AsyncCall &Call, unsigned Lane);
  /// Stands for all that has been issued.
  uint64_t mark() const { return Done + Waiting.size(); }
  uint64_t commit() {
    ShownTarget = {};
    return mark();
  }
  void runUpTo(uint64_t Mark);

  TensorMemory Memory;

private:
  TensorSpace spaceOf(const TensorOperation &Issued) const;
  bool check(const AsyncCall &Call, unsigned Lane, const TensorOperation &Issued) const;
  void show(const AsyncCall &Call, unsigned Lane, const TensorOperation &Issued);

  const BlockRunner &Owner;
  std::vector<TensorOperation> Waiting;
  uint64_t Done = 0;
  /// What the observers last saw written, and by which thread, if no commit has followed.
  std::pair<Cells, uint32_t> ShownTarget{};
};

} // namespace waste::exec
