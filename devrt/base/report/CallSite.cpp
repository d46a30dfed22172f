#include "devrt/base/report/CallSite.h"

#include "devrt/base/platform/Libraries.h"
#include "devrt/base/report/PythonLine.h"

#include <algorithm>
#include <array>
#include <backtrace.h>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string_view>

namespace waste::report {
namespace {

using Stack = std::vector<uintptr_t>;

/// Enough to get out of the runtime and then out of a container's allocator.
constexpr size_t MostFrames = 24;

void ignoreMissingLines(void * /*Data*/, const char * /*Message*/, int /*Error*/) {}

struct Tables {
  backtrace_state *const Symbolizer =
      backtrace_create_state(nullptr, /*threaded=*/1, ignoreMissingLines, nullptr);
  std::mutex Lock;
  std::set<Stack> Stacks;
  std::map<CallSite, Location> Located;
};

Tables &tables() {
  static Tables &TheTables = *new Tables;
  return TheTables;
}

/// Neither our libraries nor those of C, C++ and Python are the user's, even if they have lines.
bool isInSupportLibrary(uintptr_t Address) {
  constexpr std::string_view Names[] = {
      "/libc.so",   "/libm.so",        "/libstdc++.so",   "/libwastecc_", "/libffi.so", "/_ctypes.",
      "/libpython", "/site-packages/", "/dist-packages/", "/libtorch",    "/libc10"};
  const char *File = platform::fileHolding(reinterpret_cast<void *>(Address));
  // The program's own name is as it was typed.
  const std::string_view Path = File ? File : "";
  return Path.substr(Path.rfind('/') + 1).starts_with("python") ||
         std::ranges::any_of(Names, [&](auto Name) { return Path.find(Name) != Path.npos; });
}

/// Inline code from our headers, nvcc's and the system's is compiled into the user's program.
bool isSupportHeader(std::string_view File) {
  constexpr std::array<std::string_view, 8> Parts = {
      "/waste/runtime/", "/include/c++/",   "/usr/include/", "/thrust/",
      "/cub/",           "/cuda_runtime.h", "/include/crt/", ".cudafe1.stub.c"};
  return std::ranges::any_of(Parts, [&](auto Part) { return File.find(Part) != File.npos; });
}

Location findUsersLine(std::span<const uintptr_t> Instructions) {
  auto Visit = [](void *Result, uintptr_t, const char *File, int Line, const char *) {
    if (!File || Line <= 0 || isSupportHeader(File))
      return 0;
    *static_cast<Location *>(Result) = {File, static_cast<uint32_t>(Line), 0};
    return 1;
  };
  Location Place;
  for (const uintptr_t Address : Instructions)
    if (!isInSupportLibrary(Address) &&
        backtrace_pcinfo(tables().Symbolizer, Address, Visit, ignoreMissingLines, &Place) != 0)
      break;
  return Place;
}

} // namespace

CallSite CallSite::here() {
  auto Collect = [](void *Into, uintptr_t Address) {
    Stack &Collected = *static_cast<Stack *>(Into);
    Collected.push_back(Address);
    return Collected.size() == MostFrames ? 1 : 0;
  };
  Stack Collected;
  Collected.reserve(MostFrames);
  Tables &All = tables();
  backtrace_simple(All.Symbolizer, /*skip=*/1, Collect, ignoreMissingLines, &Collected);
  CallSite Site;
  Site.PythonLine = currentPythonLine();
  const std::lock_guard Guard(All.Lock);
  Site.Frames = &*All.Stacks.insert(std::move(Collected)).first;
  return Site;
}

CallSite CallSite::returningTo(const void *Address) {
  CallSite Site;
  Site.Instruction = reinterpret_cast<uintptr_t>(Address) - 1;
  Site.PythonLine = currentPythonLine();
  return Site;
}

Location CallSite::locate() const {
  if (!*this)
    return {};
  Tables &All = tables();
  std::unique_lock Guard(All.Lock);
  if (const auto Known = All.Located.find(*this); Known != All.Located.end())
    return Known->second;
  // The look-up takes the dynamic loader's lock, whose holder may be in a constructor that calls
  // us.
  Guard.unlock();
  Location Place = Frames ? findUsersLine(*Frames) : findUsersLine({&Instruction, 1});
  if (Place.File.empty() && PythonLine)
    Place = *PythonLine;
  Guard.lock();
  All.Located.emplace(*this, Place);
  return Place;
}

const Location *CallSite::pythonCaller() const {
  return PythonLine && *PythonLine != locate() ? PythonLine : nullptr;
}

std::optional<StaticObject> findStaticObject(uint64_t Address) {
  auto Take = [](void *Result, uintptr_t, const char *Name, uintptr_t Begin, uintptr_t Size) {
    if (Name)
      *static_cast<std::optional<StaticObject> *>(Result) = {Begin, Size};
  };
  std::optional<StaticObject> Found;
  // Reading the symbols takes long, and most addresses are in no program or library.
  if (platform::fileHolding(reinterpret_cast<void *>(Address)))
    backtrace_syminfo(tables().Symbolizer, Address, Take, ignoreMissingLines, &Found);
  return Found;
}

std::optional<Note> noteAt(const CallSite &Site, std::string Text) {
  Location Place = Site.locate();
  if (Place.File.empty())
    return std::nullopt;
  return Note{std::move(Place), std::move(Text)};
}

} // namespace waste::report
