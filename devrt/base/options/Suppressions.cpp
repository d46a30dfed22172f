#include "devrt/base/options/Suppressions.h"

#include "devrt/base/options/Kinds.h"
#include "devrt/base/platform/Files.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace waste {
namespace {

constexpr std::string_view FormatVersion = "1";

std::string trimmed(std::string_view Text) {
  constexpr std::string_view Blanks = " \t\r";
  Text.remove_prefix(std::min(Text.find_first_not_of(Blanks), Text.size()));
  return std::string(Text.substr(0, Text.find_last_not_of(Blanks) + 1));
}

std::optional<std::string> readRule(const std::string &Line, std::vector<Suppression> &Rules) {
  const size_t Colon = Line.find(':');
  if (Colon == std::string::npos || Colon + 1 == Line.size())
    return "a rule is written KIND:PATTERN, such as race:blur.cu";
  Suppression Rule{trimmed(Line.substr(0, Colon)), trimmed(Line.substr(Colon + 1))};
  if (Rule.Kind == "version") {
    if (Rule.Pattern == FormatVersion)
      return std::nullopt;
    return "only version " + std::string(FormatVersion) + " of this format is known";
  }
  if (Rule.Kind != "*" &&
      std::ranges::count(report::Kinds, Rule.Kind, &report::KindInfo::Name) == 0)
    return "there is no kind of finding called '" + Rule.Kind + "'";
  Rules.push_back(std::move(Rule));
  return std::nullopt;
}

} // namespace

bool Suppression::covers(std::string_view FoundKind, std::string_view File, uint32_t Line,
                         std::string_view Headline) const {
  if (Kind != "*" && Kind != FoundKind)
    return false;
  auto Matches = [](const std::string &Glob, std::string_view Text) {
    return platform::matchesGlob(Glob, std::string(Text));
  };
  for (const std::string &Glob : {Pattern, "*/" + Pattern})
    if (Matches(Glob, File) || Matches(Glob, std::string(File) + ":" + std::to_string(Line)))
      return true;
  // A template's name stands for all its instances.
  return Matches("*'" + Pattern + "['<]*", Headline);
}

std::optional<std::string> readSuppressions(const std::string &Path,
                                            std::vector<Suppression> &Rules) {
  constexpr std::string_view ByteOrderMark = "\xef\xbb\xbf";
  std::ifstream File(Path);
  std::string Line;
  for (unsigned Number = 1; std::getline(File, Line); ++Number) {
    if (Line.find('\0') != std::string::npos || Line.starts_with("\xff\xfe") ||
        Line.starts_with("\xfe\xff"))
      return "'" + Path + "' is UTF-16 or binary; save it as UTF-8";
    Line = trimmed(Line.starts_with(ByteOrderMark) ? Line.substr(ByteOrderMark.size()) : Line);
    if (Line.empty() || Line.starts_with('#'))
      continue;
    if (const std::optional<std::string> Problem = readRule(Line, Rules))
      return Path + ":" + std::to_string(Number) + ": " + *Problem;
  }
  if (!File.eof())
    return "cannot read the suppressions '" + Path + "': " + std::strerror(errno);
  return std::nullopt;
}

} // namespace waste
