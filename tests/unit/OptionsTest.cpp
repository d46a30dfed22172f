#include "devrt/base/options/Cards.h"
#include "devrt/base/options/OptionTable.h"
#include "devrt/base/platform/Resources.h"

#include <gmock/gmock.h>

#include <climits>
#include <filesystem>
#include <fstream>
#include <unistd.h>

using namespace waste;
using testing::HasSubstr;
namespace fs = std::filesystem;

namespace {

RunOptions parse(std::string_view Text) {
  RunOptions Options;
  EXPECT_EQ(applyOptionText(Text, Options), std::nullopt);
  return Options;
}

std::string errorOf(std::string_view Text) {
  RunOptions Options;
  return applyOptionText(Text, Options).value_or("accepted");
}

class WithFiles : public testing::Test {
protected:
  void TearDown() override { fs::remove_all(Folder); }

  std::string write(const std::string &Name, const std::string &Text) {
    fs::create_directories((Folder / Name).parent_path());
    std::ofstream(Folder / Name) << Text;
    return Folder / Name;
  }
  std::string suppress(const std::string &Rules) {
    return quoteOption("--suppressions=" + write("l'été 1.supp", Rules));
  }

  const fs::path Folder = fs::path(testing::TempDir()) / ("waste-" + std::to_string(getpid()));
};

TEST(Options, EachRowIsFoundByItsNamesAndRefusesAMissingOrStrayValue) {
  for (const OptionInfo &Option : optionTable()) {
    const std::string Name(Option.Name);
    EXPECT_EQ(findOption(Name), &Option);
    EXPECT_EQ(findOption(Option.ShortName), Option.ShortName.empty() ? nullptr : &Option);
    const bool NeedsValue = !Option.ValueName.empty() && !Option.IsValueOptional;
    EXPECT_THAT(errorOf(!NeedsValue ? Name + "=x" : Name), HasSubstr(Name));
  }
}

TEST(Options, AreReadAsCudaWasteSpelledThem) {
  const RunOptions Options = parse("-s=64 -b=0x7f -t=2 -q -k --standard-ptr -n -d G210");
  EXPECT_EQ(Options.PaddingSize, 64U);
  EXPECT_EQ(Options.PaddingByte, 0x7f);
  EXPECT_TRUE(Options.Trace && Options.QuitOnError && Options.SkipOnError);
  EXPECT_FALSE(Options.StandardPointers);
  EXPECT_EQ(Options.NamedCard->Capability, 12);
}

TEST(Options, TheLastOneCounts) {
  EXPECT_EQ(parse("--check=all --check=race,leak").Checks, CheckRace | CheckLeak);
  EXPECT_EQ(parse("-d t4 --device=default").NamedCard, nullptr);
}

TEST(Options, BadOnesAreExplained) {
  EXPECT_EQ(errorOf("-b=256"), "'-b' takes a number from 0 to 255, not '256'");
  EXPECT_EQ(errorOf("--worker=2"), "unknown option '--worker'; did you mean '--workers'?");
  EXPECT_THAT(errorOf("-d h101"), HasSubstr("h100, b200"));
  EXPECT_THAT(errorOf("--timeout=nan"), HasSubstr("seconds"));
  EXPECT_THAT(errorOf("--cache-size=99999999999G"), HasSubstr("a size"));
  EXPECT_EQ(errorOf("--cache-dir='a"), "a quote is not closed");
}

TEST(Options, SurviveQuoting) {
  const std::string Path = "a b\\'\"\té";
  EXPECT_EQ(parse(quoteOption("--cache-dir=" + Path)).CacheDir, Path);
}

TEST_F(WithFiles, SuppressionsAreReadAsEditorsSaveThem) {
  const auto Rules =
      parse(suppress("\xef\xbb\xbfversion:1\r\n# caf\xe9\r\n\r\n race : a.cu:7\r\n*:b*"))
          .Suppressions;
  ASSERT_EQ(Rules.size(), 2U);
  EXPECT_TRUE(Rules[0].covers("race", "/src/a.cu", 7, ""));
  EXPECT_FALSE(Rules[0].covers("race", "/src/data.cu", 7, ""));
  EXPECT_FALSE(Rules[0].covers("race", "a.cu", 70, ""));
  EXPECT_FALSE(Rules[0].covers("leak", "a.cu", 7, ""));
  EXPECT_TRUE(Rules[1].covers("leak", "a.cu", 1, "in kernel 'blur<3>'"));
  EXPECT_FALSE(Rules[1].covers("leak", "a.cu", 1, "a byte in kernel 'sum'"));
}

TEST_F(WithFiles, BadSuppressionsAreExplained) {
  EXPECT_THAT(errorOf(suppress("\nrase:x")), HasSubstr(".supp:2: there is no kind"));
  EXPECT_THAT(errorOf(suppress("race")), HasSubstr("KIND:PATTERN"));
  EXPECT_THAT(errorOf(suppress("version:2")), HasSubstr("only version 1"));
  EXPECT_THAT(errorOf(suppress("\xff\xfer")), HasSubstr("UTF-16"));
  EXPECT_THAT(errorOf(quoteOption("--suppressions=" + Folder.native())), HasSubstr("cannot read"));
}

TEST_F(WithFiles, TheTightestCpuQuotaOfAnyAncestorCounts) {
  write("cpu.max", "max 100000\n");
  write("jobs/cpu.max", "250000 100000\n");
  write("jobs/7/cpu.max", "800000 100000\n");
  EXPECT_EQ(platform::cpuQuota(write("unified", "0::/jobs/7\n"), Folder), 3U);
  EXPECT_EQ(platform::cpuQuota(write("unified", "0::/\n"), Folder), UINT_MAX);

  write("cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  write("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(platform::cpuQuota(write("old", "3:cpuset:/\n2:cpu,cpuacct:/hidden\n"), Folder), 1U);
}

} // namespace
