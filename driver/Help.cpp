#include "driver/Help.h"

#include <boost/algorithm/string/join.hpp>

namespace waste {

std::string HelpEntry::usage() const {
  return boost::join(Spellings, ", ") + (Value.empty() ? "" : " " + Value);
}

std::string formatForTerminal(const std::vector<HelpSection> &Sections) {
  std::string Text;
  for (const HelpSection &Section : Sections) {
    Text += "\n" + Section.Title + ":\n";
    for (const HelpEntry &Entry : Section.Entries)
      Text += "  " + Entry.usage() + "\n      " + Entry.Text + "\n";
  }
  return Text;
}

} // namespace waste
