#include "devrt/ptx/SourceMap.h"

#include <algorithm>
#include <cxxabi.h>
#include <memory>
#include <utility>

namespace waste::ptx {
namespace {

/// A line that names itself as its caller would add one each time.
constexpr unsigned MostCallers = 64;

unsigned depthOf(const Place &At) { return At.InlinedAt ? 1 + depthOf(*At.InlinedAt) : 0; }

bool isSystemHeader(std::string_view Path) {
  constexpr std::string_view Folders[] = {"/usr/include/",
                                          "/usr/lib/",
                                          "/bin/../include/",
                                          "/bin/..//include/",
                                          "/targets/x86_64-linux/include/",
                                          "/targets/sbsa-linux/include/"};
  return std::ranges::any_of(Folders, [&](auto Folder) { return Path.find(Folder) != Path.npos; });
}

std::string demangle(std::string_view Symbol) {
  // The demangler's time and stack grow quickly with the length.
  constexpr size_t Longest = 1024;
  std::string Name(Symbol);
  if (!Symbol.starts_with("_Z") || Symbol.size() > Longest)
    return Name;
  std::unique_ptr<char, decltype(&std::free)> Plain(
      __cxxabiv1::__cxa_demangle(Name.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!Plain)
    return Name;
  // numba puts hundreds of letters in these tags.
  Name = Plain.get();
  for (size_t Tag = 0; (Tag = Name.find("[abi:", Tag)) != Name.npos;)
    Name.erase(Tag, std::min(Name.find(']', Tag), Name.size()) + 1 - Tag);
  return Name;
}

/// The position of the last Wanted before End that is not inside brackets.
size_t findLastOutsideBrackets(std::string_view Text, char Wanted, size_t End) {
  for (int Depth = 0; End-- > 0;) {
    Depth += (Text[End] == ')' || Text[End] == '>') - (Text[End] == '(' || Text[End] == '<');
    if (Depth == 0 && Text[End] == Wanted)
      return End;
  }
  return std::string_view::npos;
}

} // namespace

SourceMap::SourceMap(const syntax::Module &Source, std::vector<std::string> &Paths)
    : Source(Source), Paths(Paths),
      PtxFile(indexOf(Source.Files.empty() ? "<PTX built without -lineinfo>" : "<PTX>")) {}

uint32_t SourceMap::indexOf(const std::string &Path) {
  const size_t Index = std::ranges::find(Paths, Path) - Paths.begin();
  if (Index == Paths.size())
    Paths.push_back(Path);
  return Index;
}

const SourceMap::File *SourceMap::findFile(uint32_t Number) {
  if (auto Known = Files.find(Number); Known != Files.end())
    return &Known->second;
  auto Named = Source.Files.find(Number);
  if (Named == Source.Files.end())
    return nullptr;
  return &(Files[Number] = {indexOf(Named->second), isSystemHeader(Named->second)});
}

// A call's own caller is told only by the latest `.loc` at that call.
std::optional<Place> SourceMap::locateCall(const syntax::Location::Triple &Call) {
  if (auto Latest = LatestMeanings.find(Call); Latest != LatestMeanings.end())
    return Latest->second;
  const File *Known = findFile(Call[0]);
  return Known ? std::optional(Place{Known->Index, Call[1], Call[2]}) : std::nullopt;
}

Place SourceMap::locate(uint32_t PtxLine, const syntax::Location *Last) {
  const File *Known = Last ? findFile(Last->At[0]) : nullptr;
  if (!Known)
    return {PtxFile, PtxLine, 1};
  // Line 0 marks code that the compiler made up or merged.
  if (std::exchange(Current, Last) == Last || (Last->At[1] == 0 && CurrentPlace.Line))
    return CurrentPlace;
  CurrentPlace = {Known->Index, Last->At[1], Last->At[2]};
  if (const auto Call = Last->InlinedAt ? locateCall(*Last->InlinedAt) : std::nullopt) {
    if (Known->IsSystemHeader)
      CurrentPlace = *Call;
    else if (depthOf(*Call) < MostCallers)
      CurrentPlace.InlinedAt = std::make_shared<const Place>(*Call);
  }
  return LatestMeanings[Last->At] = CurrentPlace;
}

std::string displayNameOfFunction(std::string_view Symbol) {
  std::string Name = demangle(Symbol);
  size_t End = std::min(findLastOutsideBrackets(Name, '(', Name.size()), Name.size());
  size_t Start = findLastOutsideBrackets(Name, ' ', End) + 1;
  return Name.substr(Start, End - Start);
}

std::string displayNameOfVariable(std::string_view Symbol) {
  std::string Name = demangle(Symbol);
  bool IsInFunction = Symbol.starts_with("_ZZ");
  return IsInFunction ? Name.substr(findLastOutsideBrackets(Name, ':', Name.size()) + 1) : Name;
}

} // namespace waste::ptx
