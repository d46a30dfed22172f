#include "devrt/core/module/KernelLaunch.h"

#include "devrt/base/report/Timeout.h"
#include "devrt/core/device/Properties.h"
#include "devrt/core/launch/Run.h"
#include "devrt/core/module/Family.h"
#include "devrt/core/texture/References.h"

#include <algorithm>
#include <cstring>

namespace waste::module {
namespace {

using stream::Operation;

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
  case exec::Outcome::TensorMemoryLeak:
    return {cudaErrorTensorMemoryLeak, true};
  case exec::Outcome::IllegalInstruction:
    return {cudaErrorIllegalInstruction, true};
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

} // namespace

KernelLaunch::KernelLaunch(const Function &Kernel, const LaunchShape &Shape, void *const *Arguments)
    : Operation(natureOf(Kernel.kernel())), Kernel(Kernel), Shape(Shape),
      Home(Kernel.context().ref()), StackLimit(Home->Chosen.StackSize) {
  // Aligning by hand is cheaper than an aligned allocation.
  constexpr size_t Alignment = 64;
  const abi::Kernel &Layout = Kernel.kernel();
  size_t Space = Layout.ParamsSize + Alignment;
  void *Start = Small.data();
  if (Space > Small.size()) {
    Large.resize(Space);
    Start = Large.data();
  }
  Params = {static_cast<char *>(std::align(Alignment, Layout.ParamsSize, Start, Space)),
            Layout.ParamsSize};
  std::ranges::fill(Params, 0);
  for (const abi::Parameter &Parameter : std::span(Layout.Parameters, Layout.ParameterCount))
    std::memcpy(Params.data() + Parameter.Offset, *Arguments++, Parameter.Size);
  if (texture::hasReferences())
    copyReferences();
}

void KernelLaunch::copyReferences() {
  const abi::Image &Image = Kernel.image();
  for (size_t I = 0; I < Image.VariableCount; ++I) {
    if (Image.Variables[I].Kind != abi::VariableKind::Managed)
      continue;
    auto Copy = texture::copyOfReference(Kernel.Variables[I], Image.Variables[I].Size);
    if (!Copy)
      continue;
    if (OwnVariables.empty())
      OwnVariables.assign(Kernel.Variables, Kernel.Variables + Image.VariableCount);
    OwnVariables[I] = *Copy;
    References.push_back(std::move(Copy));
  }
}

bool KernelLaunch::isDependent() const {
  return std::ranges::any_of(Tuning, [](const cudaLaunchAttribute &Each) {
    return Each.id == cudaLaunchAttributeProgrammaticStreamSerialization &&
           Each.val.programmaticStreamSerializationAllowed != 0;
  });
}

Operation::Result KernelLaunch::run() {
  return Home->isDestroyed() ? Result{cudaErrorContextIsDestroyed} : Family::run(*this);
}

Operation::Result KernelLaunch::runBlocks(Family &Children) {
  static std::atomic<uint32_t> Launches = 0;
  const report::RunningKernel Running(Kernel.kernel().DisplayName, Shape.Caller);
  return resultOf(launch::run(
      Kernel.Code,
      {.Kernel = &Kernel.kernel(),
       .Grid = Shape.Grid,
       .Block = Shape.Block,
       .DynamicSharedSize = static_cast<uint32_t>(Shape.DynamicSharedSize),
       .Params = Params.data(),
       .Variables = OwnVariables.empty() ? Kernel.Variables : OwnVariables.data(),
       .StackLimit = StackLimit,
       .Cluster = Shape.Cluster,
       .IsCooperative = Shape.IsCooperative,
       .Multiprocessors = static_cast<uint32_t>(device::properties().multiProcessorCount),
       .Number = ++Launches,
       .Caller = Shape.Caller,
       .Heap = Home.get(),
       .Children = &Children,
       .ShownPace = stream::paceOfRunning(),
       .IsCalledOff = stream::callOffOfRunning(),
       .IfAlone = stream::ifRunningAlone}));
}

} // namespace waste::module
