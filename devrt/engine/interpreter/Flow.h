// What the scheduler and the checks need to know of a function's text.
#pragma once

#include "devrt/ptx/Program.h"

namespace waste::interpreter {

class Flow {
public:
  explicit Flow(const ptx::Function &Source);

  /// Orders steps so that, loops aside, each comes after all that can lead to it.
  uint32_t rankOf(size_t Step) const { return Ranks[Step]; }
  size_t stepOfLabel(uint32_t Label) const { return Labels[Label]; }
  /// The later in the text first.
  std::vector<size_t> successorsOf(size_t Step) const;
  /// Whether anything leads to the step.
  bool isReached(size_t Step) const { return Step == 0 || Ranks[Step] != 0; }
  bool decidesBranch(ptx::Register Id) const { return DecidesBranch[Id]; }

  /// Completes the site of the event that a step raises.
  void describe(size_t Step, abi::EventSite &Site) const;

private:
  /// Registers whose values get to some kind of use. A register counts as one value.
  using Marks = std::vector<bool>;

  std::vector<size_t> topologicalOrder() const;
  void followBarriers(const std::vector<size_t> &Order);
  template <class Ends, class Passes> Marks markSources(Ends IsEnd, Passes PassesOn) const;

  const ptx::Function &Source;
  std::vector<size_t> Labels;
  std::vector<uint32_t> Ranks;
  std::vector<uint64_t> Follows;
  std::vector<size_t> Barriers;
  Marks DecidesBranch, IsGuess;
};

} // namespace waste::interpreter
