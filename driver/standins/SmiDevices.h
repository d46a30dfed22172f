// The devices that a program with this environment would have, as nvidia-smi names their facts.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace waste::standin {

struct SmiDevice {
  unsigned Index, Count, Bus;
  std::string Name, Uuid, BusId, Capability;
  std::string Driver, Cuda; ///< Their versions.
  uint64_t TotalMiB, FreeMiB;
  unsigned ClockMHz, MemoryClockMHz;
};

/// Asks the runtime's NVML.
std::vector<SmiDevice> listDevices();

/// What --query-gpu can name.
struct SmiField {
  std::string_view Name, Alias, Unit;
  /// Null for what a CPU does not have.
  std::string (*Value)(const SmiDevice &) = nullptr;
};

std::span<const SmiField> smiFields();
/// Null if there is none.
const SmiField *findField(std::string_view Name, std::span<const SmiField> Among = smiFields());

} // namespace waste::standin
