// The arithmetic of the collectives. Narrow floats are combined as floats, and rounded once.
#pragma once

#include "headers/nccl.h"

#include <vector>

namespace waste::collectives {

size_t sizeOf(ncclDataType_t Element);

/// In the order of the terms, so every rank gets the same bits.
void reduce(void *Result, const std::vector<const void *> &Terms, size_t Count,
            ncclDataType_t Element, ncclRedOp_t Operator);
void scale(void *Data, size_t Count, ncclDataType_t Element, const void *Factor);

} // namespace waste::collectives
