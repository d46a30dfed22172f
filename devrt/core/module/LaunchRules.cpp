#include "devrt/core/module/LaunchRules.h"

#include "devrt/base/options/Targets.h"
#include "devrt/base/report/HostFinding.h"
#include "devrt/base/report/Wording.h"
#include "devrt/core/device/Occupancy.h"
#include "devrt/core/device/Properties.h"
#include "devrt/core/module/KernelLaunch.h"
#include "devrt/memory/Describe.h"
#include "devrt/memory/Memory.h"
#include "devrt/ptx/Image.h"

#include <cstring>
#include <utility>

namespace waste::module {
namespace {

using report::triple;
using std::to_string;
using Verdict = std::optional<Refusal>;

constexpr int FirstWithDoubles = 13;

uint64_t volumeOf(abi::Dim3 Size) { return uint64_t{Size.X} * Size.Y * Size.Z; }

bool serves(const abi::Image &Image, const CodeTarget &Picked) {
  if (Image.Version > 1 && Image.Served)
    return listsTarget(Image.Served, Picked.Text);
  return std::cmp_equal(Image.Architecture, Picked.Number);
}

Verdict checkExtent(const char *Noun, abi::Dim3 Size, std::span<const int, 3> Limits) {
  const abi::Dim3 Largest{static_cast<uint32_t>(Limits[0]), static_cast<uint32_t>(Limits[1]),
                          static_cast<uint32_t>(Limits[2])};
  const bool IsEmpty = Size.X == 0 || Size.Y == 0 || Size.Z == 0;
  if (!IsEmpty && Size.X <= Largest.X && Size.Y <= Largest.Y && Size.Z <= Largest.Z)
    return std::nullopt;
  return Refusal{cudaErrorInvalidValue,
                 "its " + std::string(Noun) + " " + triple(Size) +
                     (IsEmpty ? " is empty" : " does not fit in " + triple(Largest))};
}

Verdict checkBlock(const cudaFuncAttributes &Kernel, const LaunchShape &Shape) {
  const cudaDeviceProp &Device = device::properties();
  if (Verdict Flaw = checkExtent("block", Shape.Block, Device.maxThreadsDim))
    return Flaw;
  const int Most = Kernel.maxThreadsPerBlock;
  if (const uint64_t Threads = volumeOf(Shape.Block); std::cmp_greater(Threads, Most))
    return Refusal{cudaErrorInvalidValue,
                   "its block " + triple(Shape.Block) + " has " + to_string(Threads) +
                       " threads, and " +
                       (Most < Device.maxThreadsPerBlock ? "__launch_bounds__" : "the device") +
                       " allows " + to_string(Most)};
  if (Kernel.maxDynamicSharedSizeBytes < 0)
    return Refusal{cudaErrorInvalidValue,
                   "its shared variables take " + to_string(Kernel.sharedSizeBytes) +
                       " bytes, and the device allows " + to_string(Device.sharedMemPerBlock)};
  if (std::cmp_greater(Shape.DynamicSharedSize, Kernel.maxDynamicSharedSizeBytes))
    return Refusal{cudaErrorInvalidValue, "it asks for " +
                                              report::counted(Shape.DynamicSharedSize, "byte") +
                                              " of dynamic shared memory, and its "
                                              "cudaFuncAttributeMaxDynamicSharedMemorySize is " +
                                              to_string(Kernel.maxDynamicSharedSizeBytes)};
  return std::nullopt;
}

abi::Dim3 requiredClusterOf(const cudaFuncAttributes &Kernel) {
  return {static_cast<uint32_t>(Kernel.requiredClusterWidth),
          static_cast<uint32_t>(Kernel.requiredClusterHeight),
          static_cast<uint32_t>(Kernel.requiredClusterDepth)};
}

Verdict checkCluster(const cudaFuncAttributes &Kernel, const LaunchShape &Shape) {
  const abi::Dim3 Cluster = Shape.Cluster;
  auto Refuse = [](std::string Why) {
    return Refusal{cudaErrorInvalidClusterSize, std::move(Why)};
  };
  if ((Cluster.X | Cluster.Y | Cluster.Z) == 0)
    return Kernel.clusterDimMustBeSet != 0 ? Verdict(Refuse("it needs a cluster size")) : Verdict();
  if (device::properties().clusterLaunch == 0)
    return Refuse("the device has no clusters");
  const std::string Its = "its cluster " + triple(Cluster);
  if (volumeOf(Cluster) == 0)
    return Refuse(Its + " is empty");
  if (const abi::Dim3 Required = requiredClusterOf(Kernel);
      Required.X != 0 &&
      (Cluster.X != Required.X || Cluster.Y != Required.Y || Cluster.Z != Required.Z))
    return Refuse(Its + " is not the one that the kernel requires");
  if (Shape.Grid.X % Cluster.X != 0 || Shape.Grid.Y % Cluster.Y != 0 ||
      Shape.Grid.Z % Cluster.Z != 0)
    return Refuse(Its + " does not divide its grid " + triple(Shape.Grid));
  if (const int Most = device::largestCluster(Kernel); std::cmp_greater(volumeOf(Cluster), Most))
    return Refuse(Its + " has more than " + to_string(Most) + " blocks");
  return std::nullopt;
}

Verdict checkCooperation(cudaFuncAttributes Kernel, const LaunchShape &Shape) {
  // A device may overrule the preference.
  Kernel.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  const cudaDeviceProp &Device = device::properties();
  if (Device.cooperativeLaunch == 0)
    return Refusal{cudaErrorNotSupported, "the device has no cooperative launches"};
  const int Most = Device.multiProcessorCount *
                   device::activeBlocks(Kernel, static_cast<int>(volumeOf(Shape.Block)),
                                        Shape.DynamicSharedSize);
  if (std::cmp_less_equal(volumeOf(Shape.Grid), Most))
    return std::nullopt;
  return Refusal{cudaErrorCooperativeLaunchTooLarge,
                 "its " + to_string(volumeOf(Shape.Grid)) +
                     " blocks must all run at once, and the device holds " + to_string(Most),
                 "size a cooperative grid by cudaOccupancyMaxActiveBlocksPerMultiprocessor times "
                 "multiProcessorCount"};
}

} // namespace

const abi::Image *chooseImage(const abi::Image *First) {
  const Card *Named = runOptions().NamedCard;
  if (!Named || First->Version < 2 || !First->Next)
    return First;
  const CodeTarget Picked = pickTarget(First->Architectures, Named->Capability);
  for (const abi::Image *Each = First->Next; Each; Each = Each->Next)
    if (serves(*Each, Picked))
      return Each;
  return First;
}

int architectureOf(const abi::Image &Image) {
  if (const Card *Named = runOptions().NamedCard; Named && Image.Architectures)
    if (const CodeTarget Picked = pickTarget(Image.Architectures, Named->Capability);
        !Picked.Text.empty() && serves(Image, Picked))
      return Picked.Number;
  return static_cast<int>(Image.Architecture);
}

Verdict checkArchitecture(std::string_view Targets) {
  const Card *Named = runOptions().NamedCard;
  if (!Named || Targets.empty() || !pickTarget(Targets, Named->Capability).Text.empty())
    return std::nullopt;
  std::string Names;
  for (const CodeTarget &Each : splitTargets(Targets))
    Names.append(Names.empty() ? "sm_" : ", sm_").append(Each.Text.substr(0, Each.Text.find('r')));
  std::string Advice = "build it with -arch=sm_" + to_string(Named->Capability);
  if (Named->Capability < FirstWithDoubles)
    Advice += "; this card has no double precision, so doubles are then demoted to float";
  return Refusal{cudaErrorNoKernelImageForDevice,
                 "it was built for " + Names + ", and the " + std::string(Named->Product) +
                     " has compute capability " + Named->capabilityText(),
                 Advice};
}

Verdict completeShape(const cudaFuncAttributes &Kernel, LaunchShape &Shape) {
  if ((Shape.Cluster.X | Shape.Cluster.Y | Shape.Cluster.Z) == 0)
    Shape.Cluster = requiredClusterOf(Kernel);
  if (Verdict Flaw = checkExtent("grid", Shape.Grid, device::properties().maxGridSize))
    return Flaw;
  if (Verdict Flaw = checkBlock(Kernel, Shape))
    return Flaw;
  if (Verdict Flaw = checkCluster(Kernel, Shape))
    return Flaw;
  return Shape.IsCooperative ? checkCooperation(Kernel, Shape) : std::nullopt;
}

Verdict checkDirectives(const abi::Image &Image, const abi::Kernel &Kernel,
                        const LaunchShape &Shape) {
  if (Kernel.MaxClusterSize != 0 && volumeOf(Shape.Cluster) > Kernel.MaxClusterSize)
    return Refusal{cudaErrorInvalidClusterSize,
                   "its cluster " + triple(Shape.Cluster) + " has more than the " +
                       to_string(Kernel.MaxClusterSize) + " blocks that __launch_bounds__ allows"};
  const ptx::Image *Ptx = ptx::Image::of(Image);
  if (!Ptx)
    return std::nullopt;
  const ptx::Function &Entry = Ptx->programOf(Kernel)->Functions[0];
  if (Entry.Block.X != 0 && std::memcmp(&Entry.Block, &Shape.Block, sizeof Shape.Block) != 0)
    return Refusal{cudaErrorInvalidValue, "its block " + triple(Shape.Block) + " is not the " +
                                              triple(Entry.Block) + " that .reqntid requires"};
  if (Entry.NeedsCluster && volumeOf(Shape.Cluster) == 0)
    return Refusal{cudaErrorInvalidClusterSize, "it needs a cluster size"};
  return std::nullopt;
}

void checkCompiledArchitecture(const abi::Image &Image, const KernelLaunch &Launch) {
  const Card *Named = runOptions().NamedCard;
  if (!Named || !Image.Architectures || ptx::Image::of(Image))
    return;
  const CodeTarget Picked = pickTarget(Image.Architectures, Named->Capability);
  if (Picked.Text.empty() || serves(Image, Picked))
    return;
  report::submitAt(Launch.Shape.Caller,
                   {report::Kind::WrongArch,
                    {},
                    "kernel '" + std::string(Launch.Kernel.kernel().DisplayName) +
                        "' runs its code for sm_" + to_string(Image.Architecture) +
                        ", though the " + std::string(Named->Product) + " would run that for sm_" +
                        to_string(Picked.Number),
                    "",
                    {{{},
                      "that one was not compiled; build it with -arch=sm_" +
                          to_string(Named->Capability) + " alone"}},
                    /*GpuReports=*/false,
                    /*IsWarning=*/true});
}

void checkPeerAccess(const KernelLaunch &Launch) {
  const device::Context &Home = Launch.Kernel.context();
  const unsigned Reachable = Home.Chosen.EnabledPeers | 1U << Home.Device;
  const std::span<const char> Params = Launch.arguments();
  for (size_t Offset = 0; Offset + sizeof(uint64_t) <= Params.size(); Offset += sizeof(uint64_t)) {
    uint64_t Address = 0;
    std::memcpy(&Address, &Params[Offset], sizeof Address);
    const std::optional<memory::Allocation> Known = memory::findAllocation(Address);
    if (!Known || Known->From != memory::Origin::Device || (Reachable >> Known->Device & 1) != 0)
      continue;
    std::vector<report::Note> Notes = memory::noteOrigin(Address);
    Notes.push_back({{}, "on a GPU, using it needs cudaDeviceEnablePeerAccess"});
    report::submitAt(Launch.Shape.Caller,
                     {report::Kind::PeerAccess,
                      {},
                      "kernel '" + std::string(Launch.Kernel.kernel().DisplayName) +
                          "' on device " + to_string(Home.Device) + " is given " +
                          memory::describe(*Known) + " of device " + to_string(Known->Device),
                      "",
                      std::move(Notes),
                      /*GpuReports=*/true,
                      /*IsWarning=*/true});
  }
}

} // namespace waste::module
