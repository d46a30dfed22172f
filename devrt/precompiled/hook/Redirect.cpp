#include "devrt/precompiled/hook/Redirect.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <unistd.h>

namespace waste::hook {
namespace {

struct Slot {
  void *Target;
  const char *Name, *Library;
};

int refuse() {
  constexpr int NotSupported = 801;
  return NotSupported;
}

} // namespace

extern "C" [[gnu::used]] void *__wasteFillSlot(Slot *Empty) {
  // This module has a namespace of its own, and the library belongs in the program's.
  void *Library = dlmopen(LM_ID_BASE, Empty->Library, RTLD_LAZY);
  if (!Library) {
    dprintf(STDERR_FILENO, "waste: error: %s\n", dlerror());
    _exit(EXIT_FAILURE);
  }
  void *Target = dlsym(Library, Empty->Name);
  if (!Target)
    dprintf(STDERR_FILENO, "wastecc: error: %s is not supported\n", Empty->Name);
  return Empty->Target = Target ? Target : reinterpret_cast<void *>(&refuse);
}

/// Finds its slot in r11. No function of CUDA's runtime takes more than one floating-point
/// argument.
[[gnu::naked]] static void fillSlotAndJump() {
  asm("push %rdi; push %rsi; push %rdx; push %rcx; push %r8; push %r9\n"
      "movq %xmm0, %rax; push %rax\n"
      "mov %r11, %rdi; call __wasteFillSlot\n"
      "pop %r11; movq %r11, %xmm0\n"
      "pop %r9; pop %r8; pop %rcx; pop %rdx; pop %rsi; pop %rdi\n"
      "jmp *%rax");
}

void redirect(char *Function, std::string_view Name, const char *Library) {
  auto *Own = static_cast<Slot *>(std::malloc(sizeof(Slot)));
  *Own = {reinterpret_cast<void *>(&fillSlotAndJump), strndup(Name.data(), Name.size()), Library};
  struct [[gnu::packed]] {
    unsigned char MoveToR11[2];
    Slot *Address;
    unsigned char JumpThroughR11[3];
  } Code{{0x49, 0xbb}, Own, {0x41, 0xff, 0x23}};
  static_assert(sizeof Code == JumpSize);
  std::memcpy(Function, &Code, sizeof Code);
}

} // namespace waste::hook
