#include "devrt/memory/Leaks.h"

#include "devrt/base/report/HostFinding.h"
#include "devrt/memory/Describe.h"
#include "devrt/memory/Memory.h"

#include <map>
#include <tuple>

namespace waste::memory {

void reportLeaks(const std::set<uint64_t> &Spare) {
  struct Leak {
    Allocation First;
    uint64_t Count = 0, Bytes = 0;
  };
  std::map<std::tuple<std::string, uint32_t, Origin>, Leak> ByLine;
  for (const Allocation &Live : listAllocations()) {
    if (Live.isVariable() || Live.isBorrowed() || Live.From == Origin::Descriptor ||
        Spare.contains(Live.Range.Begin))
      continue;
    const report::Location Place = Live.AllocatedAt.locate();
    Leak &Total = ByLine.try_emplace({Place.File, Place.Line, Live.From}, Leak{Live}).first->second;
    ++Total.Count;
    Total.Bytes += Live.Range.Size;
  }
  for (const auto &[Line, Total] : ByLine) {
    const std::string Text =
        Total.Count == 1
            ? describe(Total.First) + " is never freed"
            : std::to_string(Total.Count) + " allocations of " + std::to_string(Total.Bytes) +
                  " bytes in all are never freed; one is " + describe(Total.First);
    report::submitAt(Total.First.AllocatedAt, {report::Kind::Leak,
                                               {},
                                               Text,
                                               "allocated here",
                                               {{{}, howToRelease(Total.First)}},
                                               /*GpuReports=*/false});
  }
}

} // namespace waste::memory
