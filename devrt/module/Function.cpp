#include "devrt/module/Function.h"

#include "devrt/device/Properties.h"
#include "devrt/device/Settings.h"
#include "devrt/report/HostFinding.h"
#include "devrt/report/Wording.h"
#include "devrt/stream/Scheduler.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

namespace waste::module {
namespace {

using stream::Operation;

/// A CPU has no such thing. This many never limit occupancy.
constexpr int RegistersPerThread = 32;

Operation::Result resultOf(exec::Outcome What) {
  switch (What) {
  case exec::Outcome::Success:
    return {};
  case exec::Outcome::IllegalAddress:
    return {cudaErrorIllegalAddress, true};
  case exec::Outcome::MisalignedAddress:
    return {cudaErrorMisalignedAddress, true};
  case exec::Outcome::InvalidProgramCounter:
    return {cudaErrorInvalidPc, true};
  case exec::Outcome::Assert:
    return {cudaErrorAssert, true};
  case exec::Outcome::Trap:
    return {cudaErrorLaunchFailure, true};
  case exec::Outcome::OutOfResources:
    return {cudaErrorLaunchOutOfResources, false};
  case exec::Outcome::NoCode:
    return {cudaErrorNoKernelImageForDevice, false};
  }
  __builtin_unreachable();
}

Operation::Nature natureOf(const abi::Kernel &Kernel) {
  const std::span Codes(Kernel.Codes, Kernel.CodeCount);
  const bool Waits = std::ranges::any_of(
      Codes, [](const abi::Code &Code) { return (Code.Flags & abi::HasWaits) != 0; });
  return Waits || Codes.empty() ? Operation::Nature::MaySpin : Operation::Nature::Finite;
}

class KernelLaunch final : public Operation {
public:
  KernelLaunch(const abi::Kernel &Kernel, const exec::Launch &Description, void *const *Arguments)
      : Operation(natureOf(Kernel)), Work(Description) {
    // Aligning by hand is cheaper than an aligned allocation.
    constexpr size_t Alignment = 64;
    size_t Space = Kernel.ParamsSize + Alignment;
    void *Start = Small.data();
    if (Space > Small.size()) {
      Large.resize(Space);
      Start = Large.data();
    }
    auto *Params = static_cast<char *>(std::align(Alignment, Kernel.ParamsSize, Start, Space));
    for (const abi::Parameter &Parameter : std::span(Kernel.Parameters, Kernel.ParameterCount))
      std::memcpy(Params + Parameter.Offset, *Arguments++, Parameter.Size);
    Work.Params = Params;
  }

