#include "devrt/ptx/InlineStatements.h"

#include "devrt/ptx/Body.h"
#include "devrt/ptx/Parser.h"

#include <algorithm>

namespace waste::ptx {

using syntax::Brace, syntax::Declaration, syntax::Linkage, syntax::Location, syntax::Statement;

/// Moves the declarations of registers that outlast the statement to Lasting.
std::vector<Statement> InlineStatements::parse(std::string Text) {
  std::vector<Statement> Parsed = parseStatements(Texts.emplace_back(std::move(Text))), Kept;
  unsigned ClosedLater = 0;
  for (auto Each = Parsed.rbegin(); Each != Parsed.rend(); ++Each) {
    const auto *Mark = std::get_if<Brace>(&Each->Is);
    const auto *Declared = std::get_if<Declaration>(&Each->Is);
    if (Mark && *Mark == Brace::Close)
      ++ClosedLater;
    else if (Mark && ClosedLater)
      --ClosedLater;
    if (Declared && Declared->Where == Space::Register && !ClosedLater)
      Lasting[Declared->Name] = *Declared;
    else
      Kept.push_back(std::move(*Each));
  }
  std::ranges::reverse(Kept);
  return Kept;
}

void InlineStatements::preview(std::string Text) {
  try {
    if (Text.find(".reg") != std::string::npos)
      parse(std::move(Text));
  } catch (const Problem &) { // NOLINT(bugprone-empty-catch): expanding it will find it again.
  }
}

Function InlineStatements::expand(std::string Text, const std::vector<unsigned> &OperandBits,
                                  Labels &Exits, Labels &Entries) {
  Operands = OperandBits;
  Function Result;
  try {
    std::vector<Statement> Body = parse(std::move(Text));
    Expansion E(Result, *this);
    for (auto &[Name, Number] : Exits)
      E.Known.add(Name, {Symbol::Category::Label, Number = E.newLabel()});
    for (auto [Defined, Number] :
         expandBody(E, Body, [](uint32_t, const Location *) { return Place{}; }))
      if (auto Entry = Entries.find(std::get<syntax::Label>(Defined->Is).Name);
          Entry != Entries.end())
        Entry->second = Number;
    if (std::ranges::count(Result.Steps, Action::Return, &Step::What))
      E.refuse("'ret' in an asm statement");
  } catch (Problem &Found) {
    Result.Flaw = std::move(Found);
  }
  return Result;
}

std::optional<Symbol> InlineStatements::find(std::string_view Name) {
  auto Register = [](Type Element, uint32_t VectorLength = 1) {
    return Symbol{Symbol::Category::Register, 0, Element, VectorLength};
  };
  auto [Stem, Number] = splitRangeName(Name);
  if (Name == CarryName)
    return Register(Pred);
  if (Stem == "$" && Number < Operands.size())
    return Register(U32.resized(Operands[Number]));
  if (auto Found = Lasting.find(Name); Found != Lasting.end() && !Found->second.Range)
    return Register(Found->second.Element, Found->second.VectorLength);
  if (auto Found = Lasting.find(Stem); Found != Lasting.end() && Number < Found->second.Range)
    return Register(Found->second.Element, Found->second.VectorLength);

  std::optional<Space> Where = FindVariable(Name);
  if (!Where)
    return std::nullopt;
  Variable &Borrowed = Whole.Variables.emplace_back();
  Borrowed.Name = Name;
  Borrowed.Where = *Where;
  Borrowed.IsDefined = false;
  return Symbol{Symbol::Category::Variable, static_cast<uint32_t>(Whole.Variables.size() - 1)};
}

uint32_t InlineStatements::define(const Declaration &Declared) {
  if (Declared.Where != Space::Shared)
    throw Problem{Declared.Line, "wastecc does not support global variables in an asm statement"};
  Variable &Added = Whole.Variables.emplace_back();
  Added.Name = Added.DisplayName = Declared.Name;
  Added.Where = Space::Shared;
  Added.Size = Declared.Size;
  Added.Alignment = Declared.Alignment;
  Added.IsDefined = Declared.Reach != Linkage::External;
  return Whole.Variables.size() - 1;
}

} // namespace waste::ptx
