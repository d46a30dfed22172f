// How copies, fills and library calls tell the checks what they do to memory. Call these while the
// operation runs, with device addresses. They ignore pageable memory, and cost nothing by default.
#pragma once

#include <cstdint>
#include <memory>

namespace waste::check {

class Step;

void noteRead(uint64_t Address, uint64_t Size);
void noteWrite(uint64_t Address, uint64_t Size);
/// Bytes that were never written stay so in the copy.
void noteCopy(uint64_t To, uint64_t From, uint64_t Size);

// For stream-ordered memory, which is there only after the first step and before the second.
/// This one is called as its step is queued.
void noteAllocation(const std::shared_ptr<const Step> &By, uint64_t Address, uint64_t Size);
void noteRelease(uint64_t Address, uint64_t Size);

} // namespace waste::check