  Result run() override { return resultOf(exec::run(Work)); }

private:
  exec::Launch Work;
  std::array<char, 192> Small;
  std::vector<char> Large;
};

std::string findExtentFlaw(std::string_view Noun, abi::Dim3 Size, std::span<const int, 3> Limits) {
  const abi::Dim3 Largest{static_cast<uint32_t>(Limits[0]), static_cast<uint32_t>(Limits[1]),
                          static_cast<uint32_t>(Limits[2])};
  const bool IsEmpty = Size.X == 0 || Size.Y == 0 || Size.Z == 0;
  if (!IsEmpty && Size.X <= Largest.X && Size.Y <= Largest.Y && Size.Z <= Largest.Z)
    return {};
  return "its " + std::string(Noun) + " " + report::triple(Size) +
         (IsEmpty ? " is empty" : " does not fit in " + report::triple(Largest));
}

size_t constantSizeOf(const abi::Image &Image) {
  size_t Total = 0;
  for (const abi::Variable &Variable : std::span(Image.Variables, Image.VariableCount))
    if (Variable.Kind == abi::VariableKind::Constant)
      Total += Variable.Size;
  return Total;
}

} // namespace

Function::Function(const abi::Image &Image, const abi::Kernel &Kernel, const uint64_t *Variables)
    : Image(Image), Kernel(Kernel), Variables(Variables), Code(exec::loadKernel(Image, Kernel)) {
  resetAttributes();
}

unsigned Function::maxThreadsPerBlock() const {
  const unsigned DeviceLimit = device::properties().maxThreadsPerBlock;
  return Kernel.MaxThreads == 0 ? DeviceLimit : std::min(Kernel.MaxThreads, DeviceLimit);
}

std::string Function::findFlaw(const LaunchShape &Shape) const {
  const cudaDeviceProp &Device = device::properties();
  if (std::string Flaw = findExtentFlaw("grid", Shape.Grid, Device.maxGridSize); !Flaw.empty())
    return Flaw;
  if (std::string Flaw = findExtentFlaw("block", Shape.Block, Device.maxThreadsDim); !Flaw.empty())
    return Flaw;

  const uint32_t Threads = Shape.Block.X * Shape.Block.Y * Shape.Block.Z;
  if (const unsigned Most = maxThreadsPerBlock(); Threads > Most)
    return "its block " + report::triple(Shape.Block) + " has " + std::to_string(Threads) +
           " threads, and " + (Most == Kernel.MaxThreads ? "__launch_bounds__" : "the device") +
           " allows " + std::to_string(Most);

  if (const int Most = MaxDynamicShared;
      Most < 0 || Shape.DynamicSharedSize > static_cast<size_t>(Most))
    return "it asks for " + report::counted(Shape.DynamicSharedSize, "byte") +
           " of dynamic shared memory, and its cudaFuncAttributeMaxDynamicSharedMemorySize is " +
           std::to_string(Most);
  return {};
}

cudaError_t Function::launch(const LaunchShape &Shape, void *const *Arguments,
                             const stream::StreamRef &Target) const {
  const bool LacksArguments = Kernel.ParameterCount != 0 && !Arguments;
  const std::string Flaw = LacksArguments ? "its array of arguments is null" : findFlaw(Shape);
  if (!Flaw.empty()) {
    report::submitFromHost(report::Kind::BadLaunch, "kernel '" + std::string(Kernel.DisplayName) +
                                                        "' is not launched: " + Flaw);
    return cudaErrorInvalidValue;
  }
  const exec::Launch Description{.Kernel = Code.get(),
                                 .Grid = Shape.Grid,
                                 .Block = Shape.Block,
                                 .DynamicSharedSize =
                                     static_cast<uint32_t>(Shape.DynamicSharedSize),
                                 .Params = nullptr,
                                 .Variables = Variables,
                                 .StackLimit = device::settings().StackSize};
  stream::Scheduler::get().enqueue(Target,
                                   std::make_unique<KernelLaunch>(Kernel, Description, Arguments));
  return cudaSuccess;
}

cudaFuncAttributes Function::attributes() const {
  const cudaDeviceProp &Device = device::properties();
  cudaFuncAttributes Result{};
  Result.sharedSizeBytes = Kernel.StaticSharedSize;
  Result.constSizeBytes = constantSizeOf(Image);
  Result.localSizeBytes = Kernel.LocalSize;
  Result.maxThreadsPerBlock = static_cast<int>(maxThreadsPerBlock());
  Result.numRegs = RegistersPerThread;
  Result.ptxVersion = static_cast<int>(Image.Architecture);
  Result.binaryVersion = 10 * Device.major + Device.minor;
  Result.maxDynamicSharedSizeBytes = MaxDynamicShared;
  Result.preferredShmemCarveout = SharedCarveout;
  return Result;
}

cudaError_t Function::setAttribute(cudaFuncAttribute Attribute, int Value) {
  if (Attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    if (Value < 0 ||
        size_t{Kernel.StaticSharedSize} + Value > device::properties().sharedMemPerBlockOptin)
      return cudaErrorInvalidValue;
    MaxDynamicShared = Value;
    return cudaSuccess;
  }
  if (Attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    if (Value < cudaSharedmemCarveoutDefault || Value > cudaSharedmemCarveoutMaxShared)
      return cudaErrorInvalidValue;
    SharedCarveout = Value;
    return cudaSuccess;
  }
  if (Attribute < cudaFuncAttributeClusterDimMustBeSet || Attribute >= cudaFuncAttributeMax)
    return cudaErrorInvalidValue;
  report::printError("cudaFuncSetAttribute: thread block clusters are not implemented");
  return cudaErrorNotSupported;
}

void Function::resetAttributes() {
  MaxDynamicShared =
      static_cast<int>(device::properties().sharedMemPerBlock - Kernel.StaticSharedSize);
  SharedCarveout = cudaSharedmemCarveoutDefault;
}

} // namespace waste::module
