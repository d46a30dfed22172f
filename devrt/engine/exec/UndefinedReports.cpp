// The caret goes where an undefined value came from, and a note says where it came to matter. So
// one mistake draws one report, however many branches and results it spoils.
#include "devrt/engine/exec/ClusterRunner.h"
#include "devrt/engine/exec/KernelReports.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace waste::exec {
namespace {

using abi::OnlyMoved, abi::ValueRole;

abi::Site asSite(const abi::ValueSite &Of) {
  abi::Site Place{};
  Place.File = Of.File;
  Place.Line = Of.Line;
  Place.Column = Of.Column;
  Place.InlinedAt = Of.InlinedAt;
  return Place;
}

const char *effectOf(ValueRole How) {
  if (How == ValueRole::Branch)
    return "decides a branch";
  return How == ValueRole::Address ? "makes an address" : "reaches a result";
}

KernelFinding describeVariable(const char *Name) {
  const std::string Variable = Name && *Name ? "'" + std::string(Name) + "'" : "a local variable";
  return {report::Kind::Uninitialized,
          "use of " + Variable + ", which nothing has set,",
          "used",
          {{{}, "a variable holds whatever was there before; set it on every path"}},
          false};
}

KernelFinding describeRead(const BlockRunner &Self, const abi::ValueSite &Site,
                           const KernelRegion &Region, uint64_t Address) {
  Whereabouts Where = locate(Self, Region, Address, Site.Size);
  Where.Notes.push_back({{},
                         Self.cluster().isInTensorMemory(Address)
                             ? "new columns hold whatever was there before, and a product of such "
                               "an element is no better"
                         : Region.Space == AddressSpace::Shared
                             ? "shared memory starts each block with whatever was there before"
                             : "new memory holds whatever was there before; cudaMemset clears it"});
  const std::string Verb = Site.Role == ValueRole::Update ? "atomic update" : "read";
  return {report::Kind::Uninitialized,
          Verb + " of memory that nothing has written, " + Where.Text + ",", Verb,
          std::move(Where.Notes), false};
}

KernelFinding describeOther(const abi::ValueSite &Source) {
  auto Undefined = [](std::string Subject, std::string Action) {
    return KernelFinding{
        report::Kind::Uninitialized, std::move(Subject), std::move(Action), {}, false};
  };
  switch (Source.Role) {
  case ValueRole::Variable:
  case ValueRole::Use:
    return describeVariable(Source.Name);
  case ValueRole::Shuffle:
    return {report::Kind::WarpMask,
            "shuffle from a lane that takes no part,",
            "its value is used",
            {{{}, "that value is undefined; let spare lanes stay, with a neutral value"}},
            false};
  case ValueRole::Vote:
    return Undefined("vote in which a lane's value is undefined,", "its result is used");
  case ValueRole::Product:
    return Undefined("product of matrices with an element that nothing has written,",
                     "its result is used");
  case ValueRole::Transfer:
    return Undefined("use of an asynchronous copy of memory that nothing has written,", "used");
  default:
    return Undefined("use of an undefined value", "used");
  }
}

} // namespace

/// The thread's own, or else that of any which may have passed the value on.
const Definedness::BadRead *Definedness::findRead(const Threads &One, abi::Origin From) const {
  const auto Found = BadReads.find(From & ~OnlyMoved);
  if (Found == BadReads.end())
    return nullptr;
  const BadRead &Own = Found->second[One.indexOf(std::countr_zero(One.Lanes)).X % abi::WarpSize];
  return Own.Address ? &Own : &*std::ranges::find_if(Found->second, &BadRead::Address);
}

bool Definedness::comesFromGlobalMemory(const Threads &One, abi::Origin From) const {
  const BadRead *Read = findRead(One, From);
  if (!Read)
    return (From & ~OnlyMoved) < abi::FixedValueSites;
  const std::optional<KernelRegion> Region = findKernelRegion(One.Block, Read->Address);
  return !Region || Region->Space == AddressSpace::Global;
}

void Definedness::report(const Threads &Who, const abi::ValueSite &Site, ValueRole How,
                         abi::Origin From) {
  Sites = &Site - Site.Index;
  reportUse(Who, asSite(Site), How, From);
}

void Definedness::reportUse(const Threads &One, const abi::Site &Place, ValueRole How,
                            abi::Origin From) {
  const abi::ValueSite Unknown{nullptr, nullptr, nullptr, 0, 0, 0, 0, 0, ValueRole::Transfer};
  const abi::ValueSite &Source = Sites ? Sites[From & ~OnlyMoved] : Unknown;
  const bool IsShuffle = Source.Role == ValueRole::Shuffle;
  const abi::Site Caret = Source.File ? asSite(Source) : Place;
  if ((!IsShuffle && !(runOptions().Checks & CheckInit)) ||
      countIfRepeat(One.Block.grid(), One.Block.blockNumber(),
                    IsShuffle ? report::Kind::WarpMask : report::Kind::Uninitialized, Caret.File,
                    Caret.Line))
    return;

  const bool Reads = Source.Role == ValueRole::Read || Source.Role == ValueRole::Update;
  const BadRead *Read = Reads ? findRead(One, From) : nullptr;
  const std::optional<KernelRegion> Region =
      Read ? findKernelRegion(One.Block, Read->Address) : std::nullopt;
  KernelFinding Found = !Region ? describeOther(Source)
                        : Region->Space == AddressSpace::Local
                            ? describeVariable(Read->Variable)
                            : describeRead(One.Block, Source, *Region, Read->Address);

  std::vector<report::Note> Notes = noteCallers(Source.File ? Place.InlinedAt : nullptr);
  Notes.insert(Notes.begin(), {{Place.File, Place.Line, Place.Column},
                               std::string("the value ") + effectOf(How) + " here"});
  Found.Notes.insert(Found.Notes.begin(), Notes.begin(), Notes.end());
  abi::Dim3 &Selected = One.Block.block().ThreadIdx;
  const abi::Dim3 Running =
      std::exchange(Selected, Read ? Read->Thread : One.indexOf(std::countr_zero(One.Lanes)));
  reportFromKernel(One.Block, Caret, std::move(Found));
  Selected = Running;
}

} // namespace waste::exec
