#include "devrt/core/launch/Tally.h"

#include <fstream>

namespace fs = std::filesystem;

namespace waste::launch {

constexpr uint64_t SharesInPrice = 16;

Tally::Tally(const std::string &Entry, uint64_t Price)
    : Path(Entry.empty() ? "" : Entry + ".work"), Share(Price / SharesInPrice) {
  std::error_code Missing;
  if (const uint64_t Size = fs::file_size(Path, Missing); !Missing)
    EarlierShares = std::min(Size, SharesInPrice);
}

void Tally::record(uint64_t Work) {
  if (Work / Share <= OwnShares || Path.empty())
    return;
  // The folder will hold code, so only its owner may write there.
  if (std::error_code Ignored; fs::create_directories(Path.parent_path(), Ignored))
    fs::permissions(Path.parent_path(), fs::perms::owner_all, Ignored);
  std::ofstream(Path, std::ios::app) << std::string(Work / Share - OwnShares, '.');
  OwnShares = Work / Share;
}

void Tally::erase() {
  std::error_code Ignored;
  fs::remove(Path, Ignored);
}

} // namespace waste::launch
