#include "devrt/ptx/Names.h"

#include <charconv>

namespace waste::ptx {
namespace {

/// What a GPU gives a thread.
constexpr uint64_t MaxLocalSize = uint64_t{512} << 10;

} // namespace

std::pair<std::string_view, uint64_t> splitRangeName(std::string_view Name) {
  size_t Digits = Name.find_last_not_of("0123456789") + 1;
  uint64_t Number = UINT64_MAX;
  std::from_chars(Name.begin() + Digits, Name.end(), Number);
  return {Name.substr(0, Digits), Number};
}

void Names::close() {
  if (Scopes.size() > 1)
    Scopes.pop_back();
}

Symbol Names::newRegisters(Type Element, uint32_t VectorLength) {
  Symbol Result{Symbol::Category::Register, B.variable(Element.bits()).id(), Element, VectorLength};
  for (uint32_t I = 1; I < VectorLength; ++I)
    B.variable(Element.bits());
  return Result;
}

void Names::declare(const syntax::Declaration &Declared) {
  if (Declared.Range) {
    Scopes.back().Ranges[Declared.Name] = &Declared;
  } else if (Declared.Where == Space::Register) {
    add(Declared.Name, newRegisters(Declared.Element, Declared.VectorLength));
  } else if (Declared.Where == Space::Local || Declared.Where == Space::Parameter) {
    if (Declared.Size > MaxLocalSize)
      B.fail(quoted(Declared.Name) + " is larger than a thread's local memory");
    std::vector<Local> &Locals = B.function().Locals;
    add(Declared.Name,
        {Symbol::Category::Local, static_cast<uint32_t>(Locals.size()), Declared.Element});
    // Calls move parameters in pieces of up to this size.
    constexpr uint32_t LargestPiece = 8;
    Locals.push_back({static_cast<uint32_t>(Declared.Size),
                      std::max(Declared.Alignment, LargestPiece),
                      Declared.Where == Space::Parameter});
  } else {
    add(Declared.Name, {Symbol::Category::Variable, Outside.define(Declared), Declared.Element});
  }
}

std::optional<Symbol> Names::find(std::string_view Name) {
  auto [Stem, Number] = splitRangeName(Name);
  for (auto Inner = Scopes.rbegin(); Inner != Scopes.rend(); ++Inner) {
    if (auto Found = Inner->Single.find(Name); Found != Inner->Single.end())
      return Found->second;
    if (auto Range = Inner->Ranges.find(Stem);
        Range != Inner->Ranges.end() && Number < Range->second->Range)
      return Inner->Single[Name] =
                 newRegisters(Range->second->Element, Range->second->VectorLength);
  }

  std::optional<Symbol> Found = Outside.find(Name);
  if (Found && Found->Kind == Symbol::Category::Register) {
    Found = Scopes.front().Single[Name] = newRegisters(Found->Element, Found->VectorLength);
    for (uint32_t I = 0; I < Found->VectorLength; ++I)
      B.function().Outer.push_back({std::string(Name) + std::string(I, '\''), Found->Index + I});
  }
  return Found;
}

Symbol Names::get(std::string_view Name) {
  std::optional<Symbol> Found = find(Name);
  if (!Found)
    B.fail(quoted(Name) + " is not declared");
  return *Found;
}

} // namespace waste::ptx
