#include "rewriter/jit/DiskCache.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <atomic>

using namespace llvm;

namespace waste {

DiskCache::DiskCache(StringRef Chosen, uint64_t MaxBytes) : Folder(Chosen), MaxBytes(MaxBytes) {
  if (Folder.empty() && sys::path::cache_directory(Folder))
    sys::path::append(Folder, "wastecc");
}

std::string DiskCache::keyOf(ArrayRef<StringRef> Ingredients) {
  BLAKE3 Hash;
  for (StringRef Ingredient : Ingredients) {
    Hash.update(utostr(Ingredient.size()) + ":");
    Hash.update(Ingredient);
  }
  return toHex(Hash.final<20>(), true);
}

// LLVM's pruning touches only files with this prefix.
std::string DiskCache::pathOf(StringRef Key) const { return (Folder + "/llvmcache-" + Key).str(); }

std::unique_ptr<MemoryBuffer> DiskCache::load(StringRef Key) const {
  if (Folder.empty())
    return nullptr;
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFileAsStream(pathOf(Key));
  if (!File || (*File)->getBufferSize() < Key.size())
    return nullptr;
  StringRef Entry = (*File)->getBuffer(), Object = Entry.drop_back(Key.size());
  return Entry.ends_with(keyOf({Key, Object})) ? MemoryBuffer::getMemBufferCopy(Object) : nullptr;
}

void DiskCache::store(StringRef Key, StringRef Object) const {
  if (Folder.empty() || Object.size() > MaxBytes ||
      sys::fs::create_directories(Folder, true, sys::fs::owner_all))
    return;
  // Not llvm::writeToOutput, which would install signal handlers in the user's program.
  int Descriptor = -1;
  SmallString<128> Temporary;
  if (sys::fs::createUniqueFile(pathOf(Key) + ".%%%%%%%%", Descriptor, Temporary))
    return;
  raw_fd_ostream Out(Descriptor, true);
  Out << Object << keyOf({Key, Object});
  Out.close();
  if (Out.has_error() || sys::fs::rename(Temporary, pathOf(Key)))
    std::remove(Temporary.c_str());
  Out.clear_error();

  // Pruning looks at every entry, so after a process's first store it waits until it is worth it.
  constexpr uint64_t PrunesPerFill = 16;
  static std::atomic<uint64_t> Stored = 0, NextPrune = 0;
  if ((Stored += Object.size()) < NextPrune)
    return;
  NextPrune = Stored + MaxBytes / PrunesPerFill;
  CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.Expiration = std::chrono::days(30);
  Policy.MaxSizeBytes = MaxBytes;
  pruneCache(Folder, Policy);
}

} // namespace waste
