// The forms in which nvidia-smi shows devices. Scripts cut them by column, so widths matter.
#pragma once

#include "driver/standins/SmiDevices.h"
#include "driver/standins/Tool.h"

namespace waste::standin {

constexpr int SmiBadUsage = 2;

/// The table that no option gives.
std::string formatTable(std::span<const SmiDevice> Devices);

/// For -L.
std::string formatList(std::span<const SmiDevice> Devices);

/// For -q. With no Topics, which are those of -d, it has them all.
std::string formatDetails(std::span<const SmiDevice> Devices, std::vector<std::string> Topics);

/// For --query-gpu and --query-compute-apps. A loop has one header.
std::string formatCsv(std::span<const SmiDevice> Devices, const Arguments &Given, bool IsFirst);

} // namespace waste::standin
