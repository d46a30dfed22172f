#include "driver/standins/RelayedFindings.h"

#include "devrt/base/platform/Files.h"
#include "devrt/base/report/Relay.h"

#include <nlohmann/json.hpp>

#include <fstream>

namespace fs = std::filesystem;

namespace waste::standin {
namespace {

using nlohmann::json;

report::Location placeOf(const json &Item) {
  const json &Place = Item.at("location");
  return Place.is_null() ? report::Location{}
                         : report::Location{Place.at("file"), Place.at("line"), Place.at("column")};
}

report::LogEntry entryOf(const json &Item) {
  const std::string Name = Item.at("kind");
  const auto *Kind = std::ranges::find(report::Kinds, Name, &report::KindInfo::Name);
  if (Kind == std::end(report::Kinds))
    throw std::runtime_error("the program's runtime reports an unknown kind, '" + Name + "'");
  report::Finding Found{.What = static_cast<report::Kind>(Kind - report::Kinds),
                        .Place = placeOf(Item),
                        .Text = Item.at("message"),
                        .Label = Item.at("label"),
                        .Notes = {},
                        .GpuReports = Item.at("gpuReports"),
                        .IsWarning = Item.at("severity") == "warning"};
  for (const json &Note : Item.at("notes"))
    Found.Notes.push_back({placeOf(Note), Note.at("message")});
  return {Found, Item.at("count")};
}

} // namespace

RelayedFindings::RelayedFindings()
    : Folder(fs::absolute(platform::makeTemporaryFolder("wastecc-findings-"))) {
  setenv(report::RelayVariable, Folder.c_str(), /*overwrite=*/1);
}

RelayedFindings::~RelayedFindings() {
  std::error_code Ignored;
  fs::remove_all(Folder, Ignored);
}

std::vector<report::Finding> RelayedFindings::takeNew() {
  std::vector<report::Finding> New;
  for (const fs::directory_entry &Listed : fs::directory_iterator(Folder)) {
    const fs::path &File = Listed.path();
    // A report is written under another name, and then takes its place whole.
    if (File.extension() != ".json" || (!OnlyProcess.empty() && File.stem() != OnlyProcess))
      continue;
    Report &Known = ByProcess[File.stem()];
    if (Known.IsComplete)
      continue;
    const json Document = json::parse(std::ifstream(File));
    Known.IsComplete = Document.at("complete");
    for (size_t Index = 0; const json &Item : Document.at("findings")) {
      const report::LogEntry Entry = entryOf(Item);
      if (Index == Known.Entries.size())
        New.push_back(Known.Entries.emplace_back(Entry).First);
      Known.Entries[Index++].Count = Entry.Count;
    }
  }
  return New;
}

std::vector<report::LogEntry> RelayedFindings::all() const {
  std::vector<report::LogEntry> Entries;
  for (const auto &[Process, Known] : ByProcess)
    Entries.insert(Entries.end(), Known.Entries.begin(), Known.Entries.end());
  return Entries;
}

} // namespace waste::standin
