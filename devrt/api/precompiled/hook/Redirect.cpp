#include "devrt/api/precompiled/hook/Redirect.h"

#include "devrt/base/cpu/Cpu.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <unistd.h>

namespace waste::hook {
namespace {

struct Slot : cpu::LazyJump {
  const char *Name, *Library;
};

int refuse() {
  constexpr int NotSupported = 801;
  return NotSupported;
}

void *fillSlot(cpu::LazyJump *Jump) {
  auto *Empty = static_cast<Slot *>(Jump);
  void *Target = dlsym(openInProgram(Empty->Library), Empty->Name);
  if (!Target)
    dprintf(STDERR_FILENO, "wastecc: error: %s is not supported\n", Empty->Name);
  return Empty->Target = Target ? Target : reinterpret_cast<void *>(&refuse);
}

} // namespace

void *openInProgram(const char *Path) {
  void *Library = dlmopen(LM_ID_BASE, Path, RTLD_LAZY);
  if (!Library) {
    dprintf(STDERR_FILENO, "waste: error: %s\n", dlerror());
    _exit(EXIT_FAILURE);
  }
  return Library;
}

void redirect(char *Function, std::string_view Name, const char *Library) {
  auto *Own = static_cast<Slot *>(std::malloc(sizeof(Slot)));
  *Own = {{nullptr, fillSlot}, strndup(Name.data(), Name.size()), Library};
  cpu::writeJump(Function, *Own);
}

} // namespace waste::hook
