// What the driver API needs of libraries, beyond their entry points.
#pragma once

#include "devrt/api/runtime/Handles.h"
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

/// For Input, see module::Library::load.
cudaError_t loadLibrary(std::string_view Input, const JitOptions &Options,
                        std::shared_ptr<module::Library> &Result);

} // namespace waste::api
