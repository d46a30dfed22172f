// The file that --suppressions names: a rule on each line, written KIND:PATTERN.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace waste {

struct Suppression {
  std::string Kind;    ///< "*" for all.
  std::string Pattern; ///< A shell pattern.

  /// Pattern may match FILE or FILE:LINE from any folder on, or a name in the headline's quotes.
  bool covers(std::string_view FoundKind, std::string_view File, uint32_t Line,
              std::string_view Headline) const;
};

/// Adds the file's rules, or says what is wrong with it.
std::optional<std::string> readSuppressions(const std::string &Path,
                                            std::vector<Suppression> &Rules);

} // namespace waste
