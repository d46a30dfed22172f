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

constexpr size_t SealSize = 20;

std::string DiskCache::sealOf(StringRef Object) const {
  BLAKE3 Hash;
  Hash.update(sys::path::filename(Path));
  Hash.update(Object);
  return toStringRef(Hash.final<SealSize>()).str();
}

std::unique_ptr<MemoryBuffer> DiskCache::load() const {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFileAsStream(Path);
  if (!File || (*File)->getBufferSize() < SealSize)
    return nullptr;
  StringRef Entry = (*File)->getBuffer(), Object = Entry.drop_back(SealSize);
  return Entry.ends_with(sealOf(Object)) ? MemoryBuffer::getMemBufferCopy(Object) : nullptr;
}

void DiskCache::store(StringRef Object) const {
  StringRef Folder = sys::path::parent_path(Path);
  if (Folder.empty() || Object.size() > MaxBytes ||
      sys::fs::create_directories(Folder, true, sys::fs::owner_all))
    return;
  // Not llvm::writeToOutput, which would install signal handlers in the user's program.
  int Descriptor = -1;
  SmallString<128> Temporary;
  if (sys::fs::createUniqueFile(Path + ".%%%%%%%%", Descriptor, Temporary))
    return;
  raw_fd_ostream Out(Descriptor, true);
  Out << Object << sealOf(Object);
  Out.close();
  if (Out.has_error() || sys::fs::rename(Temporary, Path))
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
