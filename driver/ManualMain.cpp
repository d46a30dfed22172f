// waste-manual FILE prints a Markdown page or a man page with its lists of options brought up to
// date. A list lies between a comment "options of wastecc", "options of waste" or "options of
// packages" and a comment "end of options".

#include "devrt/base/options/OptionTable.h"
#include "driver/OptionTable.h"
#include "driver/Packages.h"

#include <boost/algorithm/string/replace.hpp>

#include <fstream>
#include <iostream>

using namespace waste;

namespace {

std::vector<HelpSection> runTimeHelp() {
  HelpSection Section;
  for (const OptionInfo &Option : optionTable()) {
    const std::string Value = Option.valueUsage();
    HelpEntry Entry{{std::string(Option.Name) + Value}, "", std::string(Option.Help)};
    if (!Option.ShortName.empty())
      Entry.Spellings.push_back(std::string(Option.ShortName) + Value);
    Section.Entries.push_back(Entry);
  }
  return {Section};
}

void printMarkdown(const HelpSection &Section) {
  if (!Section.Title.empty())
    std::cout << "\n### " << Section.Title << '\n';
  std::cout << "\n| Option | Notes |\n| --- | --- |\n";
  for (const HelpEntry &Entry : Section.Entries)
    std::cout << "| `" << boost::replace_all_copy(Entry.usage(), "|", "\\|") << "` | "
              << boost::replace_all_copy(Entry.Text, "__", "\\_\\_") << " |\n";
}

void printRoff(const HelpSection &Section) {
  auto Escape = [](const std::string &Text) { return boost::replace_all_copy(Text, "-", "\\-"); };
  if (!Section.Title.empty())
    std::cout << ".SS " << Section.Title << '\n';
  for (const HelpEntry &Entry : Section.Entries)
    std::cout << ".TP\n.B " << Escape(Entry.usage()) << '\n' << Escape(Entry.Text) << '\n';
}

void printPackageSettings() {
  std::cout << "\n| Variable | Value | Why |\n| --- | --- | --- |\n";
  for (const auto &[Variable, Where, Value, Reason] : packageSettings())
    std::cout << "| `" << Variable << "` | `" << (Where >= PackageSetting::Last ? "...:" : "")
              << Value << (Where == PackageSetting::First ? ":..." : "") << "` | " << Reason
              << " |\n";
}

} // namespace

int main(int Argc, char **Argv) {
  std::ifstream Page(Argc == 2 ? Argv[1] : "");
  if (!Page) {
    std::cerr << "usage: waste-manual FILE\n";
    return 1;
  }
  bool InList = false;
  for (std::string Line; std::getline(Page, Line);) {
    llvm::StringRef Comment = Line;
    bool IsMarkdown = Comment.consume_front("<!-- ") && Comment.consume_back(" -->");
    if (!IsMarkdown && !Comment.consume_front(".\\\" "))
      Comment = "";
    if (Comment == "end of options") {
      InList = false;
      std::cout << (IsMarkdown ? "\n" : "");
    }
    if (!InList)
      std::cout << Line << '\n';
    if (Comment.consume_front("options of ")) {
      InList = true;
      if (Comment == "packages")
        printPackageSettings();
      else
        llvm::for_each(Comment == "wastecc" ? compilerHelp() : runTimeHelp(),
                       IsMarkdown ? printMarkdown : printRoff);
    }
  }
  return 0;
}
