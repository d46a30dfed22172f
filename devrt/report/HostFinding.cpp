#include "devrt/report/HostFinding.h"

#include <algorithm>
#include <array>
#include <backtrace.h>
#include <dlfcn.h>
#include <string_view>

namespace waste::report {
namespace {

/// Neither this library nor the C and C++ libraries are the user's, even if they have lines.
bool isInSupportLibrary(uintptr_t Address) {
  constexpr std::array<std::string_view, 3> Names = {"/libc.so", "/libm.so", "/libstdc++.so"};
  Dl_info Frame{};
  Dl_info Ours{};
  if (dladdr(reinterpret_cast<void *>(Address), &Frame) == 0 ||
      dladdr(reinterpret_cast<void *>(&isInSupportLibrary), &Ours) == 0)
    return false;
  const std::string_view Path = Frame.dli_fname;
  return Frame.dli_fbase == Ours.dli_fbase ||
         std::ranges::any_of(Names, [&](auto Name) { return Path.find(Name) != Path.npos; });
}

/// Inline code from our headers and the system's is compiled into the user's program.
bool isSupportHeader(std::string_view File) {
  return File.find("/waste/runtime/") != File.npos || File.find("/include/c++/") != File.npos ||
         File.starts_with("/usr/include/");
}

int visitFrame(void *Result, uintptr_t Address, const char *File, int Line,
               const char * /*Function*/) {
  if (!File || Line <= 0 || isSupportHeader(File) || isInSupportLibrary(Address))
    return 0;
  *static_cast<Location *>(Result) = {File, static_cast<uint32_t>(Line), 0};
  return 1;
}

void ignoreMissingLines(void * /*Result*/, const char * /*Message*/, int /*Error*/) {}

Location findUsersLine() {
  static backtrace_state *const State =
      backtrace_create_state(nullptr, /*threaded=*/1, ignoreMissingLines, nullptr);
  Location Place;
  if (State)
    backtrace_full(State, 0, visitFrame, ignoreMissingLines, &Place);
  return Place;
}

} // namespace

void submitFromHost(Kind What, std::string Text, std::vector<Note> Notes) {
  Location Place = findUsersLine();
  if (Place.File.empty())
    Notes.push_back({{}, "compile the host code with -g to see the source line"});
  submit({What, std::move(Place), std::move(Text), "", std::move(Notes), /*GpuReports=*/true});
}

} // namespace waste::report
