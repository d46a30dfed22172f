// The table of run-time options, and the text form in which WASTE_OPTIONS carries them.
#pragma once

#include "devrt/base/options/Options.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace waste {

constexpr const char *OptionsVariable = "WASTE_OPTIONS";

/// Says what is wrong with an option; empty if nothing is.
using OptionError = std::optional<std::string>;

/// An option is written NAME=VALUE, or NAME alone if it has no ValueName.
struct OptionInfo {
  std::string_view Name;      ///< Such as "--padding-size".
  std::string_view ShortName; ///< Such as "-s", or empty.
  std::string_view ValueName; ///< Such as "N", for the help.
  std::string_view Help;
  /// An error that begins with "takes" is completed with the option's name and its value.
  OptionError (*Apply)(std::string_view Value, RunOptions &Options);
  bool IsValueOptional = false;

  bool takesPath() const { return ValueName == "FILE" || ValueName == "DIR"; }
  /// What follows the name in the help, such as "=N" or "[=FILE]".
  std::string valueUsage() const;
};

std::span<const OptionInfo> optionTable();
/// The option that an argument such as "-s=64" sets, or null.
const OptionInfo *findOption(std::string_view Argument);

/// Whether the argument's value is the next argument, as in "-d h100".
bool valueFollows(std::string_view Argument);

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
