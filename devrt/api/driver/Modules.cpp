// Modules, which are libraries; their functions, which are kernels; and linking.
#include "devrt/api/driver/Implementations.h"

#include "devrt/api/common/Contexts.h"
#include "devrt/api/common/Kernels.h"
#include "devrt/api/common/Libraries.h"
#include "devrt/base/options/Devices.h"
#include "devrt/core/binary/Objects.h"
#include "devrt/memory/Allocation.h"

#include <algorithm>

namespace waste::driver {
namespace {

/// Linking itself is left to loading, so the result is a bundle of the inputs.
struct Link {
  std::vector<cudaJitOption> OptionNames;
  void **OptionValues; ///< The program's own array, into which results go.
  std::vector<std::string> Inputs{};
  std::string Result{};
};

api::HandleTable<CUlinkState, Link> &links() {
  static auto &Table = *new api::HandleTable<CUlinkState, Link>(0x5a00'0000'0000'0000);
  return Table;
}

cudaError_t addToLink(CUlinkState Handle, CUjitInputType Type, std::string Input) {
  const std::shared_ptr<Link> Own = links().find(Handle);
  if (!Own)
    return cudaErrorInvalidResourceHandle;
  if (Type == CU_JIT_INPUT_NVVM)
    return api::unsupported("linking NVVM IR at run time");
  if (Type == CU_JIT_INPUT_OBJECT || Type == CU_JIT_INPUT_LIBRARY) {
    std::optional<std::vector<std::string>> Found = binary::fatBinariesOfObjects(Input);
    if (!Found)
      return api::unsupported("linking, at run time, objects that 'nvcc -dc' did not make");
    std::ranges::move(*Found, std::back_inserter(Own->Inputs));
    return cudaSuccess;
  }
  if (Input.empty() || !api::isAtMost(Type, CU_JIT_INPUT_FATBINARY))
    return cudaErrorInvalidValue;
  Own->Inputs.push_back(std::move(Input));
  return cudaSuccess;
}

} // namespace

cudaError_t loadModuleFile(cudaLibrary_t *Module, const char *Path) {
  return api::loadFromFile(Module, Path, {}, device::context().ref());
}

cudaError_t loadModule(cudaLibrary_t *Module, const void *Image) {
  return loadModuleWithOptions(Module, Image, 0, nullptr, nullptr);
}

cudaError_t loadModuleWithOptions(cudaLibrary_t *Module, const void *Image, unsigned Count,
                                  cudaJitOption *Names, void **Values) {
  return api::loadFromMemory(Module, Image, {Names, Values, Count}, device::context().ref());
}

cudaError_t getLoadingMode(CUmoduleLoadingMode *Mode) { return give(Mode, CU_MODULE_LAZY_LOADING); }

cudaError_t moduleOfLibrary(cudaLibrary_t *Module, cudaLibrary_t Library) {
  return api::libraries().find(Library) ? give(Module, Library) : cudaErrorInvalidResourceHandle;
}

// Functions.

cudaError_t functionOfKernel(cudaFunction_t *Function, const void *Kernel) {
  return api::getFuncBySymbol(Function, Kernel);
}

cudaError_t libraryOfKernel(cudaLibrary_t *Library, const void *Kernel) {
  const cudaLibrary_t Found = api::libraries().findHandle([&](const module::Library &Each) {
    return memory::addressOf(Kernel) - memory::addressOf(Each.kernels().data()) <
           Each.kernels().size();
  });
  return Found ? give(Library, Found) : cudaErrorSymbolNotFound;
}

cudaError_t loadFunction(const void *Kernel) {
  return api::callOnKernel(Kernel, [](const module::Function &) { return cudaSuccess; });
}

cudaError_t isFunctionLoaded(CUfunctionLoadingState *State, const void *Kernel) {
  const cudaError_t Error = loadFunction(Kernel);
  return Error != cudaSuccess ? Error : give(State, CU_FUNCTION_LOADING_STATE_LOADED);
}

cudaError_t getFunctionAttribute(int *Value, CUfunction_attribute Which, const void *Kernel) {
  return api::callOnKernel(Kernel, [&](const module::Function &Found) {
    const cudaFuncAttributes Own = Found.attributes();
    const std::array<int, CU_FUNC_ATTRIBUTE_MAX> InDriversOrder{
        Own.maxThreadsPerBlock,
        static_cast<int>(Own.sharedSizeBytes),
        static_cast<int>(Own.constSizeBytes),
        static_cast<int>(Own.localSizeBytes),
        Own.numRegs,
        Own.ptxVersion,
        Own.binaryVersion,
        Own.cacheModeCA,
        Own.maxDynamicSharedSizeBytes,
        Own.preferredShmemCarveout,
        Own.clusterDimMustBeSet,
        Own.requiredClusterWidth,
        Own.requiredClusterHeight,
        Own.requiredClusterDepth,
        Own.nonPortableClusterSizeAllowed,
        Own.clusterSchedulingPolicyPreference};
    return api::isAtMost(Which, CU_FUNC_ATTRIBUTE_MAX - 1) ? give(Value, InDriversOrder[Which])
                                                           : cudaErrorInvalidValue;
  });
}

cudaError_t getKernelAttribute(int *Value, CUfunction_attribute Which, const void *Kernel,
                               int Device) {
  if (!device::exists(Device))
    return cudaErrorInvalidDevice;
  const device::Scope There(api::contextOn(Device));
  return getFunctionAttribute(Value, Which, Kernel);
}

cudaError_t setKernelAttribute(cudaFuncAttribute Which, int Value, cudaKernel_t Kernel,
                               int Device) {
  return api::kernelSetAttributeForDevice(Kernel, Which, Value, Device);
}

cudaError_t setKernelCacheConfig(const void *Kernel, cudaFuncCache Config, int Device) {
  return api::tuneOnDevice(Device, [&] { return api::funcSetCacheConfig(Kernel, Config); });
}

// Linking.

cudaError_t createLink(unsigned Count, cudaJitOption *Names, void **Values, CUlinkState *Handle) {
  if (!Handle || !api::JitOptions{Names, Values, Count}.isValid())
    return cudaErrorInvalidValue;
  return give(Handle, links().add(std::make_shared<Link>(Link{{Names, Names + Count}, Values})));
}

cudaError_t addDataToLink(CUlinkState Handle, CUjitInputType Type, void *Data, size_t Size,
                          const char * /*Name*/, unsigned /*Count*/, cudaJitOption * /*Names*/,
                          void ** /*Values*/) {
  return Data ? addToLink(Handle, Type, {static_cast<const char *>(Data), Size})
              : cudaErrorInvalidValue;
}

cudaError_t addFileToLink(CUlinkState Handle, CUjitInputType Type, const char *Path,
                          unsigned /*Count*/, cudaJitOption * /*Names*/, void ** /*Values*/) {
  std::optional<std::string> Input = Path ? module::readInput(Path) : std::nullopt;
  return Input ? addToLink(Handle, Type, std::move(*Input)) : cudaErrorFileNotFound;
}

cudaError_t completeLink(CUlinkState Handle, void **Image, size_t *Size) {
  const std::shared_ptr<Link> Own = links().find(Handle);
  if (!Own)
    return cudaErrorInvalidResourceHandle;
  Own->Result = module::bundle(Own->Inputs);
  const api::JitOptions Options{Own->OptionNames.data(), Own->OptionValues,
                                static_cast<unsigned>(Own->OptionNames.size())};
  if (std::shared_ptr<module::Library> Trial;
      const cudaError_t Error = loadLibrary(Own->Result, Options, nullptr, Trial))
    return Error;
  give(Size, Own->Result.size());
  return give(Image, Own->Result.data());
}

cudaError_t destroyLink(CUlinkState Handle) {
  return links().remove(Handle) ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

} // namespace waste::driver
