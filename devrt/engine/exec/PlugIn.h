// Opens the JIT plug-in on demand, so that a run that does not need it loads no LLVM.
#pragma once

#include "devrt/base/abi/JitABI.h"

#include <mutex>

namespace waste::exec {

/// The runtime library's own file.
const char *runtimePath();

/// The level of the CPU, or the lower one that the options ask for.
unsigned usableCpuLevel();

/// A short text that stands for the bytes in the keys of the disk cache.
std::string digestOf(std::string_view Bytes);

/// That of one large text, which is worked out once.
class LazyDigest {
public:
  const std::string &of(std::string_view Bytes) {
    std::call_once(Made, [&] { Digest = digestOf(Bytes); });
    return Digest;
  }

private:
  std::once_flag Made;
  std::string Digest;
};

/// For the code that is made of Source, which is a digest, in this way. It loads no LLVM.
abi::JitSettings jitSettings(const std::string &Source, abi::Variant Way = {});

// The plug-in's two functions. They need little of the caller's stack.
abi::JitResult<abi::Code> compileKernel(const abi::JitRequest &Request);
abi::JitResult<abi::Image> compileModule(std::string_view Text);

bool hasPlugIn();
bool isPlugInOpen();

} // namespace waste::exec
