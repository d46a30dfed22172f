#include "devrt/options/OptionTable.h"

#include "devrt/abi/CpuLevel.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <limits>
#include <numeric>
#include <vector>

namespace waste {
namespace {

template <class Number>
bool parseNumber(std::string_view Text, Number Least, Number Most, Number &Result) {
  Number Value = 0;
  const char *End = Text.data() + Text.size();
  auto [Stop, Error] = std::from_chars(Text.data(), End, Value);
  if (Error != std::errc() || Stop != End || Value < Least || Value > Most)
    return false;
  Result = Value;
  return true;
}

bool applyEngine(std::string_view Value, RunOptions &Options) {
  if (Value != "auto" && Value != "scalar")
    return false;
  Options.WantedEngine = Value == "auto" ? Engine::Auto : Engine::Scalar;
  return true;
}

bool applyChecks(std::string_view List, RunOptions &Options) {
  using Row = std::pair<std::string_view, uint8_t>;
  constexpr Row Names[] = {
      {"memory", CheckMemory}, {"race", CheckRace}, {"init", CheckInit}, {"sync", CheckSync},
      {"leak", CheckLeak},     {"all", CheckAll},   {"none", 0}};
  uint8_t Checks = 0;
  for (size_t Start = 0, End = 0; End != List.size(); Start = End + 1) {
    End = std::min(List.find(',', Start), List.size());
    const Row *Found = std::ranges::find(Names, List.substr(Start, End - Start), &Row::first);
    if (Found == std::end(Names))
      return false;
    Checks |= Found->second;
  }
  Options.Checks = Checks;
  return true;
}

bool applyWorkers(std::string_view Value, RunOptions &Options) {
  return parseNumber(Value, 1U, 1024U, Options.Workers);
}

bool applyErrorExitCode(std::string_view Value, RunOptions &Options) {
  return parseNumber(Value, 0, 255, Options.ErrorExitCode);
}

bool applyCpu(std::string_view Value, RunOptions &Options) {
  if (abi::parseCpuLevel(Value) == 0)
    return false;
  Options.Cpu = Value;
  return true;
}

bool applyCacheDir(std::string_view Value, RunOptions &Options) {
  Options.CacheDir = Value;
  return true;
}

bool applyCacheSize(std::string_view Value, RunOptions &Options) {
  constexpr std::string_view Units = "KMG";
  const size_t Unit =
      Units.find(static_cast<char>(std::toupper(static_cast<unsigned char>(Value.back()))));
  size_t Shift = 0;
  if (Unit != std::string_view::npos) {
    Shift = 10 * (Unit + 1);
    Value.remove_suffix(1);
  }
  uint64_t Count = 0;
  if (!parseNumber<uint64_t>(Value, 0, std::numeric_limits<uint64_t>::max() >> Shift, Count))
    return false;
  Options.CacheSize = Count << Shift;
  return true;
}

constexpr auto Table = std::to_array<OptionInfo>({
    {"--check", "LIST", "memory, race, init, sync, leak, all or none, between commas",
     "Look for these faults: memory, race, init, sync, leak, all or none (default: memory)",
     applyChecks},
    {"--engine", "auto|scalar", "auto or scalar",
     "Run kernels the fastest way that fits, or with a fiber for each thread (default: auto)",
     applyEngine},
    {"--workers", "N", "a number from 1 to 1024",
     "Run blocks on N threads (default: one for each CPU that the process may use)", applyWorkers},
    {"--error-exitcode", "N", "a number from 0 to 255",
     "Exit with N in place of 0 after a fault that a GPU lets pass (default: 1)",
     applyErrorExitCode},
    {"--cpu", "LEVEL", "x86-64, x86-64-v2, x86-64-v3 or x86-64-v4",
     "Run kernels with only the instructions of an x86-64 level, such as x86-64-v3", applyCpu},
    {"--cache-dir", "DIR", "a folder",
     "Keep kernels compiled at run time in DIR (default: the user's cache folder)", applyCacheDir},
    {"--cache-size", "BYTES", "a size such as 4096, 64K, 256M or 2G",
     "Limit that folder's size; K, M and G are understood (default: 256M)", applyCacheSize},
});

size_t editDistance(std::string_view From, std::string_view To) {
  std::vector<size_t> Row(To.size() + 1);
  std::iota(Row.begin(), Row.end(), 0);
  for (const char Letter : From) {
    size_t Diagonal = Row[0]++;
    for (size_t I = 1; I < Row.size(); ++I) {
      const size_t Replaced = Diagonal + (Letter == To[I - 1] ? 0 : 1);
      Diagonal = Row[I];
      Row[I] = std::min({Replaced, Row[I] + 1, Row[I - 1] + 1});
    }
  }
  return Row.back();
}

std::string quoted(std::string_view Text) { return std::string("'").append(Text).append("'"); }

std::string describeUnknown(std::string_view Name) {
  constexpr size_t FarthestSuggestion = 3;
  auto Distance = [&](const OptionInfo &Option) { return editDistance(Name, Option.Name); };
  const OptionInfo &Nearest = *std::ranges::min_element(Table, {}, Distance);
  std::string Message = "unknown option " + quoted(Name);
  if (Distance(Nearest) <= FarthestSuggestion)
    Message += "; did you mean " + quoted(Nearest.Name) + "?";
  return Message;
}

/// Splits at spaces outside quotes. A backslash protects the next character, except in '...'.
std::optional<std::vector<std::string>> splitArguments(std::string_view Text) {
  std::vector<std::string> Arguments(1);
  char OpenQuote = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    const char Letter = Text[I];
    if (Letter == '\\' && OpenQuote != '\'' && I + 1 < Text.size())
      Arguments.back() += Text[++I];
    else if (OpenQuote != 0 && Letter == OpenQuote)
      OpenQuote = 0;
    else if (OpenQuote == 0 && (Letter == '\'' || Letter == '"'))
      OpenQuote = Letter;
    else if (OpenQuote == 0 && std::isspace(static_cast<unsigned char>(Letter)) != 0)
      Arguments.emplace_back();
    else
      Arguments.back() += Letter;
  }
  if (OpenQuote != 0)
    return std::nullopt;
  std::erase(Arguments, "");
  return Arguments;
}

} // namespace

