// A module's variables. As on a GPU, the runtime gives each its place in device memory, and code
// finds them through a table of addresses; so they are guarded like any allocation, and all the
// code made from one module shares them.
#pragma once

#include "rewriter/lower/Records.h"

namespace waste {

class VariableTable {
public:
  /// Depends only on the module as the front end made it, and a part of that has the same indices.
  explicit VariableTable(llvm::Module &M);

  std::optional<unsigned> indexOf(const llvm::Value *Symbol) const;

  /// An abi::Variable for each.
  llvm::SmallVector<llvm::Constant *> describe(RecordBuilder &Records) const;

  /// Records each index in its symbol, and drops the contents that no code is to be made from.
  void prepareForParts() const;

private:
  llvm::SmallVector<llvm::GlobalObject *> Symbols;
  llvm::DenseMap<const llvm::Value *, unsigned> Indices;
};

} // namespace waste
