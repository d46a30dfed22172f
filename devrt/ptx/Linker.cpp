#include "devrt/ptx/Linker.h"

#include "devrt/ptx/Body.h"
#include "devrt/ptx/Parser.h"
#include "devrt/ptx/SettledNaNs.h"
#include "devrt/ptx/SourceMap.h"
#include "devrt/ptx/SpareThreads.h"
#include "devrt/ptx/WidenedLoads.h"
#include "devrt/ptx/instructions/Instructions.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace waste::ptx {
namespace {

using syntax::Declaration, syntax::Linkage;
using Category = Symbol::Category;

/// A GPU's limits.
constexpr uint64_t MaxParamsSize = 32764, MaxSharedSize = uint64_t{1} << 20;

std::vector<uint8_t> piecesOfAll(const std::vector<Declaration> &List) {
  std::vector<uint8_t> Pieces;
  for (const Declaration &Each : List) {
    if (Each.Size > MaxParamsSize || Each.Range ||
        (Each.Where != Space::Parameter && Each.Where != Space::Register))
      throw Problem{Each.Line, quoted(Each.Name) + " cannot be a parameter"};
    std::ranges::copy(piecesOf(Each), std::back_inserter(Pieces));
  }
  return Pieces;
}

void declareKernelParameters(Expansion &E, const syntax::Function &Written) {
  uint64_t End = 0;
  for (const Declaration &Each : Written.Parameters) {
    uint64_t Alignment = std::max(1U, Each.Alignment);
    auto Offset = static_cast<uint32_t>((End + Alignment - 1) / Alignment * Alignment);
    if ((End = Offset + Each.Size) > MaxParamsSize)
      E.fail("the kernel's parameters take more than " + std::to_string(MaxParamsSize) + " bytes");
    E.function().KernelParameters.push_back({Offset, static_cast<uint32_t>(Each.Size)});
    E.Known.add(Each.Name, {Category::KernelParameter, Offset, Each.Element});
  }
}

void declareParameters(Expansion &E, const syntax::Function &Written) {
  for (const Declaration &Each : Written.Results) {
    E.Known.declare(Each);
    E.Results.push_back(E.Known.get(Each.Name));
  }
  for (const Declaration &Each : Written.Parameters) {
    Values Pieces;
    for (unsigned Bits : piecesOf(Each)) {
      Pieces.push_back(E.variable(Bits));
      E.function().Parameters.push_back(Pieces.back().id());
    }
    E.Known.declare(Each);
    storePieces(E, E.Known.get(Each.Name), Pieces);
  }
}

/// Gives the steps that name variables the indices of a list that has only theirs.
void adoptVariables(Program &Kernel, const std::deque<Variable> &All) {
  std::map<uint32_t, std::vector<Step *>> Uses;
  for (Function &Each : Kernel.Functions)
    for (Step &Use : Each.Steps)
      if (Use.What == Action::VariableAddress)
        Uses[Use.Index].push_back(&Use);
  for (const auto &[Index, Steps] : Uses) {
    for (Step *Use : Steps)
      Use->Index = Kernel.Variables.size();
    Kernel.Variables.push_back(All[Index]);
  }
}

} // namespace

Linker::Linker(std::vector<syntax::Module> Skimmed)
    : Surroundings(Symbols), Modules(std::move(Skimmed)), Scopes(Modules.size()) {
  // Strong definitions come first, so that weak ones and declarations find them.
  for (Linkage Reach : {Linkage::Private, Linkage::Visible, Linkage::Weak, Linkage::External})
    for (Current = 0; Current < Modules.size(); ++Current)
      addSymbols(Reach);
  addWorkspace(FunctionAddressesName, Space::Global, offsetOfFunction(Functions.size()));
  addWorkspace(GridWorkspaceName, Space::Global, sizeof(uint64_t));
  addWorkspace(TileWorkspaceName, Space::Shared, TileWorkspaceSize);
  for (auto [Module, Index, Declared] : std::exchange(Initialized, {})) {
    Current = Module;
    resolveReferences(Index, *Declared);
  }
  for (uint32_t Index = 0; Index < Functions.size(); ++Index)
    if (function(Index).Text.MayDeclareGlobals)
      addGlobalsOfBody(Index);
}

void Linker::addSymbols(Linkage Reach) {
  const syntax::Module &Source = Modules[Current];
  for (const Declaration &Each : Source.Variables)
    if (Each.Reach == Reach)
      addSymbol(Each.Name, Each.Line, Reach, [&] { return newVariable(Each); });
  for (const syntax::Function &Each : Source.Functions)
    if ((Each.IsDefined ? Each.Reach : Linkage::External) == Reach)
      addSymbol(Each.Name, Each.Line, Reach, [&] { return newFunction(Each); });
  if (Reach == Linkage::External)
    for (auto [Alias, Target] : Source.Aliases)
      if (std::optional<Symbol> Meant = find(Target))
        Scopes[Current][Alias] = *Meant;
}

