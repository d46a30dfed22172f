#include "devrt/ptx/Linker.h"

#include "devrt/ptx/Body.h"
#include "devrt/ptx/SourceMap.h"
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
/// A barrier and a value for each warp.
constexpr uint64_t TileWorkspaceSize = 512;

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

class Linker : Surroundings {
public:
  Linker(Program &Whole, std::span<const syntax::Module> Modules)
      : Surroundings(Whole), Modules(Modules), Scopes(Modules.size()) {}

  void run() {
    // Strong definitions come first, so that weak ones and declarations find them.
    for (Linkage Reach : {Linkage::Private, Linkage::Visible, Linkage::Weak, Linkage::External})
      for (Current = 0; Current < Modules.size(); ++Current)
        addSymbols(Reach);
    for (Current = 0; Current < Modules.size(); ++Current)
      noteTakenAddresses();
    for (auto [Module, Index, Declared] : std::exchange(Initialized, {})) {
      Current = Module;
      resolveReferences(Index, *Declared);
    }
    for (Current = 0; Current < Modules.size(); ++Current) {
      SourceMap Map(Modules[Current], Whole);
      for (auto [Index, Written] : Scopes[Current].Bodies)
        expand(Whole.Functions[Index], *Written, Map);
    }
    Whole.Version = std::ranges::max_element(Modules, {}, &syntax::Module::Version)->Version;
    Whole.Architecture =
        std::ranges::min_element(Modules, {}, &syntax::Module::Architecture)->Architecture;
  }

private:
  struct ModuleScope {
    std::unordered_map<std::string_view, Symbol> Symbols;
    std::vector<std::pair<uint32_t, const syntax::Function *>> Bodies;
  };

  void addSymbols(Linkage Reach) {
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
          Scopes[Current].Symbols[Alias] = *Meant;
  }

