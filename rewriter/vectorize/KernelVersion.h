// A copy of a kernel on its way from a function of one thread to a function of a warp, with a
// vector lane for each thread. It holds what the vectorizer's passes hand on to each other.
#pragma once

#include "rewriter/vectorize/Interior.h"
#include "rewriter/vectorize/Prefetches.h"
#include "rewriter/vectorize/Shapes.h"

namespace waste {

class KernelVersion {
public:
  /// RowWidth is that of abi::Code. Leaves Source fit for other widths and for scalar code.
  KernelVersion(KernelCopy &Kernel, llvm::Function &Source, unsigned RowWidth);
  KernelVersion(const KernelVersion &) = delete;
  ~KernelVersion();

  // The passes. Any may be left out, but those that run do so in this order.
  void assumeInterior();
  void placeAccumulators();
  void separateFirstThreads();
  void giveWayInLoops();
  void interleaveGridStrideLoops();
  void planPrefetches();
  void interleaveColumnWalks();
  void findShapes();
  void partLanes();
  void emit();
  void loopOverWarps();
  void switchFibersAtBarriers();

  /// Until it is emitted, the code's Entry is still the function of one thread.
  const EngineCode &code() const { return Code; }
  const std::optional<InteriorTest> &interiorTest() const { return Interior; }
  /// What the passes have found out and is not in the code.
  void printFindings(llvm::raw_ostream &Out) const;

private:
  /// After a pass that may have changed control flow in any way.
  void reanalyze();
  bool mayLoopOverWarps() const;

  KernelCopy &Kernel;
  Target &Cpu;
  llvm::Function &Body;
  EngineCode Code;
  llvm::LoopInfo Loops;
  std::optional<InteriorTest> Interior;
  std::optional<abi::Dim3> Block; ///< The shape that the interior test asks for, if any.
  Prefetches Ahead;
  unsigned SubRows = 1;
  std::optional<Linearization> Flow;
  std::optional<Shapes> Values;
  bool PartsLanes = false;
};

struct RowWidths {
  llvm::SmallVector<unsigned> All; ///< That would differ in speed. The likely ones come first.
  unsigned Likely;                 ///< How many the program may well ask for.
};
RowWidths defaultRowWidths(const KernelCopy &Kernel);

} // namespace waste
