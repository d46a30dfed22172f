// Which of a program's architectures a card runs. A list of them reads "75,90a,100fr": `a` is for
// one chip, `f` for its family, and `r` for machine code with no PTX.
#pragma once

#include <string_view>
#include <vector>

namespace waste {

struct CodeTarget {
  std::string_view Text;
  int Number; ///< Such as 90.

  bool has(char Letter) const { return Text.find(Letter) != Text.npos; }
  /// PTX runs on every later card, and machine code on later cards of the same major version.
  bool suits(int Capability) const;
};

std::vector<CodeTarget> splitTargets(std::string_view List);

/// The newest that suits the card, and of those the most special. Its text is empty if none does.
CodeTarget pickTarget(std::string_view List, int Capability);

bool listsTarget(std::string_view List, std::string_view Target);

} // namespace waste
