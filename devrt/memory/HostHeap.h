// The library that `waste` preloads to learn the sizes of the host's heap blocks.
#pragma once

#include <cstdint>

/// Finds the live block that holds Address.
extern "C" [[gnu::visibility("default")]] bool
__wasteFindHostBlock(uint64_t Address, uint64_t *Begin, uint64_t *Size);
