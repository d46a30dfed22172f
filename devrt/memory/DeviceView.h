// Memory as running kernels see it. Every function is safe from many threads at once.
#pragma once

#include "devrt/base/report/Finding.h"

#include <cstdint>
#include <optional>

namespace waste::memory {

struct Owner;

/// A live range of device addresses and the real memory behind it.
struct Region {
  uint64_t Begin, Size;
  char *Memory;
  bool IsConstant; ///< Kernels may not write it.
  /// For WrittenBytes. Null if all its bytes count as written.
  uint64_t *Written = nullptr;
};

/// The allocation, variable, heap block, or pinned or managed range that holds Address. Kernels
/// call this a few times a launch, and at every access when they chase pointers.
std::optional<Region> findRegion(uint64_t Address);

/// Why an access is not inside any region.
struct Stray {
  report::Kind Kind;
  std::string Where; ///< Such as "0 bytes past the end of a 4000-byte allocation".
  std::vector<report::Note> Notes;
  bool GpuFaults; ///< Otherwise a GPU lets it pass, and the kernel goes on.
};
Stray explainStray(uint64_t Address, uint64_t Size);

/// Where the allocation that Address is in, or has strayed from, was made and freed.
std::vector<report::Note> noteOrigin(uint64_t Address);

/// The real memory of a stray access that lies within an allocation and its padding, or null.
char *findPadding(uint64_t Address, uint64_t Size);

/// malloc in a kernel: 16-byte aligned, or 0 when cudaLimitMallocHeapSize is used up. The real
/// memory of a freed block stays mapped, since other workers may still hold its region.
uint64_t allocateFromHeap(Owner &Own, uint64_t Size);
/// False unless Address is the start of a live heap block.
bool freeToHeap(uint64_t Address);
/// No two blocks of the heap share a page of these addresses.
bool isHeapAddress(uint64_t Address);
/// From now on, freeToHeap calls OnFree with each block that it frees.
void watchHeap(void (*OnFree)(const Region &));

} // namespace waste::memory
