#include "devrt/core/binary/ModuleFile.h"

#include "devrt/base/abi/ModuleFileFormat.h"
#include "devrt/core/launch/Progress.h"
#include "devrt/engine/exec/PlugIn.h"

#include <cstring>

namespace waste::modulefile {

using namespace abi::modulefile;

namespace {

bool startsWith(const char *Text, std::string_view Mark) {
  return std::strncmp(Text, Mark.data(), Mark.size()) == 0;
}

} // namespace

bool recognizes(const void *Data) { return startsWith(static_cast<const char *>(Data), StartMark); }

std::string_view extent(const char *Data) {
  const char *End = Data;
  while (*End != '\0' && !startsWith(End, EndMark))
    ++End;
  return {Data, *End == '\0' ? End : End + EndMark.size()};
}

std::string join(std::span<const char *const> Files) {
  std::string Joined;
  for (size_t Index = 0; Index < Files.size(); ++Index) {
    std::string_view Text = extent(Files[Index]);
    if (Text.ends_with(EndMark))
      Text.remove_suffix(EndMark.size());
    Joined.append(Text).append(Index + 1 < Files.size() ? ContinuedMark : EndMark) += '\n';
  }
  return Joined;
}

abi::JitResult<abi::Image> load(std::span<const char *const> Files) {
  const launch::Progress Shown("");
  return exec::compileModule(join(Files));
}

} // namespace waste::modulefile
