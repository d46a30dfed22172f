// The part of Cpu.h that must be inline, for AArch64.
#pragma once

#include "devrt/base/abi/CpuLevel.h"
#include "devrt/base/abi/KernelABI.h"

#include <cstddef>

#define WASTE_VECTORIZED
#define WASTE_FOR_LANE_LEVEL

namespace waste::cpu {

constexpr abi::CpuLevel LaneLevel = abi::NeonLevel;
constexpr size_t JumpSize = 20;

[[gnu::always_inline]] inline void switchWarps(abi::Warp *From, abi::Warp *To) {
  register abi::Warp *Next asm("x0") = To;
  register abi::Warp *Own asm("x1") = From;
  asm volatile(
      "adr x16, 1f\n"
      "mov x17, sp\n"
      "str x17, [x1, %[Stack]]\n"
      "str x29, [x1, %[Frame]]\n"
      "str x16, [x1, %[Resume]]\n"
      "ldr x17, [x0, %[Stack]]\n"
      "ldr x29, [x0, %[Frame]]\n"
      "ldr x16, [x0, %[Resume]]\n"
      "mov sp, x17\n"
      "mov x30, xzr\n"
      "br x16\n"
      "1: hint #36" // A landing pad, where branch targets are enforced.
      : "+r"(Own), "+r"(Next)
      : [Stack] "i"(offsetof(abi::Warp, StackPointer)),
        [Frame] "i"(offsetof(abi::Warp, FramePointer)), [Resume] "i"(offsetof(abi::Warp, ResumeAt))
      : "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15",
        "x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28",
        "x30", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12",
        "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25",
        "v26", "v27", "v28", "v29", "v30", "v31", "cc", "memory");
}

} // namespace waste::cpu
