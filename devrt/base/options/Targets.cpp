#include "devrt/base/options/Targets.h"

#include <algorithm>
#include <charconv>
#include <tuple>

namespace waste {

bool CodeTarget::suits(int Capability) const {
  if (has('a'))
    return Number == Capability;
  return Number <= Capability && (!(has('f') || has('r')) || Number / 10 == Capability / 10);
}

std::vector<CodeTarget> splitTargets(std::string_view List) {
  std::vector<CodeTarget> All;
  while (!List.empty()) {
    CodeTarget &Next = All.emplace_back(CodeTarget{List.substr(0, List.find(',')), 0});
    std::from_chars(Next.Text.begin(), Next.Text.end(), Next.Number);
    List.remove_prefix(std::min(List.size(), Next.Text.size() + 1));
  }
  return All;
}

CodeTarget pickTarget(std::string_view List, int Capability) {
  auto Merit = [](const CodeTarget &Each) {
    return std::tuple(Each.Number, Each.has('a'), Each.has('f'));
  };
  CodeTarget Best{};
  for (const CodeTarget &Each : splitTargets(List))
    if (Each.suits(Capability) && Merit(Each) > Merit(Best))
      Best = Each;
  return Best;
}

bool listsTarget(std::string_view List, std::string_view Target) {
  return std::ranges::count(splitTargets(List), Target, &CodeTarget::Text) != 0;
}

} // namespace waste
