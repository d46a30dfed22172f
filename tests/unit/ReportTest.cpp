#include "devrt/base/report/ReportFile.h"
#include "devrt/base/report/TextPrinter.h"

#include <gmock/gmock.h>

#include <fstream>
#include <unistd.h>

using namespace waste::report;
using testing::HasSubstr;

namespace {

class Printer : public testing::Test {
protected:
  void SetUp() override { std::ofstream(Path) << "\xef\xbb\xbf\té = a[i];\r\n  sync();"; }
  void TearDown() override { std::remove(Path.c_str()); }

  const std::string Path = testing::TempDir() + "my file" + std::to_string(getpid()) + ".cu";
  Finding Found{Kind::Race, {Path, 1, 7}, "a \"race\"", "read", {{{Path, 2, 0}, "other side"}},
                false};
};

TEST_F(Printer, PutsTheCaretUnderItsColumnWhateverComesBefore) {
  EXPECT_EQ(formatFinding(Found), Path + ":1:7: error: a \"race\" [race]\n" +
                                      "    1 | \té = a[i];\n"
                                      "      | \t    ^ read\n" +
                                      Path + ":2:3: note: other side\n");
}

TEST_F(Printer, KeepsTheLabelWhereThereIsNoSource) {
  Found.Place = {};
  Found.Notes.clear();
  Found.IsWarning = true;
  EXPECT_EQ(formatFinding(Found), "wastecc: warning: a \"race\" [race]\nnote: read\n");
}

TEST_F(Printer, UsesColorOnlyWhenAsked) {
  EXPECT_THAT(formatFinding(Found, Colors::On), HasSubstr("\x1b[1;31merror: \x1b[0m"));
  EXPECT_THAT(formatFinding(Found), testing::Not(HasSubstr("\x1b")));
}

TEST_F(Printer, WritesAnyTextAsValidJson) {
  Found.Label = "caf\xe9";
  const LogEntry Entries[] = {{Found, 3}};
  EXPECT_THAT(formatJson(Entries, true), HasSubstr(R"("message": "a \"race\"")"));
  EXPECT_THAT(formatJson(Entries, true), HasSubstr("caf\xef\xbf\xbd"));
  EXPECT_THAT(formatSarif(Entries, true), HasSubstr("my%20file"));
}

} // namespace
