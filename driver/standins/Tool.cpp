#include "driver/standins/Tool.h"

#include "driver/Help.h"

#include <algorithm>
#include <charconv>
#include <getopt.h>
#include <iostream>
#include <optional>
#include <sstream>

namespace waste::standin {
namespace {

/// What getopt returns for the first row, beyond its own codes.
constexpr int FirstRow = 256;

std::vector<std::string> split(std::string_view Text, char Separator) {
  std::vector<std::string> Parts;
  std::istringstream Stream{std::string(Text)};
  for (std::string Part; std::getline(Stream, Part, Separator);)
    Parts.push_back(Part);
  return Parts;
}

std::optional<unsigned> parseNumber(std::string_view Text) {
  unsigned Number = 0;
  const auto [End, Error] = std::from_chars(Text.begin(), Text.end(), Number);
  return Error == std::errc() && End == Text.end() ? std::optional(Number) : std::nullopt;
}

bool hasOptionalValue(const Option &Row) { return Row.Value.starts_with('['); }

bool accepts(const Option &Row, std::string_view Given) {
  const std::string_view Form =
      hasOptionalValue(Row) ? Row.Value.substr(1, Row.Value.size() - 2) : Row.Value;
  if (Form == "N")
    return parseNumber(Given).has_value();
  const std::vector<std::string> Choices = split(Form, '|');
  return Choices.size() < 2 || std::ranges::find(Choices, Given) != Choices.end();
}

std::vector<option> tableForGetopt(const Tool &Own) {
  std::vector<option> Table;
  for (int Code = FirstRow; const Option &Row : Own.Options) {
    const int Takes = Row.Value.empty()       ? no_argument
                      : hasOptionalValue(Row) ? optional_argument
                                              : required_argument;
    for (const char *Name : {Row.Name, Row.ShortName})
      if (*Name != '\0')
        Table.push_back({Name, Takes, nullptr, Code});
    ++Code;
  }
  Table.push_back({});
  return Table;
}

void take(const Tool &Own, const Option &Row, const char *Value, Arguments &Given) {
  const std::string Quoted = std::string("'--") + Row.Name + "'";
  if (Value && !accepts(Row, Value))
    throw Failure(Own.BadUsageStatus, Quoted + " takes " +
                                          std::string(Row.Value == "N" ? "a number" : Row.Value) +
                                          ", not '" + Value + "'");
  if (Row.How == Refused && !(hasOptionalValue(Row) && Value && Value == std::string("no")))
    throw Failure(Own.RefusalStatus, Quoted + " is not supported: " + std::string(Row.Help));
  if (Row.How == Warned)
    std::cerr << Own.Name << ": warning: " << Quoted << " has no effect: " << Row.Help << '\n';
  Given.Values[Row.Name].emplace_back(Value ? Value : "");
}

Arguments parse(const Tool &Own, int Argc, char **Argv) {
  const std::vector<option> Table = tableForGetopt(Own);
  const char *Mode = Own.StartsProgram ? "+:" : "-:";
  Arguments Given;
  for (int Code = 0; (Code = getopt_long_only(Argc, Argv, Mode, Table.data(), nullptr)) != -1;) {
    const std::string Last = Argv[optind - 1];
    if (Code == '?' || Code == ':')
      throw Failure(Own.BadUsageStatus, Code == ':' ? "'" + Last + "' needs a value"
                                                    : "unknown option '" + Last + "'; see --help");
    if (Code < FirstRow) {
      Given.Operands.emplace_back(optarg);
      continue;
    }
    const Option &Row = Own.Options[Code - FirstRow];
    const bool ValueFollows =
        !optarg && hasOptionalValue(Row) && optind < Argc && accepts(Row, Argv[optind]);
    take(Own, Row, ValueFollows ? Argv[optind++] : optarg, Given);
  }
  Given.Operands.insert(Given.Operands.end(), Argv + optind, Argv + Argc);
  return Given;
}

void printHelp(const Tool &Own) {
  std::vector<HelpSection> Sections = {{"Options", {}}, {"Refused", {}}};
  std::string WithoutEffect;
  for (const Option &Row : Own.Options) {
    HelpEntry Entry{{std::string("--") + Row.Name}, std::string(Row.Value), std::string(Row.Help)};
    if (*Row.ShortName != '\0')
      Entry.Spellings.push_back(std::string("-") + Row.ShortName);
    if (Row.How == Ignored || Row.How == Warned)
      WithoutEffect += "  " + Entry.usage() + "\n";
    else
      Sections[Row.How == Refused ? 1 : 0].Entries.push_back(Entry);
  }
  std::cout << introduce(Own.Name) << "\nUsage: " << Own.Name << ' ' << Own.Usage << '\n'
            << formatForTerminal(Sections) << "\nAccepted with no effect:\n"
            << WithoutEffect;
}

} // namespace

std::string Arguments::text(const std::string &Name, const std::string &Default) const {
  return has(Name) ? Values.at(Name).back() : Default;
}

unsigned Arguments::number(const std::string &Name, unsigned Default) const {
  return parseNumber(text(Name)).value_or(Default);
}

std::vector<std::string> Arguments::list(const std::string &Name) const {
  std::vector<std::string> Items;
  if (has(Name))
    for (const std::string &Value : Values.at(Name))
      std::ranges::move(split(Value, ','), std::back_inserter(Items));
  return Items;
}

std::string introduce(std::string_view Name) {
  return "wastecc " WASTE_VERSION "'s stand-in for " + std::string(Name);
}

int runTool(const Tool &Own, int Argc, char **Argv) {
  try {
    const Arguments Given = parse(Own, Argc, Argv);
    if (Given.has("help"))
      printHelp(Own);
    const int Status = Given.has("help") ? EXIT_SUCCESS : Own.Run(Given);
    if (!std::cout.flush())
      throw Failure(EXIT_FAILURE, "cannot write the output");
    return Status;
  } catch (const std::exception &Problem) {
    std::cout.flush();
    std::cerr << Own.Name << ": error: " << Problem.what() << '\n';
    const auto *Known = dynamic_cast<const Failure *>(&Problem);
    return Known ? Known->Status : EXIT_FAILURE;
  }
}

} // namespace waste::standin
