#include "devrt/base/options/OptionTable.h"

#include "devrt/base/abi/CpuLevel.h"
#include "devrt/base/options/Cards.h"
#include "devrt/base/platform/Files.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <limits>
#include <numeric>
#include <vector>

namespace waste {
namespace {

std::string quoted(std::string_view Text) { return std::string("'").append(Text).append("'"); }

/// Decimal, or hexadecimal after 0x.
std::optional<uint64_t> parseNumber(std::string_view Text, uint64_t Least, uint64_t Most) {
  const bool IsHex = Text.starts_with("0x") || Text.starts_with("0X");
  uint64_t Value = 0;
  const char *End = Text.data() + Text.size();
  auto [Stop, Error] = std::from_chars(Text.data() + (IsHex ? 2 : 0), End, Value, IsHex ? 16 : 10);
  if (Error != std::errc() || Stop != End || Value < Least || Value > Most)
    return std::nullopt;
  return Value;
}

template <auto Field, uint64_t Least, uint64_t Most>
OptionError setNumber(std::string_view Value, RunOptions &Options) {
  const std::optional<uint64_t> Number = parseNumber(Value, Least, Most);
  if (!Number)
    return "takes a number from " + std::to_string(Least) + " to " + std::to_string(Most);
  Options.*Field = *Number;
  return std::nullopt;
}

template <bool RunOptions::*Field, bool State>
OptionError setFlag(std::string_view Value, RunOptions &Options) {
  if (!Value.empty())
    return "takes no value";
  Options.*Field = State;
  return std::nullopt;
}

OptionError setEngine(std::string_view Value, RunOptions &Options) {
  constexpr std::string_view Names[] = {"auto", "fibers", "scalar", "interpreter", "jit"};
  const auto *Found = std::ranges::find(Names, Value);
  if (Found == std::end(Names))
    return "takes auto, fibers, scalar, interpreter or jit";
  Options.WantedEngine = static_cast<Engine>(Found - Names);
  return std::nullopt;
}

OptionError setChecks(std::string_view List, RunOptions &Options) {
  using Row = std::pair<std::string_view, uint8_t>;
  constexpr Row Names[] = {
      {"memory", CheckMemory}, {"race", CheckRace}, {"init", CheckInit}, {"sync", CheckSync},
      {"leak", CheckLeak},     {"all", CheckAll},   {"none", 0}};
  uint8_t Checks = 0;
  for (size_t Start = 0, End = 0; End != List.size(); Start = End + 1) {
    End = std::min(List.find(',', Start), List.size());
    const Row *Found = std::ranges::find(Names, List.substr(Start, End - Start), &Row::first);
    if (Found == std::end(Names))
      return "takes memory, race, init, sync, leak, all or none, between commas";
    Checks |= Found->second;
  }
  Options.Checks = Checks;
  return std::nullopt;
}

OptionError checkWritable(std::string_view Value, const std::string &What) {
  namespace fs = std::filesystem;
  std::error_code Ignored;
  const fs::path File = fs::absolute(Value, Ignored);
  if (fs::is_directory(File, Ignored))
    return "takes a file, and no folder";
  if (!platform::mayWrite(fs::exists(File, Ignored) ? File : File.parent_path()))
    return "cannot write the " + What + " " + quoted(Value) + ": " + std::strerror(errno);
  return std::nullopt;
}

OptionError setReport(std::string_view Value, RunOptions &Options) {
  Options.ReportFile = Value;
  return checkWritable(Value, "report");
}

OptionError addProfile(std::string_view Value, RunOptions &Options) {
  Options.Profiles = true;
  if (Value.empty())
    return std::nullopt;
  if (!Value.ends_with(".html") && !Value.ends_with(".json"))
    return "takes a file whose name ends in .html or .json";
  Options.ProfileFiles.emplace_back(Value);
  return checkWritable(Value, "profile");
}

OptionError setTimeline(std::string_view Value, RunOptions &Options) {
  Options.TimelineFile = Value;
  return checkWritable(Value, "timeline");
}

OptionError addSuppressions(std::string_view Value, RunOptions &Options) {
  return readSuppressions(std::string(Value), Options.Suppressions);
}

OptionError setTimeout(std::string_view Value, RunOptions &Options) {
  constexpr double Longest = 1e8;
  double Seconds = -1;
  const char *End = Value.data() + Value.size();
  if (std::from_chars(Value.data(), End, Seconds).ptr != End || !(Seconds >= 0) ||
      Seconds > Longest)
    return "takes a number of seconds, such as 30 or 0.5";
  Options.TimeoutSeconds = Seconds;
  return std::nullopt;
}

/// CUDA Waste's had a level, and any traced the API.
OptionError setTrace(std::string_view Value, RunOptions &Options) {
  if (!Value.empty() && !parseNumber(Value, 0, 9))
    return "takes no value, or a level";
  Options.Trace = Value != "0";
  Options.TracesInstructions = static_cast<bool>(parseNumber(Value, 2, 9));
  return std::nullopt;
}

OptionError setCard(std::string_view Value, RunOptions &Options) {
  Options.NamedCard = findCard(Value);
  if (Options.NamedCard || Value == "default")
    return std::nullopt;
  std::string Names;
  for (const Card &Each : cards())
    Names.append(Names.empty() ? "" : ", ").append(Each.Name);
  return "takes " + Names + " or default";
}

OptionError setCpu(std::string_view Value, RunOptions &Options) {
  if (abi::parseCpuLevel(Value) == 0)
    return "takes " + abi::listCpuLevels();
  Options.Cpu = Value;
  return std::nullopt;
}

OptionError setCacheDir(std::string_view Value, RunOptions &Options) {
  Options.CacheDir = Value;
  return std::nullopt;
}

OptionError setCacheSize(std::string_view Value, RunOptions &Options) {
  constexpr std::string_view Units = "KMG";
  const size_t Unit =
      Units.find(static_cast<char>(std::toupper(static_cast<unsigned char>(Value.back()))));
  size_t Shift = 0;
  if (Unit != std::string_view::npos) {
    Shift = 10 * (Unit + 1);
    Value.remove_suffix(1);
  }
  const std::optional<uint64_t> Count = parseNumber(Value, 0, UINT64_MAX >> Shift);
  if (!Count)
    return "takes a size such as 4096, 64K, 256M or 2G";
  Options.CacheSize = *Count << Shift;
  return std::nullopt;
}

constexpr auto Table = std::to_array<OptionInfo>({
    {"--check", "", "LIST",
     "Look for these faults: memory, race, init, sync, leak, all or none (default: memory)",
     setChecks},
    {"--report", "", "FILE",
     "Also write the findings as JSON, or as SARIF if FILE ends in .sarif; %p is the process id",
     setReport},
    {"--suppressions", "", "FILE", "Ignore the findings that FILE lists, as lines of KIND:PATTERN",
     addSuppressions},
    {"--gdb", "", "", "Run the program in gdb, with CUDA's commands, and stop at each finding",
     setFlag<&RunOptions::IsDebugged, true>},
    {"--profile", "", "FILE",
     "Count what a GPU would pay for at each line; also write a page (FILE.html) or the counts "
     "(FILE.json)",
     addProfile, /*IsValueOptional=*/true},
    {"--timeline", "", "FILE", "Write the streams' work and NVTX ranges as a trace for Perfetto",
     setTimeline},
    {"--error-exitcode", "", "N",
     "Exit with N in place of 0 after a fault that fails the run (default: 1)",
     setNumber<&RunOptions::ErrorExitCode, 0, 255>},
    {"--timeout", "", "SECONDS", "End the program after this long, and say which kernel is running",
     setTimeout},
    {"--seed", "", "N", "Shuffle the order of blocks and warps, the same way for each N but 0",
     setNumber<&RunOptions::Seed, 0, UINT64_MAX>},
    {"--quit-on-error", "-q", "", "End the program at the first error",
     setFlag<&RunOptions::QuitOnError, true>},
    {"--skip-on-error", "-k", "",
     "Report an invalid call, leave it out, and let it seem to succeed",
     setFlag<&RunOptions::SkipOnError, true>},
    {"--trace", "-t", "",
     "Print each API call with its arguments and its result; with =2, also each PTX instruction",
     setTrace},
    {"--padding-size", "-s", "N", "Guard each side of an allocation with N bytes (default: 32)",
     setNumber<&RunOptions::PaddingSize, 0, 1 << 20>},
    {"--padding-byte", "-b", "N", "Fill those bytes with N (default: 0xde)",
     setNumber<&RunOptions::PaddingByte, 0, 255>},
    {"--non-standard-ptr", "-n", "", "Let a copy begin inside an allocation (the default)",
     setFlag<&RunOptions::StandardPointers, false>},
    {"--standard-ptr", "", "", "Refuse a copy that does not begin at the start of an allocation",
     setFlag<&RunOptions::StandardPointers, true>},
    {"--device", "-d", "NAME", "Have the properties and the rules of a card; see --list-devices",
     setCard},
    {"--devices", "", "N", "Have N devices (default: 1)",
     setNumber<&RunOptions::DeviceCount, 1, MostDevices>},
    {"--engine", "", "NAME",
     "Run kernels the fastest way (auto), on a fiber a warp (fibers) or a thread (scalar); or "
     "always interpret their PTX (interpreter), or compile it at once (jit)",
     setEngine},
    {"--interpret-blocks", "", "N",
     "Interpret the first N blocks of each launch of PTX, and run the rest compiled",
     setNumber<&RunOptions::InterpretedBlocks, 1, UINT32_MAX>},
    {"--workers", "", "N",
     "Run blocks on N threads (default: one for each CPU that the process may use)",
     setNumber<&RunOptions::Workers, 1, 1024>},
    {"--cpu", "", "LEVEL",
     "Run kernels with only the instructions of an older CPU, such as x86-64-v3", setCpu},
    {"--cache-dir", "", "DIR",
     "Keep kernels compiled at run time in DIR (default: the user's cache folder)", setCacheDir},
    {"--cache-size", "", "BYTES",
     "Limit that folder's size; K, M and G are understood (default: 256M)", setCacheSize},
});

std::string_view nameIn(std::string_view Argument) {
  return Argument.substr(0, Argument.find('='));
}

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

std::string OptionInfo::valueUsage() const {
  const std::string Value = ValueName.empty() ? "" : "=" + std::string(ValueName);
  return IsValueOptional ? "[" + Value + "]" : Value;
}

std::span<const OptionInfo> optionTable() { return Table; }

const OptionInfo *findOption(std::string_view Argument) {
  const std::string_view Name = nameIn(Argument);
  const auto *Option = std::ranges::find_if(Table, [&](const OptionInfo &Each) {
    return Name == Each.Name || (Name == Each.ShortName && !Name.empty());
  });
  return Option == Table.end() ? nullptr : Option;
}

bool valueFollows(std::string_view Argument) { return Argument == "-d" || Argument == "--device"; }

OptionError applyOption(std::string_view Argument, RunOptions &Options) {
  const std::string_view Name = nameIn(Argument);
  const OptionInfo *Option = findOption(Argument);
  if (!Option)
    return describeUnknown(Name);
  const std::string_view Value = Argument.substr(std::min(Name.size() + 1, Argument.size()));
  if (Value.empty() && !Option->ValueName.empty() && !Option->IsValueOptional)
    return quoted(Name) + " needs a value; write it like " + std::string(Name) + "=" +
           std::string(Option->ValueName);
  OptionError Error = Option->Apply(Value, Options);
  if (Error && Error->starts_with("takes"))
    return quoted(Name) + " " + *Error + ", not " + quoted(Value);
  return Error;
}

OptionError applyOptionText(std::string_view Text, RunOptions &Options) {
  const auto Arguments = splitArguments(Text);
  if (!Arguments)
    return "a quote is not closed";
  for (auto Next = Arguments->begin(); Next != Arguments->end();) {
    std::string Argument = *Next++;
    if (valueFollows(Argument) && Next != Arguments->end())
      Argument += "=" + *Next++;
    if (OptionError Error = applyOption(Argument, Options))
      return Error;
  }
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
    const std::string Value = Option.valueUsage();
    Text += "  ";
    if (!Option.ShortName.empty())
      Text.append(Option.ShortName).append(Value).append(", ");
    Text.append(Option.Name).append(Value).append("\n      ").append(Option.Help).append("\n");
  }
  return Text;
}

} // namespace waste
