// All the memory that a running kernel may use: the device's, and what its block runner holds for
// it.
#pragma once

#include "devrt/engine/exec/BlockRunner.h"
#include "devrt/memory/DeviceView.h"

namespace waste::exec {

/// The values are those of __waste_address_space.
enum class AddressSpace : uint8_t { Global, Shared, Constant, Local, Params };

struct KernelRegion : memory::Region {
  AddressSpace Space;

  bool holds(uint64_t Address, uint64_t Bytes) const {
    return Address - Begin < Size && Bytes <= Size - (Address - Begin);
  }
  char *translate(uint64_t Address) const { return Memory + (Address - Begin); }
};

std::optional<KernelRegion> findKernelRegion(const BlockRunner &Self, uint64_t Address);

/// Like memory::explainStray, but knows the block runner's memory too.
memory::Stray explainKernelStray(const BlockRunner &Self, uint64_t Address, uint64_t Size);

/// Reports the running thread's access, which is not valid. Ends the launch if a GPU would.
void reportStray(const abi::Site &Access, uint64_t Address);

/// Such as "shared 'tile' at offset 148". Address must be in shared memory.
std::string describeShared(const BlockRunner &Self, uint64_t Address, uint32_t ElementSize);

/// Such as "4 bytes past the end of shared 'tile' (1024 bytes)".
std::string describeOverrun(int64_t Offset, uint64_t ObjectSize, const std::string &Object);

} // namespace waste::exec
