// What the driver API needs of libraries, beyond the calls that it shares.
#pragma once

#include "devrt/api/common/Handles.h"
#include "devrt/core/module/Library.h"

namespace waste::api {

HandleTable<cudaLibrary_t, module::Library> &libraries();

/// The program's options for the compiler. Only those that ask for results mean anything here.
struct JitOptions {
  const cudaJitOption *Names;
  void **Values;
  unsigned Count;

  bool isValid() const { return Count == 0 || (Names && Values); }
  /// Fills in the logs and the time. A program that has no error log gets Errors on stderr.
  void answer(const std::string &Errors, float Milliseconds) const;
};

/// For Input and Home, see module::Library::load.
cudaError_t loadLibrary(std::string_view Input, const JitOptions &Options, device::ContextRef Home,
                        std::shared_ptr<module::Library> &Result);
cudaError_t loadFromMemory(cudaLibrary_t *Handle, const void *Code, const JitOptions &Options,
                           device::ContextRef Home);
cudaError_t loadFromFile(cudaLibrary_t *Handle, const char *Path, const JitOptions &Options,
                         device::ContextRef Home);

/// Tunes a kernel in the current context, if that is on the device, and in the primary one, which
/// the others follow as they load it.
cudaError_t tuneOnDevice(int Device, const std::function<cudaError_t()> &Tune);

} // namespace waste::api
