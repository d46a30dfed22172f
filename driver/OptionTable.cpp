#include "driver/OptionTable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;
using namespace llvm::opt;

namespace waste {
namespace {

// Each release of LLVM writes only one of these two kinds of table.
// NOLINTBEGIN(readability-identifier-naming): TableGen chooses the names.
#define PREFIX(NAME, VALUE)                                                                        \
  constexpr StringLiteral NAME##_init[] = VALUE;                                                   \
  constexpr ArrayRef<StringLiteral> NAME(NAME##_init, std::size(NAME##_init) - 1);
#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "driver/Options.inc"
#undef OPTTABLE_PREFIXES_TABLE_CODE
#undef OPTTABLE_STR_TABLE_CODE
#undef PREFIX
// NOLINTEND(readability-identifier-naming)

constexpr OptTable::Info Rows[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "driver/Options.inc"
#undef OPTION
};

struct CompilerOptionTable : GenericOptTable {
#if LLVM_VERSION_MAJOR < 21
  CompilerOptionTable() : GenericOptTable(Rows) {}
#else
  CompilerOptionTable() : GenericOptTable(OptionStrTable, OptionPrefixesTable, Rows) {}
#endif
};

std::string spellingOf(const OptTable::Info &Row) {
  return compilerOptions().getOption(Row.ID).getPrefixedName().str();
}

HelpEntry describe(const OptTable::Info &Row) {
  HelpEntry Entry{{spellingOf(Row)}, Row.MetaVar ? Row.MetaVar : "", Row.HelpText};
  for (const OptTable::Info &Alias : Rows)
    if (Alias.AliasID == Row.ID && Alias.Kind != Option::JoinedClass)
      Entry.Spellings.push_back(spellingOf(Alias));
  if (Row.Values && (Row.Flags & CommaList))
    Entry.Text += ": " + join(allowedValues(compilerOptions().getOption(Row.ID)), ", ");
  return Entry;
}

} // namespace

const OptTable &compilerOptions() {
  static const CompilerOptionTable Table;
  return Table;
}

SmallVector<StringRef> allowedValues(const Option &Option) {
  SmallVector<StringRef> Values;
  StringRef(Rows[Option.getID() - 1].Values).split(Values, ',', -1, /*KeepEmpty=*/false);
  return Values;
}

std::string suggestOption(StringRef Word, unsigned MaxEdits) {
  std::string Nearest;
  if (compilerOptions().findNearest(Word, Nearest, Visibility(), /*MinimumLength=*/3) > MaxEdits)
    return "";
  return "; did you mean '" + Nearest + "'?";
}

std::vector<HelpSection> compilerHelp() {
  std::vector<HelpSection> Sections;
  for (const OptTable::Info &Group : Rows) {
    if (Group.Kind != Option::GroupClass)
      continue;
    HelpSection &Section = Sections.emplace_back(HelpSection{Group.HelpText, {}});
    for (const OptTable::Info &Row : Rows)
      if (Row.GroupID == Group.ID && Row.AliasID == OPT_INVALID)
        Section.Entries.push_back(describe(Row));
  }
  return Sections;
}

} // namespace waste
