// What texture and surface references are bound to, and their state at a launch.
//
// A reference is a variable that the host changes freely, while kernels that were launched before
// must see it as it was. So a launch is given a copy. Every function is safe from many threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace waste::texture {

/// The reference owns Object from now on, which is 0 if it is unbound.
void noteBinding(uint64_t Reference, size_t Size, uint64_t Object);

bool hasReferences();

/// The device address of a copy, which keeps its object alive. Null unless the variable is a
/// reference that has been bound.
std::shared_ptr<const uint64_t> copyOfReference(uint64_t Variable, size_t Size);

} // namespace waste::texture
