// What the stand-ins for NVIDIA's tools share: a table of options, and a way to fail.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace waste::standin {

/// Ends the tool, with a message on standard error.
struct Failure : std::runtime_error {
  Failure(int Status, const std::string &Message) : runtime_error(Message), Status(Status) {}
  int Status;
};

enum Treatment : uint8_t {
  Obeyed,
  Ignored, ///< It has no meaning on a CPU, or asks for what is done anyway.
  Warned,  ///< It has no effect, which its Help explains.
  Refused, ///< Its Help says why.
};

struct Option {
  const char *Name, *ShortName; ///< With no dashes. The second may be empty.
  /// Empty for a switch; else "N", choices such as "yes|no", or any other placeholder. Brackets
  /// around either of the first two make the value optional.
  std::string_view Value;
  Treatment How;
  std::string_view Help = "";
};

class Arguments {
public:
  bool has(const std::string &Name) const { return Values.contains(Name); }
  /// The last one given.
  std::string text(const std::string &Name, const std::string &Default = "") const;
  /// Of an option whose Value is N.
  unsigned number(const std::string &Name, unsigned Default) const;
  /// All that were given, split at commas.
  std::vector<std::string> list(const std::string &Name) const;

  std::map<std::string, std::vector<std::string>> Values;
  std::vector<std::string> Operands;
};

struct Tool {
  std::string_view Name, Usage;
  std::span<const Option> Options; ///< Has a row for "help".
  int BadUsageStatus, RefusalStatus;
  bool StartsProgram; ///< The options then end at the first operand.
  int (*Run)(const Arguments &);
};

/// Such as "wastecc 0.1.0's stand-in for nvidia-smi".
std::string introduce(std::string_view Name);

/// All of a stand-in's `main`.
int runTool(const Tool &Own, int Argc, char **Argv);

} // namespace waste::standin
