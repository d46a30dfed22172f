// Keeps the JIT's object files between runs.
//
// Any number of processes may share the folder: an entry appears whole, by renaming, and is never
// changed. Each ends with a hash of its key and contents, so a damaged one is simply a miss. The
// cache only saves time, so failing to write it is not an error.
#pragma once

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/MemoryBuffer.h"

namespace waste {

class DiskCache {
public:
  /// An empty Folder means the user's cache folder.
  DiskCache(llvm::StringRef Folder, uint64_t MaxBytes);

  /// A key that depends on each of Ingredients.
  static std::string keyOf(llvm::ArrayRef<llvm::StringRef> Ingredients);

  std::unique_ptr<llvm::MemoryBuffer> load(llvm::StringRef Key) const;
  /// Makes room by removing the entries that were used longest ago.
  void store(llvm::StringRef Key, llvm::StringRef Object) const;

private:
  std::string pathOf(llvm::StringRef Key) const;

  llvm::SmallString<128> Folder;
  uint64_t MaxBytes;
};

} // namespace waste