void Linker::addSymbol(std::string_view Name, uint32_t Line, Linkage Reach,
                       const std::function<std::optional<Symbol>()> &Create) {
  auto &Own = Scopes[Current];
  auto Shared = Reach == Linkage::Private ? Visible.end() : Visible.find(Name);
  bool Exists = Own.contains(Name) || Shared != Visible.end();
  if (Exists && Reach <= Linkage::Visible)
    throw Problem{Line, quoted(Name) + " is defined twice"};
  if (Shared != Visible.end())
    Own.emplace(Name, Shared->second);
  std::optional<Symbol> Made = Exists ? std::nullopt : Create();
  if (Made)
    Own[Name] = *Made;
  if (Made && Reach != Linkage::Private)
    Visible[Name] = *Made;
}

std::optional<Symbol> Linker::newVariable(const Declaration &Declared) {
  if (Declared.Reach == Linkage::External && Declared.Where != Space::Shared)
    return std::nullopt;
  if (Declared.Where != Space::Global && Declared.Where != Space::Constant &&
      Declared.Where != Space::Shared)
    throw Problem{Declared.Line,
                  "wastecc does not support registers and local variables outside functions", true};
  uint32_t Index = addVariable(Declared);
  Initialized.emplace_back(Current, Index, &Declared);
  return Symbol{Category::Variable, Index, Declared.Element};
}

uint32_t Linker::addVariable(const Declaration &Declared) {
  if (Declared.Where == Space::Shared && Declared.Size > MaxSharedSize)
    throw Problem{Declared.Line, quoted(Declared.Name) + " is larger than shared memory"};
  Variable &Added = Whole.Variables.emplace_back();
  Added.Name = Declared.Name;
  Added.DisplayName = displayNameOfVariable(Declared.Name);
  Added.Where = Declared.Where;
  Added.IsDefined = Declared.Reach != Linkage::External;
  Added.Size = Added.IsDefined ? std::max(Declared.Size, Declared.Initial.size()) : 0;
  Added.Alignment = std::max(1U, Declared.Alignment);
  Added.IsManaged = Declared.IsManaged;
  if (Added.Where != Space::Shared) {
    Added.Slot = Slots.size();
    Slots.push_back({Added, Declared.Initial});
    if (!Declared.Initial.empty())
      Slots.back().Initial.resize(Added.Size);
  }
  return Whole.Variables.size() - 1;
}

Symbol Linker::newFunction(const syntax::Function &Written) {
  auto Index = static_cast<uint32_t>(Functions.size());
  Functions.push_back({Current, &Written});
  Signature Shape{piecesOfAll(Written.Parameters), piecesOfAll(Written.Results)};
  Callees.push_back(
      {Index, std::move(Shape), Written.IsDefined && !Written.IsKernel, Written.Name});
  return {Category::Function, Index};
}

void Linker::addWorkspace(std::string_view Name, Space Where, uint64_t Size) {
  Declaration Room;
  Room.Name = Name;
  Room.Where = Where;
  Room.Size = Size;
  Room.Alignment = offsetOfFunction(0);
  const Symbol Added{Category::Variable, addVariable(Room)};
  for (auto &Scope : Scopes)
    Scope[Name] = Added;
}

/// They need their slots before any kernel is read.
void Linker::addGlobalsOfBody(uint32_t Index) {
  Current = Functions[Index].Module;
  const std::optional<syntax::Function> Read = tryToRead(Index);
  if (!Read)
    return;
  for (const syntax::Statement &Each : Read->Body)
    if (const auto *Declared = std::get_if<Declaration>(&Each.Is);
        Declared && (Declared->Where == Space::Global || Declared->Where == Space::Constant))
      resolveReferences(GlobalsOfBodies[Declared->Name.data()] = addVariable(*Declared), *Declared);
}

void Linker::resolveReferences(uint32_t Index, const Declaration &Declared) {
  for (auto [Offset, Name] : Declared.References) {
    Placed &Holder = Slots[Whole.Variables[Index].Slot];
    std::optional<Symbol> Named = find(Name);
    if (Named && Named->Kind == Category::Function) {
      uint64_t Addend = offsetOfFunction(Named->Index);
      std::memcpy(&Holder.Initial[Offset], &Addend, sizeof Addend);
      TakenAddresses.insert(Named->Index);
      Named = find(FunctionAddressesName);
    }
    if (!Named || Whole.Variables[Named->Index].Where == Space::Shared)
      throw Problem{Declared.Line, quoted(Name) + " has no address to initialize with"};
    Holder.Relocations.push_back({Offset, Whole.Variables[Named->Index].Slot});
  }
}

/// A body that cannot be read says why when a kernel reaches it.
std::optional<syntax::Function> Linker::tryToRead(uint32_t Index) const {
  try {
    syntax::Function Read = function(Index);
    parseBody(Read);
    return Read;
  } catch (const Problem &) {
    return std::nullopt;
  }
}

