// What `wastecc -ptx`, `-cubin` and `-fatbin` and NVRTC write, and the driver API loads.
//
// It is text, because programs keep PTX in strings, and it marks its own end, because they load a
// cubin without giving its size. It holds a device module as LLVM bitcode:
//
//   // wastecc module 1.1 for CPUs; this is not PTX      Revision, then abi::Version
//   // name _Z4fillIiEvPT_                               one for each name that NVRTC asked about
//   // hash 5F3C09A1B2D4E687                             of the bitcode
//   QkPA3jUUAAAFAAAAYgwwJE1Z...                          the bitcode, in base64
//   // end of module
//
// Modules that are to be linked stand one after another, each but the last ending in ContinuedMark.
#pragma once

#include <string_view>

namespace waste::abi::modulefile {

constexpr unsigned Revision = 1;

constexpr std::string_view StartMark = "// wastecc module ";
constexpr std::string_view NameMark = "// name ";
constexpr std::string_view HashMark = "// hash ";
constexpr std::string_view EndMark = "// end of module";
constexpr std::string_view ContinuedMark = "// linked with";

/// To ask for the symbol of a kernel or variable, a source defines a pointer to it whose name is
/// this, followed by 0, 1 and so on.
constexpr std::string_view NameRequestPrefix = "__waste_name_request_";

/// Where wastecc-ptxas keeps the PTX in a cubin that NVIDIA's ptxas made.
constexpr std::string_view PtxSection = ".wastecc.ptx";

} // namespace waste::abi::modulefile
