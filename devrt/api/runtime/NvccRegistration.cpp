// The functions that the host code which nvcc generates calls to register its kernels and
// variables, and to launch them.
#include "devrt/api/common/Call.h"
#include "devrt/core/binary/Load.h"
#include "devrt/core/module/Registry.h"
#include "devrt/ptx/Image.h"
#include "devrt/ptx/Syntax.h"

#include <algorithm>
#include <cstdlib>

using namespace waste;

namespace {

/// One source file's, or one device link's. Its address is the handle.
struct Registration : module::Deferred {
  std::vector<std::unique_ptr<void, decltype(&std::free)>> ManagedMemory;
  std::shared_ptr<const waste::abi::Image> Image;
  bool IsRegistered = false;
};

/// Stands in for device code that cannot be loaded, so that the launch of a kernel says why.
std::shared_ptr<const waste::abi::Image> imageThatRefuses(const Registration &Module,
                                                          const binary::Loaded &Failure) {
  // As weak ones, symbols may come twice.
  ptx::syntax::Module Empty;
  for (const Registration::Symbol &Each : Module.Kernels) {
    ptx::syntax::Function &Kernel = Empty.Functions.emplace_back();
    Kernel.Name = Each.Name;
    Kernel.Reach = ptx::syntax::Linkage::Weak;
    Kernel.IsKernel = Kernel.IsDefined = true;
  }
  for (const Registration::Symbol &Each : Module.Variables) {
    ptx::syntax::Declaration &Variable = Empty.Variables.emplace_back();
    Variable.Name = Each.Name;
    Variable.Reach = ptx::syntax::Linkage::Weak;
    Variable.Where = ptx::Space::Global;
    Variable.Size = Each.Size;
  }
  return std::make_shared<ptx::Image>(std::vector{std::move(Empty)}, Failure.Targets, Failure.Log);
}

} // namespace

WASTE_EXPORT Registration *__cudaRegisterFatBinary(const void *FatBinary) {
  auto *Module = new Registration;
  Module->Make = [Module, FatBinary]() -> const waste::abi::Image & {
    std::string_view Input = binary::extentOf(FatBinary);
    binary::Loaded Result = binary::load({&Input, 1});
    Module->Image = Result.Image ? Result.Image : imageThatRefuses(*Module, Result);
    return *Module->Image;
  };
  return Module;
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
  Module->HasManagedVariables = !Module->ManagedMemory.empty();
  module::registerDeferred(Module);
  Module->IsRegistered = true;
}

WASTE_EXPORT void __cudaUnregisterFatBinary(Registration *Module) {
  // At exit, the program's own destructors may come later and use its managed variables.
  if (!Module->ManagedMemory.empty())
    module::keepForEver(std::move(Module->ManagedMemory));
  std::unique_ptr<Registration> Owned(Module);
  if (Owned->IsRegistered && !module::unregister(static_cast<module::Deferred *>(Module)))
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
