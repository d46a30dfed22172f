#include "devrt/ptx/Body.h"

#include <set>

namespace waste::ptx {
namespace {

using namespace syntax;

/// A label is visible in the whole of its scope, so each scope starts by declaring its own. They
/// are filed under the scope's opening brace, or under null.
std::map<const Statement *, std::vector<const Statement *>>
labelsByScope(const std::vector<Statement> &Body) {
  std::map<const Statement *, std::vector<const Statement *>> Labels;
  std::vector<const Statement *> Open{nullptr};
  for (const Statement &Each : Body) {
    const Brace *Mark = std::get_if<Brace>(&Each.Is);
    if (std::holds_alternative<Label>(Each.Is))
      Labels[Open.back()].push_back(&Each);
    else if (Mark && *Mark == Brace::Open)
      Open.push_back(&Each);
    else if (Mark && Open.size() > 1)
      Open.pop_back();
  }
  return Labels;
}

} // namespace

LabelNumbers expandBody(Expansion &E, const std::vector<Statement> &Body, const Locator &Locate) {
  auto Labels = labelsByScope(Body);
  LabelNumbers Numbers;
  auto DeclareLabels = [&](const Statement *Scope) {
    std::set<std::string_view> Seen;
    for (const Statement *Each : Labels[Scope]) {
      const auto &Written = std::get<Label>(Each->Is);
      if (!Seen.insert(Written.Name).second)
        throw Problem{Each->Line, "the label " + quoted(Written.Name) + " is defined twice"};
      E.Known.add(Written.Name,
                  {Symbol::Category::Label, Numbers[Each] = E.newLabel(), {}, 1, &Written});
    }
  };

  DeclareLabels(nullptr);
  const Location *LastLocation = nullptr;
  for (const Statement &Each : Body) {
    E.Line = Each.Line;
    if (const auto *Where = std::get_if<Location>(&Each.Is))
      LastLocation = Where;
    E.At = Locate(Each.Line, LastLocation);
    if (const auto *Written = std::get_if<Instruction>(&Each.Is)) {
      E.expand(*Written);
    } else if (const auto *Declared = std::get_if<Declaration>(&Each.Is)) {
      E.Known.declare(*Declared);
    } else if (std::holds_alternative<Label>(Each.Is)) {
      E.place(Numbers[&Each]);
      E.Products.clear();
    } else if (const auto *Mark = std::get_if<Brace>(&Each.Is); Mark && *Mark == Brace::Open) {
      E.Known.open();
      DeclareLabels(&Each);
    } else if (Mark) {
      E.Known.close();
    }
  }
  return Numbers;
}

} // namespace waste::ptx
