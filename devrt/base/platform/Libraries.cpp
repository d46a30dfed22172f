#include "devrt/base/platform/Libraries.h"

#include <dlfcn.h>

namespace waste::platform {

const char *fileHolding(const void *Address) {
  Dl_info Home{};
  return dladdr(Address, &Home) != 0 ? Home.dli_fname : nullptr;
}

void *findSymbol(const char *Name) { return dlsym(RTLD_DEFAULT, Name); }

bool loadLibrary(const std::string &Path) {
  return dlopen(Path.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr;
}

void *loadFunction(const std::string &Path, const char *Name, std::string &Problem) {
  void *Library = dlopen(Path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void *Function = Library ? dlsym(Library, Name) : nullptr;
  if (!Function)
    Problem = dlerror();
  return Function;
}

} // namespace waste::platform
