// Device memory that other processes can map.
//
// Exported pages stay where they are, and are mapped anew from one platform::SharedMemory, at
// an offset equal to their address.
#pragma once

#include "devrt/memory/Allocation.h"

namespace waste::memory {

struct ExportedMemory {
  int32_t Process, File;
  uint64_t Offset, Size;
  uint64_t Inode; ///< Tells the file from one that has since taken its place.

  bool operator==(const ExportedMemory &) const = default;
};

/// Nothing may write to the pages meanwhile.
std::optional<ExportedMemory> exportMemory(const Region &Range);
/// Whether the process has ever done so.
bool hasExportedMemory();
/// Lets the system have the pages of memory that is being freed, if it was exported.
void discardExported(const Region &Range);

/// The device address, or 0. Importing the same memory again gives the same one.
uint64_t importMemory(const ExportedMemory &Source, Owner &Own);
/// Undoes one import. False unless Address came from one.
bool closeImport(uint64_t Address);

} // namespace waste::memory
