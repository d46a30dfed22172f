// What the macros that check, start and end a program come down to.
#include "devrt/base/platform/Terminal.h"
#include "devrt/libraries/cutil/Twins.h"
#include "headers/cuda_runtime_api.h"

namespace {

[[noreturn]] void fail(const char *File, int Line, const std::string &Text, int Status) {
  fflush(stdout);
  fprintf(stderr, "%s:%d: error: %s\n", File, Line, Text.c_str());
  std::exit(Status);
}

} // namespace

void __cutCheckRuntime(int Error, const char *Message, const char *File, int Line, int Status) {
  const auto Code = static_cast<cudaError_t>(Error);
  if (Code != cudaSuccess)
    fail(File, Line,
         (Message ? Message + std::string(": ") : "") + cudaGetErrorString(Code) + " (" +
             cudaGetErrorName(Code) + ")",
         Status);
}

/// An error that has no number is negative.
void __cutCheck(int Error, const char *What, const char *File, int Line, int Status) {
  if (Error != 0)
    fail(File, Line, Error > 0 ? What + (" " + std::to_string(Error)) : What, Status);
}

CUTBoolean cutCheckCondition(int Holds, const char *File, int Line) {
  if (!Holds)
    fprintf(stderr, "%s:%d: error: the condition does not hold\n", File, Line);
  return Holds ? CUTTrue : CUTFalse;
}

void __shrCheckEqual(int Got, int Wanted, void (*CleanUp)(int), const char *File, int Line) {
  if (Got == Wanted)
    return;
  shrLogEx(LOGBOTH | ERRORMSG, Got, "%s:%d: expected %d\n", File, Line, Wanted);
  (CleanUp ? CleanUp : std::exit)(EXIT_FAILURE);
}

int __cutChooseDevice(int Argc, const char *const *Argv) {
  const auto **Arguments = const_cast<const char **>(Argv);
  int Device = 0, Count = 1;
  cutGetCmdLineArgumenti(Argc, Arguments, "device", &Device);
  cudaGetDeviceCount(&Count);
  Device = std::clamp(Device, 0, std::max(Count - 1, 0));
  cudaDeviceProp Properties{};
  if (cudaSetDevice(Device) != cudaSuccess ||
      cudaGetDeviceProperties(&Properties, Device) != cudaSuccess) {
    waste::cutil::complain("there is no CUDA device");
    std::exit(EXIT_FAILURE);
  }
  if (!cutCheckCmdLineFlag(Argc, Arguments, "quiet"))
    fprintf(stderr, "Using device %d: %s\n", Device, Properties.name);
  return Device;
}

void __shrExit(int Argc, const char **Argv, int Status) {
  if (waste::platform::isInteractive() && !cutCheckCmdLineFlag(Argc, Argv, "noprompt") &&
      !cutCheckCmdLineFlag(Argc, Argv, "qatest")) {
    puts("\nPress ENTER to exit...");
    getchar();
  }
  std::exit(Status);
}

void __cutExit(int Argc, const char *const *Argv) {
  __shrExit(Argc, const_cast<const char **>(Argv), EXIT_SUCCESS);
}
