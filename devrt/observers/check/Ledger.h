// What the checks remember of global memory from one stream operation to the next: which bytes the
// last few operations touched.
#pragma once

#include "devrt/observers/check/ByteSet.h"
#include "devrt/observers/check/Step.h"

#include <list>
#include <mutex>

namespace waste::check {

/// Signals are volatile and atomic accesses, with which streams may talk to each other.
enum class Use : uint8_t { Read, Write, Signal };

struct Touch {
  std::shared_ptr<const Step> By;
  Use How;
  report::Location Place; ///< Of a kernel's first such access to the page.
  ByteSet Bytes;
  bool Allocates = false; ///< It counts as a write.
};

class LedgerPage {
public:
  explicit LedgerPage(uint64_t Address) : Witness(Address) {}

  /// Makes Now the step whose touches are recorded.
  void enter(const std::shared_ptr<const Step> &Now) {
    if (Current != Now)
      changeStep(Now);
  }
  /// Site is null for a copy or a library call.
  void record(Use How, uint64_t Address, uint32_t Size, const abi::EventSite *Site) {
    Touch *&Own = OwnTouches[static_cast<size_t>(How)];
    if (!Own)
      Own = addTouch(How, Site);
    Own->Bytes.add(Address, Size);
  }
  void recordAllocation(uint64_t Address, uint32_t Size) {
    record(Use::Write, Address, Size, nullptr);
    OwnTouches[static_cast<size_t>(Use::Write)]->Allocates = true;
  }
  /// Those of other steps that do not precede the current one.
  const std::vector<const Touch *> &concurrent() const { return Concurrent; }
  const std::list<Touch> &touches() const { return Touches; }

  const uint64_t Witness; ///< An address that is allocated for as long as the page matters.

private:
  void changeStep(const std::shared_ptr<const Step> &Now);
  Touch *addTouch(Use How, const abi::EventSite *Site);

  std::shared_ptr<const Step> Current;
  std::array<Touch *, 3> OwnTouches{};
  std::vector<const Touch *> Concurrent;
  std::list<Touch> Touches; ///< Oldest first.
};

class Ledger {
public:
  /// Guards the ledger and its pages.
  std::mutex Lock;

  /// Address must be allocated.
  LedgerPage &pageOf(uint64_t Address) {
    std::unique_ptr<LedgerPage> &Page = Pages[Address];
    if (!Page) [[unlikely]] {
      Page = std::make_unique<LedgerPage>(Address);
      ++PageCount;
    }
    return *Page;
  }

  /// Does the work only when the ledger has doubled.
  void forgetFreedMemory();
  void forgetPage(uint64_t Address) { PageCount -= Pages.take(Address) != nullptr; }

private:
  PageTable<std::unique_ptr<LedgerPage>> Pages;
  size_t PageCount = 0, PagesAfterForgetting = 0;
};

Ledger &ledger();

inline bool conflict(Use First, Use Second) {
  return First == Use::Write || Second == Use::Write || First != Second;
}

/// Says what the earlier of two unordered steps did, and how to order them.
std::vector<report::Note> explainConflict(const Touch &Earlier, const Step &Later);

} // namespace waste::check
