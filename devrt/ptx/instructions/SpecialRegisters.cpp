// The registers that tell a thread where and when it runs.
#include "devrt/ptx/instructions/Instructions.h"

#include <algorithm>

namespace waste::ptx {
namespace {

/// The most that a GPU has room for; programs size arrays by these.
constexpr uint32_t WarpIdCount = 64, MultiprocessorIdCount = 256;
/// As on an H100.
constexpr uint32_t SharedUnit = 128, ReservedSharedSize = 1024;

using Reader = Value (*)(Expansion &, unsigned Component);

template <Service Id> Value fromService(Expansion &E, unsigned Component) {
  return E.service(Id, {E.constant(32, Component)});
}

constexpr Reader ThreadIdx = fromService<Service::ThreadIdx>,
                 BlockIdx = fromService<Service::BlockIdx>,
                 BlockDim = fromService<Service::BlockDim>, GridDim = fromService<Service::GridDim>;

Value clusterDim(Expansion &E, unsigned I) { return E.fact(abi::ClusterDim, I); }

Value blockInCluster(Expansion &E, unsigned I) {
  Value Block = BlockIdx(E, I);
  return Block % clusterDim(E, I);
}

/// Numbers the points of a shape with x counting fastest.
Value rankOf(Expansion &E, Reader Index, Reader Shape) {
  Value Rank = Index(E, 2);
  for (unsigned I : {1, 0}) {
    Rank = Rank * Shape(E, I);
    Rank = Rank + Index(E, I);
  }
  return Rank;
}

Value sharedSize(Expansion &E) {
  Value Static = E.fact(abi::StaticSharedSize);
  return Static + E.fact(abi::DynamicSharedSize);
}

Value ownBit(Expansion &E) { return E.constant(32, 1) << E.lane(); }
Value clock(Expansion &E, unsigned) { return E.service(Service::Clock); }
Value highClock(Expansion &E, unsigned) { return clock(E, 0) >> 32; }

Value addressOfWorkspace(Expansion &E, std::string_view Name) {
  std::optional<Symbol> Workspace = E.Known.find(Name);
  if (!Workspace)
    E.refuse("the registers of cooperative groups in an asm statement");
  return E.genericAddress(*Workspace);
}

/// Cooperative groups build the grid's barrier on a word of memory that a cooperative launch names.
/// The barrier leaves the word as it found it, so one serves for all launches.
Value gridWorkspace(Expansion &E) {
  return E.select(differs(E.fact(abi::IsCooperative), 0), addressOfWorkspace(E, GridWorkspaceName),
                  0);
}

/// Their tiles of several warps use shared memory that a GPU sets aside.
Value tileWorkspace(Expansion &E, unsigned) {
  return addressOfWorkspace(E, TileWorkspaceName) - E.service(Service::SharedBase);
}

#define READER(Result) [](Expansion &E, [[maybe_unused]] unsigned I) { return Result; }

struct SpecialRegister {
  std::string_view Name;
  Reader Read;
  bool HasComponents = false;
};

constexpr SpecialRegister Table[] = {
    {"%tid", ThreadIdx, true},
    {"%ntid", BlockDim, true},
    {"%ctaid", BlockIdx, true},
    {"%nctaid", GridDim, true},
    {"%laneid", READER(E.lane())},
    {"%warpid", READER(rankOf(E, ThreadIdx, BlockDim) / abi::WarpSize)},
    {"%nwarpid", READER(E.constant(32, WarpIdCount))},
    {"%smid", READER(E.fact(abi::Multiprocessor))},
    {"%nsmid", READER(E.constant(32, MultiprocessorIdCount))},
    {"%lanemask_eq", READER(ownBit(E))},
    {"%lanemask_lt", READER(ownBit(E) - 1)},
    {"%lanemask_le", READER(ownBit(E) * 2 - 1)},
    {"%lanemask_ge", READER(-ownBit(E))},
    {"%lanemask_gt", READER(-(ownBit(E) * 2))},
    {"%clock", clock},
    {"%clock64", clock},
    {"%clock_hi", highClock},
    {"%globaltimer", clock},
    {"%globaltimer_lo", clock},
    {"%globaltimer_hi", highClock},
    {"%dynamic_smem_size", READER(E.fact(abi::DynamicSharedSize))},
    {"%total_smem_size", READER((sharedSize(E) + (SharedUnit - 1)) & -SharedUnit)},
    {"%aggr_smem_size", READER(sharedSize(E) + ReservedSharedSize)},
    {"%gridid", READER(E.fact(abi::LaunchNumber))},
    {"%is_explicit_cluster", READER(differs(E.fact(abi::HasClusters), 0))},
    {"%cluster_nctaid", clusterDim, true},
    {"%cluster_ctaid", blockInCluster, true},
    {"%clusterid", READER(BlockIdx(E, I) / clusterDim(E, I)), true},
    {"%nclusterid", READER(GridDim(E, I) / clusterDim(E, I)), true},
    {"%cluster_ctarank", READER(rankOf(E, blockInCluster, clusterDim))},
    {"%cluster_nctarank", READER(clusterDim(E, 0) * clusterDim(E, 1) * clusterDim(E, 2))},
    {"%reserved_smem_offset_0", tileWorkspace},
    {"%reserved_smem_offset_1", tileWorkspace},
    {"%reserved_smem_offset_begin", tileWorkspace},
    {"%reserved_smem_offset_end", READER(tileWorkspace(E, 0) + TileWorkspaceSize)},
    {"%reserved_smem_offset_cap", READER(E.constant(32, TileWorkspaceSize))},
    {"%current_graph_exec", READER(E.constant(64, 0))},
    {"%envreg1", READER(gridWorkspace(E) >> 32)},
    {"%envreg2", READER(gridWorkspace(E) & UINT32_MAX)}};

#undef READER

/// The counters of a profiler that is not running, and what a driver may leave for its own use.
bool isAlwaysZero(std::string_view Name) {
  auto [Stem, Number] = splitRangeName(
      Name.starts_with("%pm") && Name.ends_with("_64") ? Name.substr(0, Name.size() - 3) : Name);
  return (Stem == "%pm" && Number < 8) || (Stem == "%envreg" && Number < 32);
}

} // namespace

bool hasComponents(std::string_view Name) {
  const SpecialRegister *Row = std::ranges::find(Table, Name, &SpecialRegister::Name);
  return Row != std::end(Table) && Row->HasComponents;
}

std::optional<Value> readSpecialRegister(Expansion &E, std::string_view Name,
                                         std::string_view Selector) {
  for (const SpecialRegister &Row : Table) {
    if (Row.Name != Name)
      continue;
    if (!Row.HasComponents)
      return Row.Read(E, 0);
    size_t Component = Selector.size() == 1 ? std::string_view("xyzw").find(Selector) : SIZE_MAX;
    if (Component > 3)
      E.fail(quoted(Name) + " needs .x, .y or .z");
    return Component == 3 ? E.constant(32, 0) : Row.Read(E, Component);
  }
  if (isAlwaysZero(Name))
    return E.constant(32, 0);
  return std::nullopt;
}

} // namespace waste::ptx
