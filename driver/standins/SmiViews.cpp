#include "driver/standins/SmiViews.h"

#include <algorithm>
#include <ctime>
#include <iomanip>
#include <sstream>

namespace waste::standin {
namespace {

std::string left(const std::string &Text, size_t Width) {
  return Text + std::string(Width - std::min(Width, Text.size()), ' ');
}

std::string right(const std::string &Text, size_t Width) {
  return std::string(Width - std::min(Width, Text.size()), ' ') + Text;
}

std::string now() {
  const std::time_t Seconds = std::time(nullptr);
  std::ostringstream Text;
  Text << std::put_time(std::localtime(&Seconds), "%a %b %e %T %Y");
  return Text.str();
}

std::string valueOf(const SmiField &Field, const SmiDevice &Device, bool HasUnit,
                    const char *Absent) {
  if (!Field.Value)
    return Absent;
  return Field.Value(Device) +
         (HasUnit && !Field.Unit.empty() ? " " + std::string(Field.Unit) : "");
}

constexpr size_t Widths[] = {39, 22, 20}, TableWidth = 87;

/// Words at the two ends of a column.
struct Cell {
  std::string Left, Right;
};

std::string row(const Cell (&Cells)[3]) {
  std::string Line;
  for (size_t I = 0; const auto &[Left, Right] : Cells)
    Line += "| " + Left + right(Right, Widths[I++] - Left.size()) + " ";
  return Line + "|\n";
}

std::string rule(char Ends, char Line, char Joints) {
  std::string Text(1, Ends);
  for (const size_t Width : Widths)
    Text += std::string(Width + 2, Line) + Joints;
  Text.back() = Ends;
  return Text + "\n";
}

std::string wideRow(const std::string &Text) { return "| " + left(Text, TableWidth) + " |\n"; }

std::string rowsOf(const SmiDevice &Device) {
  const std::string Memory = "0MiB / " + right(std::to_string(Device.TotalMiB), 6) + "MiB";
  return row({{right(std::to_string(Device.Index), 3) + "  " + Device.Name, "Off"},
              {"", Device.BusId + " Off"},
              {"", "N/A"}}) +
         row({{"N/A   N/A    P0", "N/A /  N/A "}, {"", Memory}, {"     0%", "Default"}}) +
         row({{}, {}, {"", "N/A"}}) + rule('+', '-', '+');
}

/// A line of -q. One with no Field is a heading.
struct Detail {
  std::string_view Topic;
  unsigned Depth;
  const char *Label, *Field;
};

constexpr Detail Details[] = {
    {"", 1, "Product Name", "name"},
    {"", 1, "Display Active", "display_active"},
    {"", 1, "Persistence Mode", "persistence_mode"},
    {"", 1, "Serial Number", "serial"},
    {"", 1, "GPU UUID", "uuid"},
    {"", 1, "Minor Number", "index"},
    {"", 1, "VBIOS Version", "vbios_version"},
    {"", 1, "PCI", nullptr},
    {"", 2, "Bus", "pci.bus"},
    {"", 2, "Device", "pci.device"},
    {"", 2, "Domain", "pci.domain"},
    {"", 2, "Bus Id", "pci.bus_id"},
    {"", 1, "Fan Speed", "fan.speed"},
    {"PERFORMANCE", 1, "Performance State", "pstate"},
    {"MEMORY", 1, "FB Memory Usage", nullptr},
    {"MEMORY", 2, "Total", "memory.total"},
    {"MEMORY", 2, "Reserved", "memory.reserved"},
    {"MEMORY", 2, "Used", "memory.used"},
    {"MEMORY", 2, "Free", "memory.free"},
    {"COMPUTE", 1, "Compute Mode", "compute_mode"},
    {"UTILIZATION", 1, "Utilization", nullptr},
    {"UTILIZATION", 2, "GPU", "utilization.gpu"},
    {"UTILIZATION", 2, "Memory", "utilization.memory"},
    {"ECC", 1, "ECC Mode", nullptr},
    {"ECC", 2, "Current", "ecc.mode.current"},
    {"ECC", 2, "Pending", "ecc.mode.pending"},
    {"TEMPERATURE", 1, "Temperature", nullptr},
    {"TEMPERATURE", 2, "GPU Current Temp", "temperature.gpu"},
    {"TEMPERATURE", 2, "Memory Current Temp", "temperature.memory"},
    {"POWER", 1, "GPU Power Readings", nullptr},
    {"POWER", 2, "Average Power Draw", "power.draw.average"},
    {"POWER", 2, "Current Power Limit", "power.limit"},
    {"CLOCK", 1, "Clocks", nullptr},
    {"CLOCK", 2, "Graphics", "clocks.gr"},
    {"CLOCK", 2, "SM", "clocks.sm"},
    {"CLOCK", 2, "Memory", "clocks.mem"},
    {"CLOCK", 1, "Max Clocks", nullptr},
    {"CLOCK", 2, "Graphics", "clocks.max.gr"},
    {"CLOCK", 2, "SM", "clocks.max.sm"},
    {"CLOCK", 2, "Memory", "clocks.max.mem"},
    {"PIDS", 1, "Processes                             : None", nullptr},
};

std::string labelled(const std::string &Label, const std::string &Value) {
  constexpr size_t LabelWidth = 42;
  return left(Label, LabelWidth) + ": " + Value + "\n";
}

std::string joined(const std::vector<std::string> &Values) {
  std::string Line;
  for (const std::string &Value : Values)
    Line += (Line.empty() ? "" : ", ") + Value;
  return Line + "\n";
}

std::string titleOf(const SmiField &Field) {
  return std::string(Field.Name) + (Field.Unit.empty() ? "" : " [" + std::string(Field.Unit) + "]");
}

constexpr SmiField ProcessFields[] = {
    {"timestamp", "", ""},        {"gpu_name", "", ""},
    {"gpu_bus_id", "", ""},       {"gpu_serial", "", ""},
    {"gpu_uuid", "", ""},         {"pid", "", ""},
    {"process_name", "name", ""}, {"used_gpu_memory", "used_memory", "MiB"}};

} // namespace

std::string formatTable(std::span<const SmiDevice> Devices) {
  const SmiDevice &Any = Devices.front();
  const std::string Edge = rule('+', '-', '-');
  std::string Text =
      now() + "       " + introduce("nvidia-smi") + "\n" + Edge +
      wideRow(left("NVIDIA-SMI " + Any.Driver, 34) + left("Driver Version: " + Any.Driver, 31) +
              "CUDA Version: " + Any.Cuda) +
      rule('+', '-', '+') +
      row({{"GPU  Name", "Persistence-M"}, {"Bus-Id", "Disp.A"}, {"", "Volatile Uncorr. ECC"}}) +
      row({{"Fan  Temp   Perf", "Pwr:Usage/Cap"},
           {"", "Memory-Usage"},
           {"GPU-Util", "Compute M."}}) +
      row({{}, {}, {"", "MIG M."}}) + rule('|', '=', '+');
  for (const SmiDevice &Device : Devices)
    Text += rowsOf(Device);
  return Text + "\n" + Edge + wideRow("Processes:") +
         wideRow(" GPU   GI   CI              PID   Type   Process name" +
                 right("GPU Memory", 34)) +
         wideRow("       ID   ID" + right("Usage", 68)) + rule('|', '=', '=') +
         wideRow(" No running processes found") + Edge;
}

std::string formatList(std::span<const SmiDevice> Devices) {
  std::string Text;
  for (const SmiDevice &Each : Devices)
    Text += "GPU " + std::to_string(Each.Index) + ": " + Each.Name + " (UUID: " + Each.Uuid + ")\n";
  return Text;
}

std::string formatDetails(std::span<const SmiDevice> Devices, std::vector<std::string> Topics) {
  for (std::string &Topic : Topics) {
    std::ranges::transform(Topic, Topic.begin(),
                           [](unsigned char Letter) { return std::toupper(Letter); });
    if (Topic.empty() || std::ranges::find(Details, Topic, &Detail::Topic) == std::end(Details))
      throw Failure(SmiBadUsage, "there is nothing to display about '" + Topic + "'");
  }
  const SmiDevice &Any = Devices.front();
  std::string Text = "\n==============NVSMI LOG==============\n\n" + labelled("Timestamp", now()) +
                     labelled("Driver Version", Any.Driver) + labelled("CUDA Version", Any.Cuda) +
                     "\n" + labelled("Attached GPUs", std::to_string(Any.Count));
  for (const SmiDevice &Device : Devices) {
    Text += "GPU " + Device.BusId + "\n";
    for (const auto &[Topic, Depth, Name, Field] : Details) {
      if (!Topics.empty() && std::ranges::find(Topics, Topic) == Topics.end())
        continue;
      const std::string Label = std::string(4 * Depth, ' ') + Name;
      Text += Field ? labelled(Label, valueOf(*findField(Field), Device, /*HasUnit=*/true, "N/A"))
                    : Label + "\n";
    }
    Text += "\n";
  }
  return Text;
}

std::string formatCsv(std::span<const SmiDevice> Devices, const Arguments &Given, bool IsFirst) {
  bool HasHeader = IsFirst, HasUnits = true;
  for (const std::string &Word : Given.list("format")) {
    if (Word != "csv" && Word != "noheader" && Word != "nounits")
      throw Failure(SmiBadUsage, "'--format' takes csv, noheader and nounits, not '" + Word + "'");
    HasHeader &= Word != "noheader";
    HasUnits &= Word != "nounits";
  }

  const bool IsAboutDevices = Given.has("query-gpu");
  std::vector<const SmiField *> Fields;
  std::vector<std::string> Titles;
  for (std::string Name : Given.list(IsAboutDevices ? "query-gpu" : "query-compute-apps")) {
    std::erase(Name, ' ');
    const SmiField *Field = findField(Name, IsAboutDevices ? smiFields() : ProcessFields);
    if (!Field)
      throw Failure(SmiBadUsage, "'" + Name + "' is not a field to query; see --help-query-gpu");
    Fields.push_back(Field);
    Titles.push_back(titleOf(*Field));
  }
  if (Fields.empty())
    throw Failure(SmiBadUsage, "the query names no field; see --help-query-gpu");

  std::string Text = HasHeader ? joined(Titles) : "";
  for (const SmiDevice &Device : IsAboutDevices ? Devices : Devices.first(0)) {
    std::vector<std::string> Values(Fields.size());
    for (size_t I = 0; I < Fields.size(); ++I)
      Values[I] = valueOf(*Fields[I], Device, HasUnits, "[N/A]");
    Text += joined(Values);
  }
  return Text;
}

} // namespace waste::standin
