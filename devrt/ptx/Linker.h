// Joins the symbols of modules, and makes a program of a kernel when that is asked for. Until then
// the bodies of functions stay unread, so a large module costs little more than its text.
#pragma once

#include "devrt/ptx/Expansion.h"

namespace waste::ptx {

/// Not thread-safe.
class Linker final : Surroundings {
public:
  /// Throws a Problem if the modules clash.
  explicit Linker(std::vector<syntax::Module> Skimmed);

  /// A variable in global or constant memory.
  struct Placed {
    const Variable &Declared;
    std::string Initial; ///< Empty for zeros.
    std::vector<abi::Relocation> Relocations{};
  };

  const std::vector<syntax::Module> &modules() const { return Modules; }
  /// By their slots. They never move.
  const std::vector<Placed> &variables() const { return Slots; }
  size_t functionCount() const { return Functions.size(); }
  const syntax::Function &function(uint32_t Index) const { return *Functions[Index].Written; }

  /// What is wrong within a function becomes its flaw.
  Program extract(uint32_t Kernel);
  /// Reads every function and keeps none. Finds the first that is not valid PTX.
  std::optional<Problem> validate();

private:
  struct Located {
    size_t Module;
    const syntax::Function *Written;
  };

  void addSymbols(syntax::Linkage Reach);
  void addSymbol(std::string_view Name, uint32_t Line, syntax::Linkage Reach,
                 const std::function<std::optional<Symbol>()> &Create);
  std::optional<Symbol> newVariable(const syntax::Declaration &Declared);
  uint32_t addVariable(const syntax::Declaration &Declared);
  Symbol newFunction(const syntax::Function &Written);
  void addWorkspace(std::string_view Name, Space Where, uint64_t Size);
  void addGlobalsOfBody(uint32_t Index);
  void resolveReferences(uint32_t Index, const syntax::Declaration &Declared);
  std::optional<Symbol> findIn(size_t Module, std::string_view Name) const;
  std::optional<syntax::Function> tryToRead(uint32_t Index) const;
  Function expand(uint32_t Index, std::vector<std::string> &Files);

  std::optional<Symbol> find(std::string_view Name) override;
  uint32_t define(const syntax::Declaration &Declared) override;
  const std::vector<Callee> &callees() override { return Callees; }
  std::set<uint32_t> takenAddresses() override;

  const std::vector<syntax::Module> Modules;
  /// Has the variables of all modules, then the shared ones of the bodies that are being read.
  Program Symbols;
  std::vector<Placed> Slots;
  std::vector<Located> Functions;
  std::vector<Callee> Callees;

  size_t Current = 0; ///< The module.
  std::vector<std::unordered_map<std::string_view, Symbol>> Scopes;
  std::unordered_map<std::string_view, Symbol> Visible;
  /// By where their names are in the text.
  std::map<const char *, uint32_t> GlobalsOfBodies;
  /// The module, the variable and its declaration.
  std::vector<std::tuple<size_t, uint32_t, const syntax::Declaration *>> Initialized;
  std::set<uint32_t> TakenAddresses;
  bool HasReadAddressesInBodies = false;
};

} // namespace waste::ptx
