// Leads from a module's PTX back to the user's own lines and names.
#pragma once

#include "devrt/ptx/Program.h"
#include "devrt/ptx/Syntax.h"

namespace waste::ptx {

class SourceMap {
public:
  /// For one function. The files that it names are added to Paths, unless they are there.
  SourceMap(const syntax::Module &Source, std::vector<std::string> &Paths);

  /// Code that was inlined from a system header counts as being where it was called.
  Place locate(uint32_t PtxLine, const syntax::Location *Last);

private:
  struct File {
    uint32_t Index;
    bool IsSystemHeader;
  };

  uint32_t indexOf(const std::string &Path);
  const File *findFile(uint32_t Number);
  std::optional<Place> locateCall(const syntax::Location::Triple &Call);

  const syntax::Module &Source;
  std::vector<std::string> &Paths;
  uint32_t PtxFile;
  std::map<uint32_t, File> Files;
  std::map<syntax::Location::Triple, Place> LatestMeanings;
  const syntax::Location *Current = nullptr;
  Place CurrentPlace;
};

/// `_Z5scaleIfEvPT_` gives `scale<float>`.
std::string displayNameOfFunction(std::string_view Symbol);
/// `_ZZ6kernelPfE4tile` gives `tile`.
std::string displayNameOfVariable(std::string_view Symbol);

} // namespace waste::ptx
