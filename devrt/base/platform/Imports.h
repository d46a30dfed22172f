// Sends the calls that the program and its libraries make to other objects somewhere else.
#pragma once

#include <span>
#include <string_view>

namespace waste::platform {

struct Replacement {
  std::string_view Name;
  void *Function;
};

/// The runtime's own calls stay as they are. Does nothing and returns false unless an object has
/// been loaded since the last call. It waits for the dynamic loader, so hold no lock.
bool replaceImports(std::span<const Replacement> Replacements);
/// Likewise, always, in the objects whose paths have this part.
void replaceImportsIn(std::string_view PartOfPath, std::span<const Replacement> Replacements);

} // namespace waste::platform
