// Compiles source text to a module file, by running the wastecc that lies beside the runtime.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace waste::nvrtc {

struct NamedText {
  std::string Name, Text;
};

struct Source {
  NamedText Main;
  std::vector<NamedText> Headers;
  std::vector<std::string> NameExpressions;
};

struct Compiled {
  std::string Module;
  std::vector<std::string> LoweredNames; ///< For each of the expressions; empty if it has none.
};

/// Diagnostics go to Log, whether or not there is a result.
std::optional<Compiled> compile(const Source &Input, std::vector<std::string> Arguments,
                                std::string &Log);

/// Empty if the file cannot be read.
std::string readFile(const std::string &Path);

} // namespace waste::nvrtc
