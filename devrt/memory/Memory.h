// Memory as the host sees it. Every function is safe from many threads at once.
#pragma once

#include "devrt/memory/Allocation.h"

#include <optional>
#include <vector>

namespace waste::memory {

/// Fills in Range.Begin, Range.Memory and AllocatedAt, and returns Begin; 0 if there is no
/// room. The memory is zeroed. Under --check=sync, pinned and managed memory has pages of its own,
/// which the host sees at Begin and the device at Memory.
uint64_t allocate(Allocation New);

/// The device addresses that the program maps itself. As many again after them are for their real
/// memory.
constexpr uint64_t MappedAddresses = 0x4800'0000'0000, MappedAddressCount = 0x0400'0000'0000;

/// Makes borrowed memory at Range.Begin known, or at Range.Memory if it is Mapped. False if some of
/// it is known already.
bool borrow(Allocation New);

/// Gives a device address to borrowed memory at Range.Memory, and returns it; 0 if there is no
/// room.
uint64_t adopt(Allocation New);

/// False unless Begin is the start of a live allocation of that origin.
bool release(uint64_t Begin, Origin From);

/// Releases all that Own has, and gives it a new heap.
void releaseAll(Owner &Own);

std::vector<Allocation> listAllocations();

/// Reports padding that has been overwritten. The first is for each synchronization, and takes a
/// bounded time: where there are many allocations, they take turns.
void verifyPadding();
void verifyAllPadding();

/// The live allocation that holds Address, if the device can use it.
std::optional<Allocation> findAllocation(uint64_t Address);

/// The allocation, live or freed, that Address is in or has strayed from.
std::optional<Allocation> findNearest(uint64_t Address);

/// Whether Address is in the range that the host cannot touch, allocated or not.
bool isDeviceAddress(uint64_t Address);

/// Whether the range is mapped in this process, and not empty.
bool isHostMemory(uint64_t Address, uint64_t Size = 1);

uint64_t freeDeviceMemory(int Device);

uint64_t heapLimit(const Owner &Own);
/// False while kernels hold blocks of the heap.
bool setHeapLimit(Owner &Own, uint64_t Bytes);

/// Whether the program has asked that copies of an allocation be synchronous. On a GPU that matters
/// only to other hardware on the bus, so it is just kept.
bool isSynchronous(uint64_t Begin);
void setSynchronous(uint64_t Begin, bool IsWanted);

} // namespace waste::memory