std::span<const OptionInfo> optionTable() { return Table; }

OptionError applyOption(std::string_view Argument, RunOptions &Options) {
  const std::string_view Name = Argument.substr(0, Argument.find('='));
  const auto *Option = std::ranges::find(Table, Name, &OptionInfo::Name);
  if (Option == Table.end())
    return describeUnknown(Name);
  if (Argument.size() <= Name.size() + 1)
    return quoted(Name) + " needs a value; write it like " + std::string(Name) + "=" +
           std::string(Option->ValueName);
  const std::string_view Value = Argument.substr(Name.size() + 1);
  if (!Option->Apply(Value, Options))
    return quoted(Name) + " takes " + std::string(Option->Expected) + ", not " + quoted(Value);
  return std::nullopt;
}

OptionError applyOptionText(std::string_view Text, RunOptions &Options) {
  const auto Arguments = splitArguments(Text);
  if (!Arguments)
    return "a quote is not closed";
  for (const std::string &Argument : *Arguments)
    if (OptionError Error = applyOption(Argument, Options))
      return Error;
  return std::nullopt;
}

std::string quoteOption(std::string_view Argument) {
  std::string Result;
  for (const char Letter : Argument) {
    if (std::isspace(static_cast<unsigned char>(Letter)) != 0 || Letter == '\\' || Letter == '\'' ||
        Letter == '"')
      Result += '\\';
    Result += Letter;
  }
  return Result;
}

std::string describeOptions() {
  std::string Text;
  for (const OptionInfo &Option : Table) {
    Text.append("  ").append(Option.Name).append("=").append(Option.ValueName).append("\n");
    Text.append("      ").append(Option.Help).append("\n");
  }
  return Text;
}

} // namespace waste
