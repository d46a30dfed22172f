#include "devrt/api/common/EntryPoint.h"

#include "devrt/api/common/Errors.h"
#include "devrt/base/report/Wording.h"
#include "devrt/core/module/Registry.h"
#include "devrt/memory/Memory.h"

#include <cstdio>
#include <mutex>
#include <set>
#include <utility>

namespace waste::api {
namespace {

thread_local bool IsPerThread = false;

void trace(const char *Name, std::initializer_list<Argument> Arguments, cudaError_t Result) {
  const report::Location Place = report::CallSite::here().locate();
  std::string Line = Place.File.empty() ? "wastecc" : Place.File + ":" + std::to_string(Place.Line);
  Line.append(": trace: ").append(Name).append("(");
  for (const Argument &Each : Arguments) {
    Line.append(&Each == Arguments.begin() ? "" : ", ").append(Each.Name).append("=");
    Line.append(Each.Show(Each.Value, Result == cudaSuccess));
  }
  Line.append(") = ").append(describeError(Result).Name).append("\n");
  std::fputs(Line.c_str(), stderr);
}

} // namespace

bool IsWatchingCalls = false;

cudaError_t unsupported(const std::string &What) {
  static std::mutex Lock;
  static auto &Said = *new std::set<std::string>;
  const std::lock_guard Guard(Lock);
  if (Said.insert(What).second)
    report::printError(What + " is not supported");
  return cudaErrorNotSupported;
}

bool usesThreadsStream() { return IsPerThread; }
PerThreadScope::PerThreadScope() : Outer(std::exchange(IsPerThread, true)) {}
PerThreadScope::~PerThreadScope() { IsPerThread = Outer; }

std::string show(const void *Pointer) {
  if (!Pointer)
    return "0";
  const std::string Name = module::nameOf(Pointer);
  return Name.empty() ? report::hex(memory::addressOf(Pointer)) : Name;
}

std::string show(const char *Text) {
  return isReadable(Text, 1) ? '"' + std::string(Text) + '"' : showValue<const void *>(Text);
}

std::string show(dim3 Size) { return report::triple({Size.x, Size.y, Size.z}); }

std::string show(const cudaExtent &Size) {
  return "(" + showValue(Size.width) + "," + showValue(Size.height) + "," + showValue(Size.depth) +
         ")";
}

std::string show(const cudaPitchedPtr &Memory) {
  return "{" + show(Memory.ptr) + ", pitch " + showValue(Memory.pitch) + "}";
}

std::string show(const cudaMemLocation &Location) {
  return Location.type == cudaMemLocationTypeDevice ? "device " + showValue(Location.id) : "host";
}

bool isReadable(const void *Pointer, size_t Size) {
  return memory::isHostMemory(memory::addressOf(Pointer), Size);
}

cudaError_t WatchedCall::finish(const char *Name, cudaError_t Result,
                                std::initializer_list<Argument> Arguments) const {
  if (runOptions().Trace)
    trace(Name, Arguments, Result);
  const bool Skips = runOptions().SkipOnError && report::hostFindingCount() != EarlierFindings;
  return Skips ? cudaSuccess : Result;
}

} // namespace waste::api