/// Any body may take one, so the first call through a pointer has them all read.
std::set<uint32_t> Linker::takenAddresses() {
  if (std::exchange(HasReadAddressesInBodies, true))
    return TakenAddresses;
  for (uint32_t Index = 0; Index < Functions.size(); ++Index) {
    const std::optional<syntax::Function> Read = tryToRead(Index);
    if (!Read)
      continue;
    for (const syntax::Statement &Each : Read->Body)
      if (const auto *Use = std::get_if<syntax::Instruction>(&Each.Is);
          Use && Use->Opcode != "call")
        for (const syntax::Operand &Operand : Use->Operands)
          if (std::optional<Symbol> Named = findIn(Functions[Index].Module, Operand.Name);
              Named && Named->Kind == Category::Function)
            TakenAddresses.insert(Named->Index);
  }
  return TakenAddresses;
}

std::optional<Symbol> Linker::findIn(size_t Module, std::string_view Name) const {
  auto Found = Scopes[Module].find(Name);
  return Found == Scopes[Module].end() ? std::nullopt : std::optional(Found->second);
}

std::optional<Symbol> Linker::find(std::string_view Name) {
  return Name == CarryName ? Symbol{Category::Register, 0, Pred} : findIn(Current, Name);
}

uint32_t Linker::define(const Declaration &Declared) {
  if (Declared.Where == Space::Shared)
    return addVariable(Declared);
  auto Found = GlobalsOfBodies.find(Declared.Name.data());
  if (Found == GlobalsOfBodies.end())
    throw Problem{Declared.Line, quoted(Declared.Name) + " cannot be declared in a function"};
  return Found->second;
}

Function Linker::expand(uint32_t Index, std::vector<std::string> &Files) {
  Current = Functions[Index].Module;
  syntax::Function Written = function(Index);
  SourceMap Map(Modules[Current], Files);
  Function Built;
  Built.Name = Written.Name;
  Built.DisplayName = displayNameOfFunction(Written.Name);
  Built.IsKernel = Written.IsKernel;
  Built.MaxThreads = Written.MaxThreads;
  Built.MaxClusterSize = Written.MaxClusterSize;
  Built.NeedsCluster = Written.NeedsCluster;
  Built.Block = std::bit_cast<abi::Dim3>(Written.BlockShape);
  Built.Cluster = std::bit_cast<abi::Dim3>(Written.ClusterShape);
  if (!Written.IsKernel)
    Built.ResultBits = Callees[Index].Shape.Results;
  try {
    parseBody(Written);
    auto FirstLocation = std::ranges::find_if(Written.Body, [](const syntax::Statement &Each) {
      return std::holds_alternative<syntax::Location>(Each.Is);
    });
    Built.At = Map.locate(Written.Line, FirstLocation == Written.Body.end()
                                            ? nullptr
                                            : &std::get<syntax::Location>(FirstLocation->Is));
    Expansion E(Built, *this);
    E.Line = Written.Line;
    E.At = Built.At;
    if (Written.GridCountsClusters)
      E.refuse("the directive '.blocksareclusters'");
    E.MayFuse = !Modules[Current].IsDebug;
    (Written.IsKernel ? declareKernelParameters : declareParameters)(E, Written);
    reserveStack(E, Written.Body);
    expandBody(E, Written.Body, [&](uint32_t Line, auto *Last) { return Map.locate(Line, Last); });
    expandReturn(E);
  } catch (Problem &Found) {
    Built.Steps.clear();
    Built.Flaw = std::move(Found);
  }
  return Built;
}

Program Linker::extract(uint32_t Kernel) {
  const size_t LastingVariables = Whole.Variables.size();
  Program Made;
  std::vector<uint32_t> Reached{Kernel};
  std::map<uint32_t, uint32_t> Positions{{Kernel, 0}};
  while (Made.Functions.size() < Reached.size()) {
    Made.Functions.push_back(expand(Reached[Made.Functions.size()], Made.Files));
    trimWidenedLoads(Made.Functions.back());
    settleNaNs(Made.Functions.back());
    markSpareThreads(Made.Functions.back());
    for (Step &Each : Made.Functions.back().Steps) {
      if (Each.What != Action::Call)
        continue;
      auto [Entry, IsNew] = Positions.try_emplace(Each.Index, Reached.size());
      if (IsNew)
        Reached.push_back(Each.Index);
      Each.Index = Entry->second;
    }
  }
  adoptVariables(Made, Whole.Variables);
  Whole.Variables.resize(LastingVariables);
  return Made;
}

std::optional<Problem> Linker::validate() {
  const size_t LastingVariables = Whole.Variables.size();
  for (uint32_t Index = 0; Index < Functions.size(); ++Index) {
    if (!function(Index).IsDefined)
      continue;
    std::vector<std::string> Files;
    std::optional<Problem> Flaw = expand(Index, Files).Flaw;
    Whole.Variables.resize(LastingVariables);
    if (Flaw && !Flaw->IsOurLimit)
      return Flaw;
  }
  return std::nullopt;
}

} // namespace waste::ptx
