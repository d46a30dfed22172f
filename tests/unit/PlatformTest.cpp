#include "devrt/base/cpu/Cpu.h"
#include "devrt/base/platform/Files.h"
#include "devrt/base/platform/Pages.h"
#include "devrt/base/platform/SharedMemory.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <unistd.h>

using namespace waste::platform;
using waste::cpu::PageSize;

namespace {

TEST(Pages, ReadAsZerosOnceDiscarded) {
  for (const Sharing How : {Sharing::Private, Sharing::Shared}) {
    char *Pages = mapPages(2 * PageSize, How);
    Pages[0] = Pages[PageSize] = 1;
    ASSERT_TRUE(discardPages(Pages, PageSize, How));
    EXPECT_EQ(Pages[0], 0);
    EXPECT_EQ(Pages[PageSize], 1);
    unmapPages(Pages, 2 * PageSize);
  }
}

TEST(Pages, AreMappedWhateverTheirProtection) {
  char *Pages = mapPages(2 * PageSize, Sharing::Private);
  const auto Address = reinterpret_cast<uint64_t>(Pages);
  ASSERT_TRUE(protectPages(Pages, PageSize, Protection::None));
  unmapPages(Pages + PageSize, PageSize);
  EXPECT_TRUE(isMapped(Address + 1, PageSize - 1));
  EXPECT_FALSE(isMapped(Address + 1, PageSize));
  unmapPages(Pages, PageSize);
}

TEST(SharedMemory, IsTheSameHoweverItIsReached) {
  const auto Made = SharedMemory::create("test", 2 * PageSize);
  const int Given = Made.value().giveToProgram();
  const auto Opened = SharedMemory::open(Made->address()), Taken = SharedMemory::fromProgram(Given);
  close(Given);
  char *View = Opened.value().map(PageSize, PageSize);
  ASSERT_TRUE(Made->write(PageSize, "ab", 2));
  View[1] = 'c';
  char Text[3] = {};
  ASSERT_TRUE(Taken.value().read(PageSize, Text, 2));
  EXPECT_STREQ(Text, "ac");
  EXPECT_FALSE(Taken->read(2 * PageSize - 1, Text, 2));
  Made->discard(PageSize, 1);
  EXPECT_EQ(View[0], 0);
  EXPECT_EQ(View[1], 'c');
  unmapPages(View, PageSize);
}

TEST(SharedMemory, IsNotMistakenForTheNextWithItsDescriptor) {
  const SharedMemory::Address Old = SharedMemory::create("old", PageSize).value().address();
  EXPECT_FALSE(SharedMemory::open(Old));
  const auto New = SharedMemory::create("new", PageSize);
  ASSERT_EQ(New.value().address().Descriptor, Old.Descriptor);
  EXPECT_FALSE(SharedMemory::open(Old));
  EXPECT_FALSE(SharedMemory::fromProgram(-1));
}

TEST(Files, AnUpdateSeesTheOneBefore) {
  const std::string Folder = makeTemporaryFolder("wastecc-test-");
  std::vector<std::string> Seen;
  for (const char *Next : {"a long text", "short", ""})
    EXPECT_TRUE(updateFile(Folder + "/counts", [&](std::string &Contents) {
      Seen.push_back(std::exchange(Contents, Next));
    }));
  EXPECT_EQ(Seen, (std::vector<std::string>{"", "a long text", "short"}));
  EXPECT_FALSE(updateFile(Folder, [](std::string &) {}));
  EXPECT_EQ(errno, EISDIR);
  std::filesystem::remove_all(Folder);
}

} // namespace
