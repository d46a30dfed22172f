// A program's options as data, for --help, the man pages and the docs.
#pragma once

#include <string>
#include <vector>

namespace waste {

struct HelpEntry {
  std::vector<std::string> Spellings;
  std::string Value; ///< A placeholder such as FILE; empty for a switch.
  std::string Text;

  /// Such as "--output-file, -o FILE".
  std::string usage() const;
};

struct HelpSection {
  std::string Title;
  std::vector<HelpEntry> Entries;
};

std::string formatForTerminal(const std::vector<HelpSection> &Sections);

} // namespace waste
