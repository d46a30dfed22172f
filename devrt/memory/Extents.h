// Free ranges of memory, in which neighbours are joined so that they can serve any size.
#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

namespace waste::memory {

class Extents {
public:
  /// Returns the extent that Range has become a part of.
  std::span<char> add(std::span<char> Range);
  /// From the start of the smallest extent that has room; null if none has.
  char *take(size_t Size, size_t Alignment);
  std::vector<std::span<char>> takeAll();

  size_t bytes() const { return Bytes; }

private:
  std::map<char *, size_t> ByEnd;
  std::set<std::pair<size_t, char *>> BySize; ///< With their ends.
  size_t Bytes = 0;
};

} // namespace waste::memory
