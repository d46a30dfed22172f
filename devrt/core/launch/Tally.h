// The work that a kernel has done in earlier runs without being compiled, which is kept beside the
// place for its code in the disk cache. So a program that is run often gets its code in the end.
//
// The file has a byte for each share of the price. Appending needs no lock among processes.
#pragma once

#include <cstdint>
#include <filesystem>

namespace waste::launch {

class Tally {
public:
  /// Entry is as in abi::JitSettings.
  Tally(const std::string &Entry, uint64_t Price);

  uint64_t earlierWork() const { return EarlierShares * Share; }
  /// Takes all the work of this run so far.
  void record(uint64_t Work);
  void erase();

private:
  const std::filesystem::path Path;
  const uint64_t Share;
  uint64_t EarlierShares = 0, OwnShares = 0;
};

} // namespace waste::launch
