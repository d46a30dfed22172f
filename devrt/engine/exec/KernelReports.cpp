#include "devrt/engine/exec/KernelReports.h"

#include "devrt/base/report/Wording.h"
#include "devrt/engine/exec/Events.h"
#include "devrt/engine/exec/WarpLayout.h"
#include "devrt/memory/Describe.h"

namespace waste::exec {
namespace {

std::string describeThread(abi::Dim3 Block, abi::Dim3 Thread) {
  return "thread " + report::triple(Thread) + " of block " + report::triple(Block);
}

void submit(const Grid &Whole, uint64_t Block, report::Location Place, abi::Dim3 Thread,
            KernelFinding Found, const abi::InlinedCall *InlinedAt = nullptr) {
  const std::vector<report::Note> Callers = noteCallers(InlinedAt);
  Found.Notes.insert(Found.Notes.begin(), Callers.begin(), Callers.end());
  const Launch &Work = Whole.Work;
  if (std::optional<report::Note> Launched =
          report::noteAt(Work.Caller, "the kernel is launched here"))
    Found.Notes.push_back(*Launched);
  if (const report::Location *Script = Work.Caller.pythonCaller())
    Found.Notes.push_back({*Script, "the launch comes from this line of Python"});
  report::Finding Complete{Found.What,
                           std::move(Place),
                           Found.Subject + " in kernel '" + Work.Kernel->DisplayName + "'",
                           Found.Action + " by " +
                               describeThread(indexOf(Block, Work.Grid), Thread),
                           std::move(Found.Notes),
                           Found.GpuReports,
                           Found.IsWarning};
  if (Whole.Observed)
    Whole.Observed->Findings.submit(std::move(Complete), Block);
  else
    report::submit(Complete);
}

} // namespace

std::vector<report::Note> noteCallers(const abi::InlinedCall *Call) {
  std::vector<report::Note> Notes;
  for (; Call; Call = Call->Outer)
    Notes.push_back({{Call->File, Call->Line, Call->Column}, "called from here"});
  return Notes;
}

void failForStack(BlockRunner &Self, report::Location Place) {
  submit(Self.grid(), Self.blockNumber(), std::move(Place), Self.block().ThreadIdx,
         {report::Kind::StackOverflow,
          "stack overflow",
          "called",
          {{{},
            "if the recursion is meant to go this deep, raise cudaLimitStackSize with "
            "cudaDeviceSetLimit"}},
          true});
  Self.grid().fail(Outcome::IllegalAddress);
  Self.abandon();
}

void reportFromKernel(const BlockRunner &Self, const abi::Site &Site, KernelFinding Found) {
  submit(Self.grid(), Self.blockNumber(), {Site.File, Site.Line, Site.Column},
         Self.block().ThreadIdx, std::move(Found), Site.InlinedAt);
}

void reportEvent(const Event &Raised, unsigned Lane, KernelFinding Found,
                 const abi::EventSite *Place) {
  reportThread(Raised.Block.grid(), Raised.Block.blockNumber(), Raised.threadOf(Lane),
               Place ? *Place : Raised.Site, std::move(Found));
}

void reportThread(const Grid &Whole, uint64_t Block, uint32_t Thread, const abi::EventSite &Site,
                  KernelFinding Found) {
  submit(Whole, Block, placeOf(Site), indexOf(Thread, Whole.Work.Block), std::move(Found),
         Site.InlinedAt);
}

bool countIfRepeat(const Grid &Whole, uint64_t Block, report::Kind What, const char *File,
                   uint32_t Line, bool IsWarning) {
  return Whole.Observed ? Whole.Observed->Findings.countIfRepeat(What, File, Line, IsWarning, Block)
                        : report::countIfRepeat(What, File, Line, IsWarning);
}

bool countIfRepeat(report::Kind What, const abi::EventSite &Site, bool IsWarning) {
  const BlockRunner &Self = *BlockRunner::running();
  return countIfRepeat(Self.grid(), Self.blockNumber(), What, Site.File, Site.Line, IsWarning);
}

std::string describeThread(const Launch &Work, uint64_t Block, uint32_t Thread) {
  return describeThread(indexOf(Block, Work.Grid), indexOf(Thread, Work.Block));
}

std::string describeAccess(const abi::EventSite &Site) {
  if (Site.Kind == abi::Event::Update)
    return "atomic update";
  return Site.Kind == abi::Event::Read ? "read" : "write";
}

Whereabouts locate(const BlockRunner &Self, const KernelRegion &Region, uint64_t Address,
                   uint32_t Size) {
  if (Region.Space == AddressSpace::Shared)
    return {"in " + describeShared(Self, Address, Size), {}};
  return locateGlobal(Address);
}

Whereabouts locateGlobal(uint64_t Address) {
  return {memory::describePlace(Address), memory::noteOrigin(Address)};
}

extern "C" void __wasteCheckStack(const abi::Site *Site) {
  // What is left must be enough for a service, and for the report.
  constexpr size_t Reserve = size_t{96} << 10;
  BlockRunner &Self = *BlockRunner::running();
  if (Self.stacks().roomBelow(__builtin_frame_address(0)) < Reserve)
    failForStack(Self, {Site->File, Site->Line, Site->Column});
}

void recoverFromStackOverflow(const void *FaultAddress) {
  if (BlockRunner *Self = BlockRunner::running(); Self && Self->stacks().isGuard(FaultAddress))
    failForStack(*Self, {});
}

} // namespace waste::exec
