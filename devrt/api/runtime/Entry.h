// What the runtime API adds to a call: it starts CUDA, provides a context, and keeps the last
// error.
#pragma once

// Declares the functions that only this API has, from Functions.txt.
#include "RuntimeCalls.h"

#include "devrt/api/common/Call.h"

namespace waste::runtime {

/// Why the call cannot go ahead.
cudaError_t admit(const char *Name, api::Needs Wanted);
inline cudaError_t refuse(const char *Name, const void * /*Caller*/) {
  return api::unsupported(Name);
}
/// Makes a failure the calling thread's last error.
cudaError_t finish(cudaError_t Result);

} // namespace waste::runtime
