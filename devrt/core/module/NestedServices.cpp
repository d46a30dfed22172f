// The services behind the runtime API in kernels. Each runs on behalf of one device thread.
#include "headers/waste/nested/services.h"

#include "devrt/core/device/Occupancy.h"
#include "devrt/core/device/Properties.h"
#include "devrt/core/module/Family.h"
#include "devrt/core/module/LaunchRules.h"
#include "devrt/engine/exec/KernelReports.h"
#include "devrt/memory/Copy.h"
#include "devrt/memory/DeviceView.h"
#include "devrt/observers/check/Contents.h"
#include "headers/cuda_device_runtime_api.h"

using namespace waste;
using namespace waste::module;
using __waste::DeviceQuery;

namespace {

uint64_t flatten(waste::abi::Dim3 Index, waste::abi::Dim3 Size) {
  return Index.X + uint64_t{Size.X} * (Index.Y + uint64_t{Size.Y} * Index.Z);
}

/// The device thread that is calling. While this exists, its device is the current one.
class Caller {
public:
  ThreadState &state() const { return Members.stateOf(Block, Thread); }

  const module::Function *findKernel(size_t Name) const {
    return Name ? Members.Parent.Kernel.sibling(static_cast<const char *>(__wasteHostPointer(Name)))
                : nullptr;
  }

  cudaError_t refuse(const void *Site, report::Kind What, const std::string &Subject,
                     const module::Refusal &Flaw) const {
    exec::reportFromKernel(Self, *static_cast<const waste::abi::Site *>(Site),
                           {What, Subject, "asked for", {{{}, Flaw.Why}}, true});
    return state().LastError = Flaw.Error;
  }

  void add(Child Work, cudaStream_t Stream) const {
    Work.ParentBlock = Block;
    Members.add(std::move(Work), Stream == cudaStreamTailLaunch);
  }

  exec::BlockRunner &Self = *exec::BlockRunner::running();
  Family &Members = *Self.grid().Work.Children;
  const uint64_t Block = flatten(Self.block().BlockIdx, Self.block().GridDim);
  const uint32_t Thread = flatten(Self.block().ThreadIdx, Self.block().BlockDim);
  device::Context &Home = Members.Parent.Kernel.context();
};

std::optional<memory::Box> resolve(const __waste::ChildBox &Given, memory::Extent Size) {
  const memory::Pitches Pitch{Given.pitch, Given.pitch * Given.rows_in_slice};
  const std::optional<memory::Region> Found = memory::findRegion(Given.address);
  if (!Found || Given.pitch < Size.Width ||
      memory::spanOf(Pitch, Size) > Found->Begin + Found->Size - Given.address)
    return std::nullopt;
  return memory::Box{Found->Memory + (Given.address - Found->Begin), Pitch};
}

void tellChecks(const __waste::ChildTransfer &Done) {
  for (size_t Slice = 0; Slice < Done.extent.depth; ++Slice) {
    for (size_t Row = 0; Row < Done.extent.height; ++Row) {
      auto RowOf = [&](const __waste::ChildBox &Box) {
        return Box.address + (Slice * Box.rows_in_slice + Row) * Box.pitch;
      };
      if (Done.from.address != 0)
        check::noteCopy(RowOf(Done.to), RowOf(Done.from), Done.extent.width);
      else
        check::noteWrite(RowOf(Done.to), Done.extent.width);
    }
  }
}

long negated(cudaError_t Error) { return -static_cast<long>(Error); }

} // namespace

void __waste_nested_configure(const __waste::ChildShape *Shape) noexcept {
  const dim3 Grid = Shape->grid, Block = Shape->block;
  Caller().state().Configurations.push_back(
      {{{Grid.x, Grid.y, Grid.z}, {Block.x, Block.y, Block.z}, Shape->shared_size}, Shape->stream});
}

