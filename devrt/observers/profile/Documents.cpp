#include "devrt/observers/profile/Documents.h"

#include "devrt/base/platform/Process.h"
#include "devrt/base/report/ReportFile.h"
#include "devrt/engine/exec/Lanes.h"
#include "devrt/observers/profile/Advice.h"

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <set>

asm(".pushsection .rodata\n"
    "WastePage:\n"
    ".incbin \"" WASTE_PAGE "\"\n"
    ".byte 0\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char WastePage[];

namespace waste::profile {
namespace {

using Json = nlohmann::ordered_json;

constexpr int JsonVersion = 1;

std::string toText(const Json &Document, int Indent = -1) {
  return Document.dump(Indent, ' ', false, Json::error_handler_t::replace);
}

/// Text that is not UTF-8 is taken for Latin-1.
std::string asUtf8(const std::string &Text) {
  if (toText(Text) == Json(Text).dump(-1, ' ', false, Json::error_handler_t::ignore))
    return Text;
  std::string Converted;
  for (const unsigned char Byte : Text) {
    if (Byte >= 0x80)
      Converted += static_cast<char>(0xc0 | Byte >> 6);
    Converted += static_cast<char>(Byte < 0x80 ? Byte : Byte & 0xbf);
  }
  return Converted;
}

/// Addresses count from the start of the row of banks, or the cache line, that has the lowest.
Json jsonOf(Activity What, const Example &Worst) {
  constexpr uint64_t RowSize = 128;
  const Request &Made = Worst.Made;
  uint64_t Start = What == Branch ? 0 : UINT64_MAX;
  exec::forEachLane(Made.Lanes, [&](unsigned Lane) { Start = std::min(Start, Made.Values[Lane]); });
  Json Lanes(abi::WarpSize, nullptr);
  exec::forEachLane(Made.Lanes, [&](unsigned Lane) {
    Lanes[Lane] = Made.Values[Lane] - Start / RowSize * RowSize;
  });
  return {{"block", {Worst.Block.X, Worst.Block.Y, Worst.Block.Z}},
          {"warp", Worst.Warp},
          {"size", Made.Size},
          {"cost", Worst.Paid.Total},
          {"excess", Worst.Paid.Excess},
          {"lanes", Lanes}};
}

enum class Detail : uint8_t { EveryActivity, Examples };

Json jsonOf(const LineCounts &Counts, Detail Wanted) {
  Json All = Json::object();
  for (size_t What = 0; What < Counts.size(); ++What) {
    const Count &Sum = Counts[What];
    const ActivityInfo &Info = Activities[What];
    if (Wanted == Detail::Examples && Sum.Requests == 0)
      continue;
    Json &One = All[Info.Key] = {{"requests", Sum.Requests}, {"lanes", Sum.Lanes}};
    if (!Info.TotalKey)
      continue;
    One[Info.TotalKey] = Sum.Total;
    One[Info.ExcessKey] = Sum.Excess;
    if (Wanted == Detail::Examples)
      One["worst"] = jsonOf(static_cast<Activity>(What), Sum.Worst);
  }
  return All;
}

Json jsonOf(const KernelCounts &Kernel) {
  Json Lines = Json::array();
  for (const auto &[Place, Counts] : Kernel.Lines)
    Lines.push_back({{"file", Place.first},
                     {"line", Place.second},
                     {"counts", jsonOf(Counts, Detail::Examples)}});
  return {{"name", Kernel.Name},
          {"symbol", Kernel.Symbol},
          {"launches", Kernel.Launches},
          {"blocks", Kernel.Blocks},
          {"threads", Kernel.Threads},
          {"approximate", Kernel.IsApproximate},
          {"counts", jsonOf(Kernel.totals(), Detail::EveryActivity)},
          {"lines", Lines}};
}

Json jsonOf(std::span<const KernelCounts> Kernels) {
  Json Document = {{"version", JsonVersion},
                   {"tool", "wastecc " WASTE_VERSION},
                   {"program", platform::programName()},
                   {"banks", bankCount()},
                   {"kernels", Json::array()},
                   {"advice", Json::array()}};
  for (const KernelCounts &Kernel : Kernels)
    Document["kernels"].push_back(jsonOf(Kernel));
  for (const Advice &Given : adviceOn(Kernels))
    Document["advice"].push_back({{"kernel", Given.Kernel},
                                  {"file", Given.Place.first},
                                  {"line", Given.Place.second},
                                  {"activity", Activities[Given.What].Key},
                                  {"problem", Given.Problem},
                                  {"remedy", Given.Remedy}});
  return Document;
}

Json jsonOf(const Timeline &Recorded) {
  constexpr const char *Categories[] = {"stream", "range", "mark"};
  const platform::ProcessId Process = platform::processId();
  Json Events = Json::array();
  auto Describe = [&](const char *What, size_t Thread, const std::string &Name) {
    Events.push_back({{"name", What},
                      {"ph", "M"},
                      {"pid", Process},
                      {"tid", Thread},
                      {"args", {{"name", Name}}}});
  };
  Describe("process_name", 0, platform::programName());
  for (size_t Track = 0; Track < Recorded.Tracks.size(); ++Track)
    Describe("thread_name", Track + 1, Recorded.Tracks[Track]);
  for (const Span &Each : Recorded.Spans)
    Events.push_back({{"name", asUtf8(Each.Name)},
                      {"cat", Categories[static_cast<size_t>(Each.Kind)]},
                      {"ph", Each.Kind == Category::Mark ? "i" : "X"},
                      {"pid", Process},
                      {"tid", Each.Track + 1},
                      {"ts", Each.Start},
                      {"dur", Each.End - Each.Start}});
  return {{"traceEvents", std::move(Events)},
          {"otherData", {{"version", JsonVersion}, {"dropped", Recorded.Dropped}}}};
}

/// Null if it cannot be read.
Json linesOf(const std::string &Path) {
  constexpr std::string_view ByteOrderMark = "\xef\xbb\xbf";
  Json Lines;
  if (std::error_code Ignored; !std::filesystem::is_regular_file(Path, Ignored))
    return Lines;
  std::ifstream File(Path);
  for (std::string Text; std::getline(File, Text);) {
    if (Text.starts_with(ByteOrderMark))
      Text.erase(0, ByteOrderMark.size());
    if (Text.ends_with('\r'))
      Text.pop_back();
    Lines.push_back(asUtf8(Text));
  }
  return Lines;
}

Json sourcesOf(std::span<const KernelCounts> Kernels, std::span<const report::LogEntry> Findings) {
  std::set<std::string> Paths;
  for (const KernelCounts &Kernel : Kernels)
    for (const auto &[Place, Counts] : Kernel.Lines)
      Paths.insert(Place.first);
  for (const report::LogEntry &Entry : Findings)
    Paths.insert(Entry.First.Place.File);
  Json Sources = Json::array();
  for (const std::string &Path : Paths)
    Sources.push_back({{"file", Path}, {"lines", linesOf(Path)}});
  return Sources;
}

} // namespace

std::string formatCounts(std::span<const KernelCounts> Kernels) {
  return toText(jsonOf(Kernels), 1) + "\n";
}

std::string formatTrace(const Timeline &Recorded) { return toText(jsonOf(Recorded)) + "\n"; }

std::string formatPage(std::span<const KernelCounts> Kernels,
                       std::span<const report::LogEntry> Findings, Timeline Recorded) {
  constexpr size_t MostSpans = 20'000;
  if (Recorded.Spans.size() > MostSpans) {
    Recorded.Dropped += Recorded.Spans.size() - MostSpans;
    Recorded.Spans.resize(MostSpans);
  }
  Json Data = jsonOf(Kernels);
  Data["findings"] = Json::parse(report::formatJson(Findings, /*IsComplete=*/true))["findings"];
  Data["sources"] = sourcesOf(Kernels, Findings);
  Data["timeline"] = jsonOf(Recorded);
  // With no '<', nothing in the data can end its script element or begin a comment.
  return boost::replace_first_copy(std::string(WastePage), "@DATA@",
                                   boost::replace_all_copy(toText(Data), "<", "\\u003c"));
}

} // namespace waste::profile
