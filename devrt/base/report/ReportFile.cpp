#include "devrt/base/report/ReportFile.h"

#include <nlohmann/json.hpp>

#include <set>

namespace waste::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr int JsonVersion = 1;

/// Names and paths need not be UTF-8.
std::string toText(const Json &Document) {
  return Document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

const char *severityOf(const Finding &Found) { return Found.IsWarning ? "warning" : "error"; }

Json jsonOf(const Location &Place) {
  if (Place.File.empty())
    return nullptr;
  return {{"file", Place.File}, {"line", Place.Line}, {"column", Place.Column}};
}

Json jsonOf(const LogEntry &Entry) {
  const Finding &Found = Entry.First;
  Json Notes = Json::array();
  for (const Note &Remark : Found.Notes)
    Notes.push_back({{"message", Remark.Text}, {"location", jsonOf(Remark.Place)}});
  return {{"kind", infoOf(Found.What).Name}, {"severity", severityOf(Found)},
          {"message", Found.Text},           {"label", Found.Label},
          {"location", jsonOf(Found.Place)}, {"count", Entry.Count},
          {"gpuReports", Found.GpuReports},  {"notes", Notes}};
}

std::string uriOf(const std::string &Path) {
  constexpr std::string_view Digits = "0123456789ABCDEF", Unreserved = "/-._~";
  std::string Uri = Path.starts_with('/') ? "file://" : "";
  for (const char Letter : Path) {
    const auto Byte = static_cast<unsigned char>(Letter);
    if ((Byte < 0x80 && std::isalnum(Byte) != 0) || Unreserved.find(Letter) != Unreserved.npos)
      Uri += Letter;
    else
      Uri += {'%', Digits[Byte / 16], Digits[Byte % 16]};
  }
  return Uri;
}

Json sarifOf(const Location &Place) {
  Json Physical = {{"artifactLocation", {{"uri", uriOf(Place.File)}}}};
  if (Place.Line != 0)
    Physical["region"]["startLine"] = Place.Line;
  if (Place.Line != 0 && Place.Column != 0)
    Physical["region"]["startColumn"] = Place.Column;
  return {{"physicalLocation", Physical}};
}

Json sarifOf(const LogEntry &Entry) {
  const Finding &Found = Entry.First;
  std::string Message = Found.Label.empty() ? Found.Text : Found.Text + "\n" + Found.Label;
  Json Related = Json::array();
  for (const Note &Remark : Found.Notes) {
    if (Remark.Place.File.empty()) {
      Message += "\n" + Remark.Text;
      continue;
    }
    Json Place = sarifOf(Remark.Place);
    Place["id"] = Related.size();
    Place["message"]["text"] = Remark.Text;
    Related.push_back(Place);
  }
  return {
      {"ruleId", infoOf(Found.What).Name},
      {"level", severityOf(Found)},
      {"message", {{"text", Message}}},
      {"locations", Found.Place.File.empty() ? Json::array() : Json::array({sarifOf(Found.Place)})},
      {"relatedLocations", Related},
      {"occurrenceCount", Entry.Count}};
}

} // namespace

std::string formatJson(std::span<const LogEntry> Entries, bool IsComplete) {
  Json Findings = Json::array();
  for (const LogEntry &Entry : Entries)
    Findings.push_back(jsonOf(Entry));
  return toText({{"version", JsonVersion},
                 {"tool", "wastecc " WASTE_VERSION},
                 {"complete", IsComplete},
                 {"findings", Findings}});
}

std::string formatSarif(std::span<const LogEntry> Entries, bool IsComplete) {
  Json Rules = Json::array();
  Json Results = Json::array();
  std::set<std::string_view> Described;
  for (const LogEntry &Entry : Entries) {
    if (const KindInfo &Info = infoOf(Entry.First.What); Described.insert(Info.Name).second)
      Rules.push_back({{"id", Info.Name}, {"shortDescription", {{"text", Info.Description}}}});
    Results.push_back(sarifOf(Entry));
  }
  Json Run;
  Run["tool"]["driver"] = {{"name", "wastecc"}, {"version", WASTE_VERSION}, {"rules", Rules}};
  Run["invocations"][0]["executionSuccessful"] = IsComplete;
  Run["results"] = Results;
  return toText({{"version", "2.1.0"}, {"runs", Json::array({Run})}});
}

bool ReportFile::update(std::span<const LogEntry> Entries) const {
  return !File.isReplaceable() || write(Entries, /*IsComplete=*/false);
}

bool ReportFile::finish(std::span<const LogEntry> Entries) const {
  return write(Entries, /*IsComplete=*/true);
}

bool ReportFile::write(std::span<const LogEntry> Entries, bool IsComplete) const {
  const std::string Path = File.path();
  const bool IsSarif = Path.ends_with(".sarif") || Path.ends_with(".sarif.json");
  return Path.empty() || File.write((IsSarif ? formatSarif : formatJson)(Entries, IsComplete));
}

} // namespace waste::report