  void addSymbol(std::string_view Name, uint32_t Line, Linkage Reach,
                 const std::function<std::optional<Symbol>()> &Create) {
    auto &Own = Scopes[Current].Symbols;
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

  std::optional<Symbol> newVariable(const Declaration &Declared) {
    if (Declared.Reach == Linkage::External && Declared.Where != Space::Shared)
      return std::nullopt;
    if (Declared.Where != Space::Global && Declared.Where != Space::Constant &&
        Declared.Where != Space::Shared)
      throw Problem{Declared.Line,
                    "wastecc does not support registers and local variables outside functions",
                    true};
    uint32_t Index = addVariable(Declared);
    Initialized.emplace_back(Current, Index, &Declared);
    return Symbol{Category::Variable, Index, Declared.Element};
  }

  uint32_t addVariable(const Declaration &Declared) {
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
    if (!(Added.Initial = Declared.Initial).empty())
      Added.Initial.resize(Added.Size);
    return Whole.Variables.size() - 1;
  }

  void resolveReferences(uint32_t Index, const Declaration &Declared) {
    for (auto [Offset, Name] : Declared.References) {
      std::optional<Symbol> Named = find(Name);
      if (Named && Named->Kind == Category::Function) {
        uint64_t Base = functionAddresses().Index, Addend = offsetOfFunction(Named->Index);
        std::memcpy(&Whole.Variables[Index].Initial[Offset], &Addend, sizeof Addend);
        Whole.Variables[Index].Relocations.push_back({Offset, Base});
        Callees[Named->Index].IsAddressTaken = true;
      } else if (Named && Whole.Variables[Named->Index].Where != Space::Shared) {
        Whole.Variables[Index].Relocations.push_back({Offset, Named->Index});
      } else {
        throw Problem{Declared.Line, quoted(Name) + " has no address to initialize with"};
      }
    }
  }

  Symbol newFunction(const syntax::Function &Written) {
    auto Index = static_cast<uint32_t>(Whole.Functions.size());
    Function &Added = Whole.Functions.emplace_back();
    Added.Name = Written.Name;
    Added.DisplayName = displayNameOfFunction(Written.Name);
    Added.IsKernel = Written.IsKernel && Written.IsDefined;
    Added.MaxThreads = Written.MaxThreads;
    Added.MaxClusterSize = Written.MaxClusterSize;
    Added.NeedsCluster = Written.NeedsCluster;
    Added.Block = std::bit_cast<abi::Dim3>(Written.BlockShape);
    Added.Cluster = std::bit_cast<abi::Dim3>(Written.ClusterShape);
    Callees.push_back({Index,
                       {piecesOfAll(Written.Parameters), piecesOfAll(Written.Results)},
                       Written.IsDefined && !Written.IsKernel,
                       false});
    if (!Written.IsKernel)
      Added.ResultBits = Callees.back().Shape.Results;
    if (Written.IsDefined)
      Scopes[Current].Bodies.emplace_back(Index, &Written);
    return {Category::Function, Index};
  }

  void noteTakenAddresses() {
    for (auto [Index, Written] : Scopes[Current].Bodies)
      for (const syntax::Statement &Each : Written->Body)
        if (const auto *Use = std::get_if<syntax::Instruction>(&Each.Is);
            Use && Use->Opcode != "call")
          for (const syntax::Operand &Operand : Use->Operands)
            if (std::optional<Symbol> Named =
                    Operand.Name.starts_with('%') ? std::nullopt : find(Operand.Name);
                Named && Named->Kind == Category::Function)
              Callees[Named->Index].IsAddressTaken = true;
  }

  static void declareKernelParameters(Expansion &E, const syntax::Function &Written) {
    uint64_t End = 0;
    for (const Declaration &Each : Written.Parameters) {
      uint64_t Alignment = std::max(1U, Each.Alignment);
      auto Offset = static_cast<uint32_t>((End + Alignment - 1) / Alignment * Alignment);
      if ((End = Offset + Each.Size) > MaxParamsSize)
        E.fail("the kernel's parameters take more than " + std::to_string(MaxParamsSize) +
               " bytes");
      E.function().KernelParameters.push_back({Offset, static_cast<uint32_t>(Each.Size)});
      E.Known.add(Each.Name, {Category::KernelParameter, Offset, Each.Element});
    }
  }

  static void declareParameters(Expansion &E, const syntax::Function &Written) {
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

  void expand(Function &Built, const syntax::Function &Written, SourceMap &Map) {
    auto FirstLocation = std::ranges::find_if(Written.Body, [](const syntax::Statement &Each) {
      return std::holds_alternative<syntax::Location>(Each.Is);
    });
    Built.At = Map.locate(Written.Line, FirstLocation == Written.Body.end()
                                            ? nullptr
                                            : &std::get<syntax::Location>(FirstLocation->Is));
    try {
      Expansion E(Built, *this);
      E.Line = Written.Line;
      E.At = Built.At;
      E.MayFuse = !Modules[Current].IsDebug;
      (Written.IsKernel ? declareKernelParameters : declareParameters)(E, Written);
      reserveStack(E, Written.Body);
      expandBody(E, Written.Body,
                 [&](uint32_t Line, auto *Last) { return Map.locate(Line, Last); });
      expandReturn(E);
    } catch (Problem &Found) {
      Built.Steps.clear();
      Built.Flaw = std::move(Found);
    }
  }

  Symbol functionAddresses() {
    if (!Visible.contains(FunctionAddressesName)) {
      Declaration Room;
      Room.Name = FunctionAddressesName;
      Room.Where = Space::Global;
      Room.Size = offsetOfFunction(Whole.Functions.size());
      Room.Alignment = offsetOfFunction(0);
      Visible[Room.Name] = {Category::Variable, addVariable(Room)};
    }
    return Visible[FunctionAddressesName];
  }

  std::optional<Symbol> find(std::string_view Name) override {
    if (Name == FunctionAddressesName)
      return functionAddresses();
    if (Name == CarryName)
      return Symbol{Category::Register, 0, Pred};
    bool IsForTiles = Name == TileWorkspaceName;
    if ((IsForTiles || Name == GridWorkspaceName) && !Scopes[Current].Symbols.contains(Name)) {
      Declaration Workspace;
      Workspace.Name = Name;
      Workspace.Where = IsForTiles ? Space::Shared : Space::Global;
      Workspace.Size = IsForTiles ? TileWorkspaceSize : sizeof(uint64_t);
      Workspace.Alignment = sizeof(uint64_t);
      Scopes[Current].Symbols[Name] = {Category::Variable, addVariable(Workspace)};
    }
    auto Found = Scopes[Current].Symbols.find(Name);
    return Found == Scopes[Current].Symbols.end() ? std::nullopt : std::optional(Found->second);
  }

  uint32_t define(const Declaration &Declared) override {
    uint32_t Index = addVariable(Declared);
    resolveReferences(Index, Declared);
    return Index;
  }

  const std::vector<Callee> &callees() override { return Callees; }

  std::span<const syntax::Module> Modules;
  size_t Current = 0;
  std::vector<ModuleScope> Scopes;
  std::unordered_map<std::string_view, Symbol> Visible;
  std::vector<Callee> Callees;
  /// The module, the variable and its declaration.
  std::vector<std::tuple<size_t, uint32_t, const Declaration *>> Initialized;
};

} // namespace

Program link(std::span<const syntax::Module> Modules) {
  Program Whole;
  if (!Modules.empty())
    Linker(Whole, Modules).run();
  return Whole;
}

} // namespace waste::ptx
