// The run-time options, which `waste` takes as arguments and a program reads from WASTE_OPTIONS.
#pragma once

#include "devrt/base/options/Suppressions.h"

#include <cstdint>
#include <string>

namespace waste {

struct Card;

constexpr int MostDevices = 16;

enum class Engine : uint8_t { Auto, Fibers, Scalar, Interpreter, Jit };

enum Check : uint8_t {
  CheckMemory = 1,
  CheckRace = 2,
  CheckInit = 4,
  CheckSync = 8,
  CheckLeak = 16,
  CheckAll = 31,
};

struct RunOptions {
  Engine WantedEngine = Engine::Auto;
  uint8_t Checks = CheckMemory;
  uint64_t Seed = 0; ///< Shuffles the order of blocks and warps, unless it is 0.
  bool SkipOnError = false, QuitOnError = false;
  bool Trace = false;
  bool TracesInstructions = false; ///< Of PTX, which is then interpreted.
  bool StandardPointers = false;   ///< Copies must begin at the start of an allocation.
  double TimeoutSeconds = 0;       ///< 0 for none.
  std::string ReportFile;
  std::vector<Suppression> Suppressions;
  const Card *NamedCard = nullptr; ///< Null for the default device.
  int DeviceCount = 1;
  unsigned Workers = 0; ///< 0 for one on each CPU that the process may use.
  int ErrorExitCode = 1;
  uint32_t PaddingSize = 32;
  uint8_t PaddingByte = 0xde;
  std::string Cpu;      ///< Run kernels as on this level; empty for the real CPU.
  std::string CacheDir; ///< Empty for the user's cache folder.
  uint64_t CacheSize = uint64_t{256} << 20;
  /// The blocks of each launch of PTX that are interpreted, whatever that costs; 0 to weigh it.
  uint64_t InterpretedBlocks = 0;
  bool Profiles = false;
  std::vector<std::string> ProfileFiles;
  std::string TimelineFile;
  bool IsDebugged = false;

  /// This slows malloc down, so the default checks leave it out.
  bool checksHostBuffers() const { return (Checks & CheckMemory) != 0 && Checks != CheckMemory; }
};

/// Read from WASTE_OPTIONS once.
const RunOptions &runOptions();

/// RunOptions::Workers with its default filled in.
unsigned workerCount();

} // namespace waste
