// Keeps the JIT's object files between runs.
//
// Any number of processes may share the folder: an entry appears whole, by renaming, and is never
// changed. Each ends with a hash of its name and contents, so a damaged one is simply a miss. The
// cache only saves time, so failing to write it is not an error.
#pragma once

#include "llvm/Support/MemoryBuffer.h"

namespace waste {

class DiskCache {
public:
  /// For one entry, whose name LLVM's pruning must know for its own. It may be empty, for none.
  DiskCache(llvm::StringRef Path, uint64_t MaxBytes) : Path(Path), MaxBytes(MaxBytes) {}

  std::unique_ptr<llvm::MemoryBuffer> load() const;
  /// Makes room by removing the entries that were used longest ago.
  void store(llvm::StringRef Object) const;

private:
  std::string sealOf(llvm::StringRef Object) const;

  std::string Path;
  uint64_t MaxBytes;
};

} // namespace waste