cudaError_t __waste_nested_launch(const void *Site, size_t Name, size_t Parameters) noexcept {
  const Caller From;
  std::vector<Configuration> &Pushed = From.state().Configurations;
  if (Pushed.empty())
    return From.refuse(Site, report::Kind::BadLaunch, "refused launch",
                       {cudaErrorMissingConfiguration, "a kernel is called without <<<...>>>"});
  auto [Shape, Stream] = Pushed.back();
  Pushed.pop_back();
  const module::Function *Kernel = From.findKernel(Name);
  if (!Kernel)
    return From.refuse(Site, report::Kind::BadLaunch, "refused launch",
                       {cudaErrorInvalidDeviceFunction, "the pointer is not to a kernel"});

  const waste::abi::Kernel &Layout = Kernel->kernel();
  Shape.Caller = From.Members.Parent.Shape.Caller;
  if (std::optional<module::Refusal> Flaw = module::completeShape(Kernel->attributes(), Shape))
    return From.refuse(Site, report::Kind::BadLaunch,
                       "refused launch of '" + std::string(Layout.DisplayName) + "'",
                       {cudaErrorInvalidConfiguration, Flaw->Why});
  if (std::optional<module::Refusal> Flaw = Kernel->checkCode(Shape.Block))
    return From.refuse(Site, report::Kind::CannotRun,
                       "launch of '" + std::string(Layout.DisplayName) + "', which cannot run,",
                       *Flaw);

  std::vector<void *> Arguments;
  for (const waste::abi::Parameter &Parameter : std::span(Layout.Parameters, Layout.ParameterCount))
    Arguments.push_back(static_cast<char *>(__wasteHostPointer(Parameters)) + Parameter.Offset);
  From.add({.Launch = std::make_unique<module::KernelLaunch>(*Kernel, Shape, Arguments.data())},
           Stream);
  return cudaSuccess;
}

cudaError_t __waste_nested_transfer(const void *Site,
                                    const __waste::ChildTransfer *Asked) noexcept {
  const Caller From;
  const memory::Extent Size{Asked->extent.width, Asked->extent.height, Asked->extent.depth};
  if (Size.isEmpty())
    return cudaSuccess;
  const bool IsFill = Asked->from.address == 0;
  const std::optional<memory::Box> To = resolve(Asked->to, Size);
  const std::optional<memory::Box> Source = resolve(Asked->from, Size);
  if (!To || (!IsFill && !Source))
    return From.refuse(
        Site, report::Kind::BadCopy, IsFill ? "refused fill" : "refused copy",
        {cudaErrorInvalidValue, std::string(To ? "the source" : "the destination") +
                                    " is not within one allocation of global memory"});
  auto Perform = [To = *To, Source, Size, Transfer = *Asked] {
    if (Source)
      memory::copy(To, *Source, Size);
    else
      memory::fill(To, static_cast<uint8_t>(Transfer.value), Size);
    tellChecks(Transfer);
  };
  From.add({.Transfer = Perform}, Asked->stream);
  return cudaSuccess;
}

cudaError_t __waste_nested_wait() noexcept {
  const Caller From;
  return From.Members.runChildrenOf(From.Block);
}

cudaError_t __waste_nested_last_error(bool Replace, cudaError_t Error) noexcept {
  const Caller From;
  const cudaError_t Last = From.Members.lastErrorOf(From.Block, From.Thread);
  if (Replace && Error != Last)
    From.state().LastError = Error;
  return Last;
}

long __waste_nested_query(DeviceQuery What, int Argument, int Device) noexcept {
  static std::atomic<long> NextHandle = 0x100;
  const Caller From;
  switch (What) {
  case DeviceQuery::Device:
    return From.Home.Device;
  case DeviceQuery::DeviceCount:
    return device::visibleCount();
  case DeviceQuery::Attribute: {
    if (!device::exists(Device))
      return negated(cudaErrorInvalidDevice);
    const std::optional<int> Value = device::attribute(cudaDeviceAttr(Argument), Device);
    return Value ? *Value : negated(cudaErrorInvalidValue);
  }
  case DeviceQuery::Limit: {
    size_t Value = 0;
    const cudaError_t Error = From.Home.getLimit(cudaLimit(Argument), Value);
    return Error == cudaSuccess ? static_cast<long>(Value) : negated(Error);
  }
  case DeviceQuery::CacheConfig:
    return From.Home.Chosen.CacheConfig;
  case DeviceQuery::NewHandle:
    return NextHandle++;
  }
  return negated(cudaErrorInvalidValue);
}

long __waste_nested_occupancy(size_t Name, int BlockSize, size_t SharedSize) noexcept {
  const Caller From;
  const module::Function *Kernel = From.findKernel(Name);
  if (!Kernel || BlockSize <= 0)
    return negated(Kernel ? cudaErrorInvalidValue : cudaErrorInvalidDeviceFunction);
  return device::activeBlocks(Kernel->attributesForOccupancy(), BlockSize, SharedSize);
}

cudaError_t __waste_nested_attributes(size_t Name, cudaFuncAttributes *Result) noexcept {
  const Caller From;
  const module::Function *Kernel = From.findKernel(Name);
  if (!Kernel)
    return cudaErrorInvalidDeviceFunction;
  *Result = Kernel->attributes();
  return cudaSuccess;
}
