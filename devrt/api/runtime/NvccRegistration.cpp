// The functions that the host code which nvcc generates calls to register its kernels and
// variables, and to launch them.
#include "devrt/api/common/Call.h"
#include "devrt/core/binary/Load.h"
#include "devrt/core/module/Registry.h"
#include "devrt/ptx/Image.h"
#include "devrt/ptx/SourceMap.h"

#include <algorithm>
#include <cstdlib>

using namespace waste;

namespace {

/// One source file's, or one device link's. Its address is the handle.
struct Registration {
  struct Symbol {
    const char *Name;
    void *HostAddress;
    size_t Size = 0;
  };

  const void *FatBinary;
  std::vector<Symbol> Kernels, Variables;
  std::vector<std::unique_ptr<void, decltype(&std::free)>> ManagedMemory;
  std::shared_ptr<const waste::abi::Image> Image;
};

/// Stands in for device code that cannot be loaded. The program may never need it, so it is the
/// launch of a kernel that says why.
std::shared_ptr<const waste::abi::Image> imageThatRefuses(const Registration &Module,
                                                          const binary::Loaded &Failure) {
  ptx::Program Empty;
  for (const Registration::Symbol &Each : Module.Kernels) {
    ptx::Function &Kernel = Empty.Functions.emplace_back();
    Kernel.Name = Each.Name;
    Kernel.DisplayName = ptx::displayNameOfFunction(Each.Name);
    Kernel.IsKernel = true;
    Kernel.Flaw = {0, Failure.Log};
  }
  for (const Registration::Symbol &Each : Module.Variables) {
    ptx::Variable &Variable = Empty.Variables.emplace_back();
    Variable.Name = Variable.DisplayName = Each.Name;
    Variable.Size = Each.Size;
  }
  return std::make_shared<ptx::Image>(std::move(Empty), Failure.Targets);
}

} // namespace

WASTE_EXPORT Registration *__cudaRegisterFatBinary(const void *FatBinary) {
  return new Registration{FatBinary, {}, {}, {}, {}};
}

// These three have more parameters, which tell nothing that the PTX does not.

WASTE_EXPORT void __cudaRegisterFunction(Registration *Module, void *HostStub, const char *,
                                         const char *Name) {
  Module->Kernels.push_back({Name, HostStub});
}

WASTE_EXPORT void __cudaRegisterVar(Registration *Module, void *HostShadow, const char *,
                                    const char *Name, int /*IsExtern*/, size_t Size) {
  Module->Variables.push_back({Name, HostShadow, Size});
}

WASTE_EXPORT void __cudaRegisterManagedVar(Registration *Module, void **HostPointer, const char *,
                                           const char *Name, int /*IsExtern*/, size_t Size) {
  constexpr size_t Alignment = 256;
  // Each file that mentions the variable may register it.
  auto Earlier =
      std::ranges::find(Module->Variables, std::string_view(Name), &Registration::Symbol::Name);
  if (Earlier != Module->Variables.end()) {
    *HostPointer = Earlier->HostAddress;
    return;
  }
  *HostPointer = std::aligned_alloc(Alignment, (Size / Alignment + 1) * Alignment);
  Module->ManagedMemory.emplace_back(*HostPointer, std::free);
  Module->Variables.push_back({Name, *HostPointer, Size});
}

WASTE_EXPORT void __cudaRegisterFatBinaryEnd(Registration *Module) {
  if (Module->Kernels.empty() && Module->Variables.empty())
    return;
  std::string_view Input = binary::extentOf(Module->FatBinary);
  binary::Loaded Result = binary::load({&Input, 1}, binary::Strictness::AtLaunch);
  Module->Image = Result.Image ? Result.Image : imageThatRefuses(*Module, Result);
  __wasteRegisterImage(Module->Image.get());
  for (const Registration::Symbol &Each : Module->Kernels)
    __wasteBindKernel(Module->Image.get(), Each.Name, Each.HostAddress);
  for (const Registration::Symbol &Each : Module->Variables)
    __wasteBindVariable(Module->Image.get(), Each.Name, Each.HostAddress);
}

WASTE_EXPORT void __cudaUnregisterFatBinary(Registration *Module) {
  // At exit, the program's own destructors may come later and use its managed variables.
  if (!Module->ManagedMemory.empty())
    module::keepForEver(std::move(Module->ManagedMemory));
  std::unique_ptr<Registration> Owned(Module);
  if (Owned->Image && !module::unregister(Owned->Image.get()))
    module::keepForEver(std::move(Owned));
}

/// Managed variables are ready as soon as they are registered.
WASTE_EXPORT char __cudaInitModule(Registration *) { return 1; }

/// A kernel's handle is the address of its stub.
WASTE_EXPORT cudaError_t __cudaGetKernel(const void **Handle, const void *HostStub) {
  *Handle = HostStub;
  return cudaSuccess;
}

// These go through the public name, so that they are traced.

WASTE_EXPORT cudaError_t __cudaLaunchKernel(const void *Handle, dim3 Grid, dim3 Block,
                                            void **Arguments, size_t SharedSize,
                                            cudaStream_t Stream) {
  return cudaLaunchKernel(Handle, Grid, Block, Arguments, SharedSize, Stream);
}

WASTE_EXPORT cudaError_t __cudaLaunchKernel_ptsz(const void *Handle, dim3 Grid, dim3 Block,
                                                 void **Arguments, size_t SharedSize,
                                                 cudaStream_t Stream) {
  const api::PerThreadScope Scope;
  return cudaLaunchKernel(Handle, Grid, Block, Arguments, SharedSize, Stream);
}
