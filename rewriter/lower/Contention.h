// Finds the accesses that a kernel's text shows to be safe from races, which are most of those in
// its inner loops. The checks can then often let them pass unseen.
//
// - A read of a shared variable that no thread writes between the same two barriers, and likewise
//   an atomic update where all other accesses are such updates.
// - A read of global memory, if all writes go through the kernel's arguments. The runtime has to
//   see that none of those points to the same allocation.
// - Any access through an argument with which each thread reaches only its own element
//   (OwnElements.h). The runtime has to see that no other argument points to the same allocation.
#pragma once

#include "rewriter/lower/Program.h"

namespace waste {

class Contention {
public:
  Contention(const Program &Whole, llvm::Function &F);

  /// Any of abi::AloneInShared, abi::AloneInGlobal and abi::OwnsElement. A copy has two accesses.
  unsigned traitsOf(const llvm::Instruction &Access, bool Writes) const {
    return Traits[Writes].lookup(&Access);
  }
  /// See abi::EventSite::WrittenArguments.
  uint64_t writtenArguments() const { return WrittenArguments; }

private:
  std::array<llvm::DenseMap<const llvm::Instruction *, unsigned>, 2> Traits;
  uint64_t WrittenArguments = 0;
};

} // namespace waste
