// nvidia-smi: shows the devices that a program would have, with the same WASTE_OPTIONS.

#include "driver/standins/SmiViews.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <iostream>
#include <thread>

using namespace waste::standin;

namespace {

enum ExitStatus : uint8_t { NotAvailable = 3, NoSuchDevice = 6 };

constexpr std::string_view NoSettings = "a CPU device has no such setting";

constexpr Option Options[] = {
    {"list-gpus", "L", "", Obeyed, "List the devices, with their UUIDs"},
    {"query", "q", "", Obeyed, "Print the details"},
    {"display", "d", "TOPIC,...", Obeyed,
     "Keep -q to MEMORY, UTILIZATION, ECC, TEMPERATURE, POWER, CLOCK, COMPUTE, PIDS or "
     "PERFORMANCE"},
    {"query-gpu", "", "FIELD,...", Obeyed, "Print a line for each device"},
    {"query-compute-apps", "", "FIELD,...", Obeyed, "Print a header: no process shares a device"},
    {"format", "", "csv,...", Obeyed, "The form of those two; add noheader or nounits"},
    {"id", "i", "ID,...", Obeyed, "Keep to the devices with these indices, UUIDs or bus ids"},
    {"loop", "l", "[N]", Obeyed, "Print again every N seconds (default: 5)"},
    {"loop-ms", "lms", "[N]", Obeyed, "Print again every N milliseconds (default: 100)"},
    {"filename", "f", "FILE", Obeyed, "Write there"},
    {"help-query-gpu", "", "", Obeyed, "List the fields"},
    {"help", "h", "", Obeyed, "Print this"},
    {"version", "", "", Obeyed, "Print the versions"},
    {"debug", "", "FILE", Ignored},
    {"xml-format", "x", "", Refused, "use --query-gpu"},
    {"persistence-mode", "pm", "MODE", Refused, NoSettings},
    {"compute-mode", "c", "MODE", Refused, NoSettings},
    {"ecc-config", "e", "MODE", Refused, NoSettings},
    {"multi-instance-gpu", "mig", "MODE", Refused, NoSettings},
    {"power-limit", "pl", "WATTS", Refused, NoSettings},
    {"applications-clocks", "ac", "CLOCKS", Refused, NoSettings},
    {"lock-gpu-clocks", "lgc", "CLOCKS", Refused, NoSettings},
    {"lock-memory-clocks", "lmc", "CLOCKS", Refused, NoSettings},
    {"reset-applications-clocks", "rac", "", Refused, NoSettings},
    {"reset-gpu-clocks", "rgc", "", Refused, NoSettings},
    {"reset-memory-clocks", "rmc", "", Refused, NoSettings},
    {"gpu-reset", "r", "", Refused, "a device ends with its process"},
};

bool isNamedBy(const SmiDevice &Device, const std::string &Id) {
  // The bus's domain may have fewer digits.
  return Id == std::to_string(Device.Index) || Id == Device.Uuid ||
         (std::ranges::count(Id, ':') == 2 && Id.size() <= Device.BusId.size() &&
          strcasecmp(Id.c_str(), &Device.BusId[Device.BusId.size() - Id.size()]) == 0);
}

std::vector<SmiDevice> chooseDevices(const Arguments &Given) {
  std::vector<SmiDevice> All = listDevices(), Chosen;
  for (const std::string &Id : Given.list("id")) {
    const auto Found =
        std::ranges::find_if(All, [&](const SmiDevice &Each) { return isNamedBy(Each, Id); });
    if (Found == All.end())
      throw Failure(NoSuchDevice, "there is no device '" + Id + "'");
    Chosen.push_back(*Found);
  }
  return Chosen.empty() ? All : Chosen;
}

std::string formatVersions(const SmiDevice &Any) {
  return "NVIDIA-SMI version  : " + Any.Driver +
         "\nNVML version        : " + Any.Driver.substr(0, Any.Driver.rfind('.')) +
         "\nDRIVER version      : " + Any.Driver + "\nCUDA Version        : " + Any.Cuda + "\n" +
         introduce("nvidia-smi") + "\n";
}

std::string formatFields() {
  std::string Text;
  for (const SmiField &Field : smiFields())
    Text += '"' + std::string(Field.Name) +
            (Field.Alias.empty() ? "" : "\" or \"" + std::string(Field.Alias)) +
            (Field.Value ? "\"\n" : "\", which is [N/A]\n");
  return Text;
}

std::string answer(const Arguments &Given, std::span<const SmiDevice> Devices, bool IsFirst) {
  if (Given.has("help-query-gpu"))
    return formatFields();
  if (Given.has("version"))
    return formatVersions(Devices.front());
  if (Given.has("list-gpus"))
    return formatList(Devices);
  if (Given.has("query-gpu") || Given.has("query-compute-apps"))
    return formatCsv(Devices, Given, IsFirst);
  if (Given.has("query"))
    return formatDetails(Devices, Given.list("display"));
  return formatTable(Devices);
}

int show(const Arguments &Given) {
  if (!Given.Operands.empty())
    throw Failure(NotAvailable, "'" + Given.Operands.front() + "' is not supported");
  const bool Loops = Given.has("loop") || Given.has("loop-ms");
  const std::chrono::milliseconds Pause(Given.has("loop") ? Given.number("loop", 5) * 1000ULL
                                                          : Given.number("loop-ms", 100));
  if (Pause.count() == 0)
    throw Failure(SmiBadUsage, "a loop's interval cannot be 0");

  const std::vector<SmiDevice> Devices = chooseDevices(Given);
  const std::string First = answer(Given, Devices, /*IsFirst=*/true);
  std::ofstream File;
  if (Given.has("filename"))
    File.open(Given.text("filename"));
  std::ostream &Out = Given.has("filename") ? File : std::cout;
  for (Out << First; Out.flush() && Loops; Out << answer(Given, Devices, /*IsFirst=*/false))
    std::this_thread::sleep_for(Pause);
  if (!Out)
    throw Failure(SmiBadUsage, "cannot write '" + Given.text("filename", "the output") +
                                   "': " + std::strerror(errno));
  return EXIT_SUCCESS;
}

} // namespace

int main(int Argc, char **Argv) {
  return runTool({"nvidia-smi", "[options]", Options, SmiBadUsage, NotAvailable,
                  /*StartsProgram=*/false, show},
                 Argc, Argv);
}
