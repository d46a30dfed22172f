// Compiled to the bitcode that OperationLibrary.cpp links into device code.

// The lowering has a quicker way to do these, so they must stay calls.
extern "C" [[gnu::noinline]] inline float __waste_from_half(unsigned);
extern "C" [[gnu::noinline]] inline unsigned __waste_to_half(float);

#include "devrt/ptx/Meanings.h"

namespace waste::ptx {

// The lowering checks and translates every access.
inline const void *meaning::deviceMemory(uint64_t Address, uint32_t) {
  return std::bit_cast<const void *>(Address);
}

/// The lowering replaces this too, if the CPU can round as an instruction says. nvcc's `expf` does.
extern "C" [[gnu::noinline]] inline float __waste_fuse_rounded(float X, float Y, float Z,
                                                               uint32_t Mode) {
  return __waste::multiplyAdd(X, Y, Z, meaning::rounding(Mode));
}

template <> inline float meaning::fuseRounded(float X, float Y, float Z, uint32_t Mode) {
  return asGpuResult(__waste_fuse_rounded(X, Y, Z, Mode));
}

/// In the order of operations().
extern "C" void *const Operations[] = {
#define INSTANCE(Id, Type, Function) reinterpret_cast<void *>(&Function),
#include "devrt/ptx/Operations.def"
};

} // namespace waste::ptx
