#include "devrt/engine/exec/KernelMemory.h"

#include "devrt/engine/exec/ClusterRunner.h"

namespace waste::exec {
namespace {

KernelRegion ownRegion(const char *Memory, uint64_t Size, AddressSpace Space) {
  return {{reinterpret_cast<uint64_t>(Memory), Size, const_cast<char *>(Memory),
           Space == AddressSpace::Params},
          Space};
}

struct NearestShared {
  abi::SharedVariable Variable;
  char *Memory;
  int64_t Offset; ///< Of the address, from the variable's start.
};

/// Nothing if Address lies outside the cluster's shared memory and the gaps in it.
std::optional<NearestShared> nearestShared(const BlockRunner &Self, uint64_t Address) {
  const abi::Code &Code = *Self.grid().Code;
  abi::SharedVariable Nearest{nullptr, Code.DynamicSharedOffset,
                              Self.block().Facts[abi::DynamicSharedSize]};
  const ClusterRunner &Cluster = Self.cluster();
  // Anything may lie behind the last block's own part.
  if (!Cluster.holds(Address) && Cluster.rankOf(Address) >= Cluster.size() - 1)
    return std::nullopt;
  const uint32_t Offset = Cluster.offsetOf(Address);
  if (Cluster.isInTensorMemory(Address))
    Nearest = {nullptr, Cluster.tensorOffset(), ClusterRunner::TensorMemorySize};
  for (const abi::SharedVariable &Variable : std::span(Code.Shared, Code.SharedCount))
    if (Offset < Variable.Offset + Variable.Size + abi::SharedGap / 2) {
      Nearest = Variable;
      break;
    }
  return NearestShared{Nearest, Cluster.shared(Cluster.rankOf(Address)) + Nearest.Offset,
                       static_cast<int64_t>(Offset) - Nearest.Offset};
}

std::string bytes(uint64_t Count) {
  return std::to_string(Count) + (Count == 1 ? " byte" : " bytes");
}

} // namespace

std::optional<KernelRegion> findKernelRegion(const BlockRunner &Self, uint64_t Address) {
  if (std::optional<NearestShared> Near = nearestShared(Self, Address)) {
    KernelRegion Region = ownRegion(Near->Memory, Near->Variable.Size, AddressSpace::Shared);
    return Region.holds(Address, 1) ? std::optional(Region) : std::nullopt;
  }
  std::span<char> Stacks = Self.stacks().mapping();
  for (const KernelRegion &Region :
       {ownRegion(Stacks.data(), Stacks.size(), AddressSpace::Local),
        ownRegion(Self.block().Params, Self.grid().Work.Kernel->ParamsSize, AddressSpace::Params)})
    if (Region.holds(Address, 1))
      return Region;
  if (std::optional<memory::Region> Region = memory::findRegion(Address))
    return KernelRegion{*Region,
                        Region->IsConstant ? AddressSpace::Constant : AddressSpace::Global};
  return std::nullopt;
}

memory::Stray explainKernelStray(const BlockRunner &Self, uint64_t Address, uint64_t Size) {
  std::optional<NearestShared> Near = nearestShared(Self, Address);
  if (!Near)
    return memory::explainStray(Address, Size);
  std::string Object = Near->Variable.Name ? "shared '" + std::string(Near->Variable.Name) + "'"
                                           : "dynamic shared memory";
  return {report::Kind::OutOfBounds,
          describeOverrun(Near->Offset, Near->Variable.Size, Object),
          {},
          false};
}

std::string describeShared(const BlockRunner &Self, uint64_t Address, uint32_t ElementSize) {
  NearestShared Near = *nearestShared(Self, Address);
  if (Self.cluster().isInTensorMemory(Address))
    return "tensor memory at lane " +
           std::to_string(Near.Offset % abi::ColumnBytes / abi::CellBytes) + ", column " +
           std::to_string(Near.Offset / abi::ColumnBytes);
  if (!Near.Variable.Name)
    return "dynamic shared memory at offset " + std::to_string(Near.Offset);
  std::string Name = "shared '" + std::string(Near.Variable.Name) + "'";
  if (Near.Variable.Size == ElementSize)
    return Name;
  return Name + " at offset " + std::to_string(Near.Offset);
}

std::string describeOverrun(int64_t Offset, uint64_t ObjectSize, const std::string &Object) {
  auto Distance = static_cast<uint64_t>(Offset);
  std::string Where = "across the end";
  if (Offset < 0)
    Where = bytes(-Distance) + " before the start";
  else if (Distance >= ObjectSize)
    Where = bytes(Distance - ObjectSize) + " past the end";
  return Where + " of " + Object + " (" + bytes(ObjectSize) + ")";
}

} // namespace waste::exec
