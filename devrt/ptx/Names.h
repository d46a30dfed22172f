// What the names in a function's body stand for.
#pragma once

#include "devrt/ptx/Builder.h"
#include "devrt/ptx/Syntax.h"

#include <set>
#include <unordered_map>

namespace waste::ptx {

struct Symbol {
  enum class Category : uint8_t { Register, Variable, Local, KernelParameter, Function, Label };

  Category Kind;
  /// In the table for its kind. A vector's registers follow one another; a parameter has an offset.
  uint32_t Index = 0;
  Type Element = {};
  uint32_t VectorLength = 1;
  const syntax::Label *Written = nullptr;
};

/// The widths of the registers that carry a function's parameters and results.
struct Signature {
  std::vector<uint8_t> Parameters, Results;
  bool operator==(const Signature &) const = default;
};

/// What lies around a body: a module, or the CUDA source that has an `asm` statement.
class Surroundings {
public:
  explicit Surroundings(Program &Whole) : Whole(Whole) {}
  virtual ~Surroundings() = default;

  /// A register that this finds becomes one of Function::Outer.
  virtual std::optional<Symbol> find(std::string_view Name) = 0;
  /// Adds a variable that a body declares.
  virtual uint32_t define(const syntax::Declaration &Declared) = 0;

  struct Callee {
    uint32_t Index;
    Signature Shape;
    bool IsDefined;
    std::string_view Name;
  };
  /// By the index of their symbols.
  virtual const std::vector<Callee> &callees() = 0;
  /// The indices of those that a pointer may lead to.
  virtual std::set<uint32_t> takenAddresses() { return {}; }

  Program &Whole;
};

/// A pointer to a function is this far into a variable of the program, so that it is the same in
/// every engine and equals no other program's.
inline uint64_t offsetOfFunction(uint32_t Index) {
  // Pointers to members keep a flag in the lowest bit.
  constexpr uint64_t Spacing = 16;
  return (Index + uint64_t{1}) * Spacing;
}

// What the surroundings supply under names that no text can spell.
constexpr std::string_view CarryName = "carry flag", GridWorkspaceName = "grid workspace",
                           TileWorkspaceName = "tile workspace",
                           FunctionAddressesName = "function addresses";
/// A barrier and a value for each warp.
constexpr uint64_t TileWorkspaceSize = 512;

class Names {
public:
  Names(Builder &B, Surroundings &Outside) : Outside(Outside), B(B), Scopes(1) {}

  void open() { Scopes.emplace_back(); }
  void close();
  void add(std::string_view Name, const Symbol &Meant) { Scopes.back().Single[Name] = Meant; }
  void declare(const syntax::Declaration &Declared);

  std::optional<Symbol> find(std::string_view Name);
  Symbol get(std::string_view Name);

  Surroundings &Outside;

private:
  struct Scope {
    std::unordered_map<std::string_view, Symbol> Single;
    std::unordered_map<std::string_view, const syntax::Declaration *> Ranges;
  };

  Symbol newRegisters(Type Element, uint32_t VectorLength);

  Builder &B;
  std::vector<Scope> Scopes;
};

/// Splits `%r12` into `%r` and 12.
std::pair<std::string_view, uint64_t> splitRangeName(std::string_view Name);

} // namespace waste::ptx
