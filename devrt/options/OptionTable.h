// The table of run-time options, and the text form in which WASTE_OPTIONS carries them.
#pragma once

#include "devrt/options/Options.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace waste {

constexpr const char *OptionsVariable = "WASTE_OPTIONS";

/// An option is written NAME=VALUE.
struct OptionInfo {
  std::string_view Name;      ///< Such as "--workers".
  std::string_view ValueName; ///< Such as "N", for the help.
  std::string_view Expected;  ///< Such as "a number from 1 to 1024", for errors.
  std::string_view Help;
  bool (*Apply)(std::string_view Value, RunOptions &Options); ///< False for a bad value.
};

std::span<const OptionInfo> optionTable();

/// Says what is wrong with an option; empty if nothing is.
using OptionError = std::optional<std::string>;

/// Applies one argument, such as "--workers=4".
[[nodiscard]] OptionError applyOption(std::string_view Argument, RunOptions &Options);

/// Applies a value of WASTE_OPTIONS: arguments between spaces, quoted as for a shell. Where an
/// option is repeated, the last one counts.
[[nodiscard]] OptionError applyOptionText(std::string_view Text, RunOptions &Options);

/// Quotes an argument so that applyOptionText reads it back unchanged.
std::string quoteOption(std::string_view Argument);

/// Two lines for each option, for `waste --help`.
std::string describeOptions();

} // namespace waste
