// A file that an option asks a run to write.
#pragma once

#include <string>

namespace waste::report {

class OutputFile {
public:
  /// "%p" in Name stands for the process's id. Purpose, such as "report", is for messages.
  OutputFile(const std::string &Name, const char *Purpose);

  /// A forked child has its own, if the name has "%p".
  std::string path() const;
  /// A pipe or a device can be written only once.
  bool isReplaceable() const { return IsReplaceable; }
  /// Replaces the file whole or leaves it as it was, and then says why.
  bool write(const std::string &Contents) const;

private:
  std::string Pattern;
  const char *Purpose;
  bool HasProcessId = false, IsReplaceable = true;
};

} // namespace waste::report
