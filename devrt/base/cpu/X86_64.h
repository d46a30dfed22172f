// The part of Cpu.h that must be inline, for x86-64.
#pragma once

#include "devrt/base/abi/CpuLevel.h"
#include "devrt/base/abi/KernelABI.h"

#include <cstddef>

#define WASTE_VECTORIZED [[gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]
#define WASTE_FOR_LANE_LEVEL [[gnu::target("arch=x86-64-v3")]]

namespace waste::cpu {

constexpr abi::CpuLevel LaneLevel = abi::Avx2Level;
constexpr size_t JumpSize = 13;

[[gnu::always_inline]] inline void switchWarps(abi::Warp *From, abi::Warp *To) {
  asm volatile(
      "leaq 1f(%%rip), %%rax\n"
      "movq %%rsp, %c[Stack](%%rsi)\n"
      "movq %%rbp, %c[Frame](%%rsi)\n"
      "movq %%rax, %c[Resume](%%rsi)\n"
      "movq %c[Stack](%%rdi), %%rsp\n"
      "movq %c[Frame](%%rdi), %%rbp\n"
      "jmpq *%c[Resume](%%rdi)\n"
      "1:"
      : "+S"(From), "+D"(To)
      : [Stack] "i"(offsetof(abi::Warp, StackPointer)),
        [Frame] "i"(offsetof(abi::Warp, FramePointer)), [Resume] "i"(offsetof(abi::Warp, ResumeAt))
      : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0",
        "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11",
        "xmm12", "xmm13", "xmm14", "xmm15", "cc", "memory");
}

} // namespace waste::cpu
