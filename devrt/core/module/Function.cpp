#include "devrt/core/module/Function.h"

#include "devrt/base/report/HostFinding.h"
#include "devrt/base/report/Interrupt.h"
#include "devrt/core/device/Properties.h"
#include "devrt/core/module/KernelLaunch.h"
#include "devrt/core/module/LaunchRules.h"
#include "devrt/core/module/Module.h"

#include <algorithm>
#include <cstring>

namespace waste::module {
namespace {

/// A CPU has no such thing. This many never limit occupancy.
constexpr int RegistersPerThread = 32;

size_t constantSizeOf(const abi::Image &Image) {
  size_t Total = 0;
  for (const abi::Variable &Variable : std::span(Image.Variables, Image.VariableCount))
    if (Variable.Kind == abi::VariableKind::Constant)
      Total += Variable.Size;
  return Total;
}

/// Negative if the kernel cannot be launched. Only code for one card, such as sm_90a, may have more
/// static shared memory than a block gets unasked.
int dynamicSharedLimitOf(const abi::Image &Image, uint32_t StaticSize) {
  const cudaDeviceProp &Device = device::properties();
  const int Left = static_cast<int>(Device.sharedMemPerBlock - StaticSize);
  const bool IsForOneCard = Image.Architectures && std::strchr(Image.Architectures, 'a');
  return IsForOneCard && StaticSize <= Device.sharedMemPerBlockOptin ? std::max(Left, 0) : Left;
}

cudaError_t refuse(report::Kind What, const abi::Kernel &Kernel, const LaunchShape &Shape,
                   const Refusal &Flaw) {
  std::vector<report::Note> Notes;
  if (!Flaw.Advice.empty())
    Notes.push_back({{}, Flaw.Advice});
  report::submitFromHost(
      What,
      "kernel '" + std::string(Kernel.DisplayName) +
          (What == report::Kind::CannotRun ? "' cannot run: " : "' is not launched: ") + Flaw.Why,
      Notes, Shape.Caller);
  return Flaw.Error;
}

} // namespace

Function::Function(Module &Owner, device::Context &Home, const abi::Image &Image,
                   const abi::Kernel &Kernel, const uint64_t *Variables)
    : Owner(Owner), Home(Home), Image(Image), Kernel(Kernel), Variables(Variables),
      Code(Image, Kernel, Owner.BitcodeDigest), ConstantSize(constantSizeOf(Image)) {
  report::flushOnInterrupt();
  Settings[cudaFuncAttributeMaxDynamicSharedMemorySize] =
      dynamicSharedLimitOf(Image, Code.staticSharedSize());
  Settings[cudaFuncAttributePreferredSharedMemoryCarveout] = cudaSharedmemCarveoutDefault;
  Settings[cudaFuncAttributeClusterDimMustBeSet] = Kernel.Cluster.X != 0 ? 1 : 0;
  Settings[cudaFuncAttributeRequiredClusterWidth] = static_cast<int>(Kernel.Cluster.X);
  Settings[cudaFuncAttributeRequiredClusterHeight] = static_cast<int>(Kernel.Cluster.Y);
  Settings[cudaFuncAttributeRequiredClusterDepth] = static_cast<int>(Kernel.Cluster.Z);
}

cudaError_t Function::prepare(LaunchShape Shape, void *const *Arguments,
                              std::shared_ptr<KernelLaunch> &Result) const {
  if (const auto Flaw = checkArchitecture(Image.Architectures ? Image.Architectures : ""))
    return refuse(report::Kind::WrongArch, Kernel, Shape, *Flaw);
  if (Kernel.ParameterCount != 0 && !Arguments)
    return refuse(report::Kind::BadLaunch, Kernel, Shape,
                  {cudaErrorInvalidValue, "its array of arguments is null"});
  if (const auto Flaw = completeShape(limits(), Shape))
    return refuse(report::Kind::BadLaunch, Kernel, Shape, *Flaw);
  if (const auto Flaw = checkDirectives(Image, Kernel, Shape))
    return refuse(report::Kind::BadLaunch, Kernel, Shape, *Flaw);
  if (const auto Flaw = checkCode(Shape.Block))
    return refuse(report::Kind::CannotRun, Kernel, Shape, *Flaw);

  if (!Shape.Caller)
    Shape.Caller = report::CallSite::here();
  Result = std::make_shared<KernelLaunch>(*this, Shape, Arguments);
  Code.expect(Shape.Grid, Shape.Block);
  checkCompiledArchitecture(Image, *Result);
  if (device::count() > 1)
    checkPeerAccess(*Result);
  return cudaSuccess;
}

std::optional<Refusal> Function::checkCode(abi::Dim3 BlockDim) const {
  if (Code.codeFor(BlockDim))
    return std::nullopt;
  return Refusal{cudaErrorNoKernelImageForDevice, Code.problem()};
}

void Function::tuneLike(const Function &Other) {
  CacheConfig = Other.CacheConfig.load();
  for (size_t I = 0; I < Settings.size(); ++I)
    Settings[I] = Other.Settings[I].load();
}

const Function *Function::sibling(std::string_view Name) const {
  return Owner.findFunction(Home, Name);
}

cudaFuncAttributes Function::attributes() const {
  cudaFuncAttributes Result = limits();
  Result.localSizeBytes = Code.localSize();
  return Result;
}

cudaFuncAttributes Function::limits() const {
  const cudaDeviceProp &Device = device::properties();
  cudaFuncAttributes Result{};
  Result.sharedSizeBytes = Code.staticSharedSize();
  Result.constSizeBytes = ConstantSize;
  Result.maxThreadsPerBlock = Device.maxThreadsPerBlock;
  if (Kernel.MaxThreads != 0)
    Result.maxThreadsPerBlock = std::min<int64_t>(Kernel.MaxThreads, Device.maxThreadsPerBlock);
  Result.numRegs = RegistersPerThread;
  Result.ptxVersion = architectureOf(Image);
  Result.binaryVersion = device::card().Capability;
  Result.maxDynamicSharedSizeBytes = Settings[cudaFuncAttributeMaxDynamicSharedMemorySize];
  Result.preferredShmemCarveout = Settings[cudaFuncAttributePreferredSharedMemoryCarveout];
  Result.clusterDimMustBeSet = Settings[cudaFuncAttributeClusterDimMustBeSet];
  Result.requiredClusterWidth = Settings[cudaFuncAttributeRequiredClusterWidth];
  Result.requiredClusterHeight = Settings[cudaFuncAttributeRequiredClusterHeight];
  Result.requiredClusterDepth = Settings[cudaFuncAttributeRequiredClusterDepth];
  Result.nonPortableClusterSizeAllowed = Settings[cudaFuncAttributeNonPortableClusterSizeAllowed];
  Result.clusterSchedulingPolicyPreference =
      Settings[cudaFuncAttributeClusterSchedulingPolicyPreference];
  return Result;
}

cudaFuncAttributes Function::attributesForOccupancy() const {
  constexpr int Carveouts[] = {cudaSharedmemCarveoutDefault, cudaSharedmemCarveoutMaxShared,
                               cudaSharedmemCarveoutMaxL1, cudaSharedmemCarveoutMaxShared / 2};
  cudaFuncAttributes Result = limits();
  for (const cudaFuncCache Preference : {CacheConfig.load(), Home.Chosen.CacheConfig.load()})
    if (Result.preferredShmemCarveout == cudaSharedmemCarveoutDefault)
      Result.preferredShmemCarveout = Carveouts[Preference];
  return Result;
}

cudaError_t Function::setAttribute(cudaFuncAttribute Attribute, int Value) {
  int64_t Least = 0;
  int64_t Most = INT_MAX;
  switch (Attribute) {
  case cudaFuncAttributeMaxDynamicSharedMemorySize:
    Most =
        static_cast<int64_t>(device::properties().sharedMemPerBlockOptin) - Code.staticSharedSize();
    break;
  case cudaFuncAttributePreferredSharedMemoryCarveout:
    Least = cudaSharedmemCarveoutDefault;
    Most = cudaSharedmemCarveoutMaxShared;
    break;
  case cudaFuncAttributeClusterSchedulingPolicyPreference:
    Most = cudaClusterSchedulingPolicyLoadBalancing;
    break;
  case cudaFuncAttributeRequiredClusterWidth:
  case cudaFuncAttributeRequiredClusterHeight:
  case cudaFuncAttributeRequiredClusterDepth:
    if (Kernel.Cluster.X != 0)
      return cudaErrorNotPermitted;
    break;
  case cudaFuncAttributeNonPortableClusterSizeAllowed:
    break;
  default:
    return cudaErrorInvalidValue;
  }
  if (Value < Least || Value > Most)
    return cudaErrorInvalidValue;
  Settings[Attribute] = Value;
  return cudaSuccess;
}

} // namespace waste::module
