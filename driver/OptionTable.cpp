#include "driver/OptionTable.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::opt;

namespace waste {
namespace {

// NOLINTBEGIN(readability-identifier-naming): TableGen chooses the names.
#define PREFIX(NAME, VALUE)                                                                        \
  constexpr StringLiteral NAME##_init[] = VALUE;                                                   \
  constexpr ArrayRef<StringLiteral> NAME(NAME##_init, std::size(NAME##_init) - 1);
#include "driver/Options.inc"
#undef PREFIX
// NOLINTEND(readability-identifier-naming)

constexpr OptTable::Info Rows[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "driver/Options.inc"
#undef OPTION
};

struct CompilerOptionTable : GenericOptTable {
  CompilerOptionTable() : GenericOptTable(Rows) {}
};

HelpEntry describe(const OptTable::Info &Row) {
  HelpEntry Entry{{Row.PrefixedName.str()}, Row.MetaVar ? Row.MetaVar : "", Row.HelpText};
  for (const OptTable::Info &Alias : Rows)
    if (Alias.AliasID == Row.ID && Alias.Kind != Option::JoinedClass)
      Entry.Spellings.push_back(Alias.PrefixedName.str());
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
