// Options on the command line, written -name, --name or -name=value.
#include "devrt/libraries/cutil/Twins.h"

#include <optional>
#include <sstream>

using namespace waste::cutil;

namespace {

/// The last value given, which is empty for a flag.
std::optional<std::string> findOption(int Argc, const char **Argv, const std::string &Name) {
  for (int I = Argc - 1; I > 0; --I) {
    const size_t Dashes = strspn(Argv[I], "-");
    const std::string Option = Argv[I] + Dashes;
    if (Dashes != 0 && (Option == Name || Option.starts_with(Name + "=")))
      return Option.substr(std::min(Name.size() + 1, Option.size()));
  }
  return std::nullopt;
}

template <class Number>
bool getNumber(int Argc, const char **Argv, const char *Name, Number *Result) {
  const std::optional<std::string> Text = findOption(Argc, Argv, Name);
  if (!Text || Text->empty())
    return false;
  Number Value{};
  if (!(std::istringstream(*Text) >> Value))
    return complain("-" + std::string(Name) + " takes a number, not '" + *Text + "'");
  *Result = Value;
  return true;
}

bool getText(int Argc, const char **Argv, const char *Name, char **Result) {
  const std::optional<std::string> Text = findOption(Argc, Argv, Name);
  *Result = Text && !Text->empty() ? strdup(Text->c_str()) : nullptr;
  return *Result != nullptr;
}

bool getList(int Argc, const char **Argv, const char *Name, char **Results, unsigned *Count) {
  std::istringstream Items(findOption(Argc, Argv, Name).value_or(""));
  *Count = 0;
  for (std::string Item; std::getline(Items, Item, ',');)
    Results[(*Count)++] = strdup(Item.c_str());
  return *Count != 0;
}

} // namespace

#define WASTE_OPTION int Argc, const char **Argv, const char *Name
#define WASTE_GETTER(Suffix, Type, Get)                                                            \
  WASTE_TWINS(GetCmdLineArgument##Suffix, (WASTE_OPTION, Type * Result),                           \
              Get(Argc, Argv, Name, Result))

WASTE_TWINS(CheckCmdLineFlag, (WASTE_OPTION), findOption(Argc, Argv, Name).has_value())
WASTE_GETTER(i, int, getNumber)
WASTE_GETTER(u, unsigned, getNumber)
WASTE_GETTER(f, float, getNumber)
WASTE_GETTER(str, char *, getText)
WASTE_TWINS(GetCmdLineArgumentListstr, (WASTE_OPTION, char **Results, unsigned *Count),
            getList(Argc, Argv, Name, Results, Count))
