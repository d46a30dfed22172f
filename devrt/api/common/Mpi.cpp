// The program's calls of MPI are led to functions that replace each device pointer by its real
// memory. They treat every argument as a word, so they serve any implementation, whether its
// handles are integers or pointers. As on a GPU, nothing waits for the streams.
#include "devrt/api/common/Mpi.h"

#include "devrt/base/options/Options.h"
#include "devrt/base/platform/Imports.h"
#include "devrt/base/platform/Libraries.h"
#include "devrt/base/report/HostFinding.h"
#include "devrt/base/report/Wording.h"
#include "devrt/memory/DeviceView.h"
#include "devrt/memory/Memory.h"
#include "devrt/observers/check/Contents.h"

#include <array>
#include <atomic>
#include <bit>

namespace waste::api {
namespace {

using Word = uint64_t;
using Arguments = std::array<Word, 13>;
using Function = int(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

/// The parameters have a letter each: a buffer that is read, written or updated; the count, which
/// is followed by its type; or anything else. A capital is a buffer that must hold that count.
struct Routine {
  const char *Name;
  std::string_view Parameters;
};

#define WASTE_MPI(Blocking, Immediate, Parameters)                                                 \
  {"MPI_" #Blocking, Parameters}, { "MPI_" #Immediate, Parameters }
constexpr Routine Routines[] = {WASTE_MPI(Send, Isend, "Rn"),
                                WASTE_MPI(Ssend, Issend, "Rn"),
                                WASTE_MPI(Bsend, Ibsend, "Rn"),
                                WASTE_MPI(Rsend, Irsend, "Rn"),
                                WASTE_MPI(Recv, Irecv, "w"),
                                WASTE_MPI(Mrecv, Imrecv, "w"),
                                WASTE_MPI(Send_init, Ssend_init, "r"),
                                {"MPI_Recv_init", "w"},
                                {"MPI_Sendrecv", "Rn...w"},
                                {"MPI_Sendrecv_replace", "Un"},
                                WASTE_MPI(Bcast, Ibcast, "Un"),
                                WASTE_MPI(Reduce, Ireduce, "Rwn"),
                                WASTE_MPI(Allreduce, Iallreduce, "RUn"),
                                WASTE_MPI(Scan, Iscan, "RUn"),
                                WASTE_MPI(Exscan, Iexscan, "Rwn"),
                                WASTE_MPI(Reduce_scatter, Ireduce_scatter, "rw"),
                                WASTE_MPI(Reduce_scatter_block, Ireduce_scatter_block, "rw"),
                                WASTE_MPI(Gather, Igather, "Rn.w"),
                                WASTE_MPI(Gatherv, Igatherv, "Rn.w"),
                                WASTE_MPI(Allgather, Iallgather, "Rn.w"),
                                WASTE_MPI(Allgatherv, Iallgatherv, "Rn.w"),
                                WASTE_MPI(Scatter, Iscatter, "r..Un"),
                                WASTE_MPI(Scatterv, Iscatterv, "r...Un"),
                                WASTE_MPI(Alltoall, Ialltoall, "r..w"),
                                WASTE_MPI(Alltoallv, Ialltoallv, "r...w"),
                                WASTE_MPI(Alltoallw, Ialltoallw, "r...w"),
                                WASTE_MPI(Neighbor_allgather, Ineighbor_allgather, "Rn.w"),
                                WASTE_MPI(Neighbor_allgatherv, Ineighbor_allgatherv, "Rn.w"),
                                WASTE_MPI(Neighbor_alltoall, Ineighbor_alltoall, "r..w"),
                                WASTE_MPI(Neighbor_alltoallv, Ineighbor_alltoallv, "r...w"),
                                WASTE_MPI(Neighbor_alltoallw, Ineighbor_alltoallw, "r...w"),
                                WASTE_MPI(Put, Rput, "Rn"),
                                WASTE_MPI(Get, Rget, "Un"),
                                WASTE_MPI(Accumulate, Raccumulate, "Rn"),
                                {"MPI_Win_create", "w"},
                                {"MPI_Pack", "Rn.w"},
                                {"MPI_Unpack", "r..Un"}};
#undef WASTE_MPI

std::array<Function *, std::size(Routines)> Originals;

/// Up to the end of the last element.
uint64_t bytesOf(int Count, Word Type) {
  using Query = int(Word, int64_t *, int64_t *);
  static const auto Extent =
                        reinterpret_cast<Query *>(platform::findSymbol("PMPI_Type_get_extent")),
                    TrueExtent = reinterpret_cast<Query *>(
                        platform::findSymbol("PMPI_Type_get_true_extent"));
  int64_t First = 0, Step = 0, Size = 0;
  if (Count <= 0 || Extent(Type, &First, &Step) != 0 || TrueExtent(Type, &First, &Size) != 0)
    return 0;
  return std::max<int64_t>((Count - 1) * Step + First + Size, 0);
}

/// As in a kernel, a small overrun goes on. With any other stray pointer, MPI faults.
void translate(const Routine &Called, size_t At, Arguments &Given) {
  const char Letter = Called.Parameters[At];
  const uint64_t Address = Given[At];
  const size_t Count = Called.Parameters.find('n');
  const uint64_t Bytes =
      Letter < 'a' ? bytesOf(static_cast<int>(Given[Count]), Given[Count + 1]) : 0;
  const auto Range = memory::findRegion(Address);
  if (Bytes != 0 && !(Range && memory::contains(*Range, Address, Bytes))) {
    memory::Stray Why = memory::explainStray(Address, Bytes);
    report::submitAt(report::CallSite::here(),
                     {Why.Kind,
                      {},
                      Called.Name + (" uses " + report::counted(Bytes, "byte")) + " " + Why.Where,
                      "",
                      std::move(Why.Notes),
                      /*GpuReports=*/false});
    if (const char *Padded = memory::findPadding(Address, Bytes))
      Given[At] = memory::addressOf(Padded);
    return;
  }
  if (!Range)
    return;
  Given[At] = memory::addressOf(Range->Memory) + (Address - Range->Begin);
  // How much arrives is not known, so all that may counts as written.
  if (Letter != 'r' && Letter != 'R' && (runOptions().Checks & CheckInit) != 0)
    check::noteWrite(Address, Letter == 'U' ? Bytes : Range->Begin + Range->Size - Address);
}

int forward(size_t Index, Arguments Given) {
  const Routine &Called = Routines[Index];
  for (size_t At = 0; At < Called.Parameters.size(); ++At)
    if (Called.Parameters[At] != 'n' && Called.Parameters[At] != '.' &&
        memory::isDeviceAddress(Given[At]))
      translate(Called, At, Given);
  return std::apply(Originals[Index], Given);
}

template <size_t Index, class... Words> int standIn(Words... Given) {
  return forward(Index, {Given...});
}

template <size_t... Index> void replaceAll(std::index_sequence<Index...>) {
  const std::array<Function *, sizeof...(Index)> StandIns{standIn<Index>...};
  std::vector<platform::Replacement> Replacements;
  for (size_t I = 0; I < StandIns.size(); ++I)
    if ((Originals[I] = reinterpret_cast<Function *>(platform::findSymbol(Routines[I].Name))))
      Replacements.push_back({Routines[I].Name, reinterpret_cast<void *>(StandIns[I])});
  platform::replaceImportsIn("", Replacements);
}

} // namespace

void makeMpiTakeDevicePointers() {
  // Looking takes the loader's lock, so it is done ever more seldom.
  static std::atomic<uint64_t> Calls = 0;
  static std::atomic<bool> IsDone = false;
  if (std::has_single_bit(++Calls) && !IsDone && platform::findSymbol("PMPI_Type_get_extent")) {
    replaceAll(std::make_index_sequence<std::size(Routines)>());
    IsDone = true;
  }
}

} // namespace waste::api
