// What is wrong with a piece of PTX.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace waste::ptx {

/// Thrown within the parser and the expander, whose entry points return it.
struct Problem {
  uint32_t Line = 0;
  std::string Text;
  bool IsOurLimit = false; ///< The PTX is valid, but asks for something that wastecc lacks.

  std::string withLine() const { return "line " + std::to_string(Line) + ": " + Text; }
};

inline std::string quoted(std::string_view Text) {
  constexpr size_t Longest = 200;
  return "'" + std::string(Text.substr(0, Longest)) + (Text.size() > Longest ? "...'" : "'");
}

} // namespace waste::ptx
