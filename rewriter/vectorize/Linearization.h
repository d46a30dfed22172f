// The order in which a warp visits a kernel's blocks when its lanes take different paths.
//
// Blocks are put in a topological order that keeps each loop together. A lane that branches waits
// at its target, and the warp always goes on to the earliest block where lanes may be waiting. So a
// branch that all lanes take alike stays a branch, both arms of any other run in turn, and lanes
// meet again as early as they can:
//
//   A: br divergent B, C        A
//   B: br D                =>   B, skipped if it has no lanes; C and D may be waiting
//   C: br D                     C, likewise; D may be waiting
//   D: phi                      D: lanes arrive by both edges at once, so its phi is a blend
//
// The same holds for a loop's exits, where the lanes that left wait through later iterations. This
// is partial control-flow linearization (Moll and Hack, 2018). It needs loops in simplified form
// and only two-way branches.
#pragma once

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Analysis/LoopInfo.h"

namespace waste {

class Target;

/// Gives F the form that Linearization and Shapes need.
void canonicalizeControlFlow(llvm::Function &F, Target &Cpu);

class Linearization {
public:
  /// At the end of each of PartingPoints, any lanes may vanish, also those that wait elsewhere.
  Linearization(llvm::Function &F, const llvm::LoopInfo &Loops,
                llvm::ArrayRef<llvm::BasicBlock *> PartingPoints = {});

  /// Takes more divergent branches into account. Returns whether anything changed.
  bool update(llvm::function_ref<bool(const llvm::BasicBlock &)> HasDivergentBranch);

  llvm::ArrayRef<llvm::BasicBlock *> order() const { return Order; }
  unsigned positionOf(const llvm::BasicBlock *Block) const { return Positions.lookup(Block); }
  bool isBackEdge(const llvm::BasicBlock *From, const llvm::BasicBlock *To) const {
    return positionOf(To) <= positionOf(From);
  }

  /// The positions at which lanes may be waiting while Block runs.
  const llvm::BitVector &waitingDuring(const llvm::BasicBlock *Block) const {
    return Waiting[positionOf(Block)];
  }
  /// Whether the warp may come to Block with no lanes for it.
  bool mayBeEmpty(const llvm::BasicBlock *Block) const { return MayBeEmpty[positionOf(Block)]; }
  /// Whether Block's lanes may have come by different edges, or in different iterations.
  bool mixesLanes(const llvm::BasicBlock *Block) const { return Mixes[positionOf(Block)]; }
  bool dropsLanes(const llvm::BasicBlock *Block) const { return Drops[positionOf(Block)]; }

  /// An earlier block all of whose lanes, and no others, go on to Block. Null if there is none.
  llvm::BasicBlock *sourceOfLanes(llvm::BasicBlock *Block) const;
  /// For each position, those that its lanes can reach in this iteration of its loops or after
  /// them.
  std::vector<llvm::BitVector> reach(const llvm::LoopInfo &Loops) const;

  /// Where the warp goes from Block after sending lanes forward to Targets. Null if it is done.
  llvm::BasicBlock *next(const llvm::BasicBlock *Block,
                         llvm::ArrayRef<llvm::BasicBlock *> Targets) const;

private:
  void visit(llvm::BasicBlock *Block, bool Diverges);
  void leave(const llvm::BasicBlock *Block, llvm::ArrayRef<llvm::BasicBlock *> Targets,
             bool HasLanes);
  void addWaiting(unsigned Position, const llvm::BitVector &More);
  void set(llvm::BitVector &Flags, unsigned Position);

  llvm::SmallVector<llvm::BasicBlock *> Order;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Positions;
  std::vector<llvm::BitVector> Waiting;
  llvm::BitVector MayBeEmpty, Mixes, Drops;
  bool Changed = false;
};

} // namespace waste
