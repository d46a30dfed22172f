#include "devrt/core/module/Registry.h"

#include "devrt/base/report/Finding.h"
#include "devrt/core/module/LaunchRules.h"
#include "devrt/core/module/Module.h"
#include "devrt/core/stream/Scheduler.h"
#include "devrt/engine/exec/PerThread.h"
#include "devrt/memory/Memory.h"
#include "devrt/ptx/Image.h"
#include "devrt/ptx/SourceMap.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

namespace waste::module {
namespace {

struct Registration {
  const abi::Image *Image = nullptr;
  std::unique_ptr<Module> Contents; ///< Null for an image of a newer version.
  unsigned Count = 0;
  std::vector<const void *> HostAddresses; ///< Of all that it has bound.
  const Deferred *Unmade = nullptr;
  /// While it is unmade, it marks the host's shadows of its variables, as its module will.
  std::vector<uint64_t> Shadows;

  void releaseShadows() {
    for (uint64_t Begin : std::exchange(Shadows, {}))
      memory::release(Begin, memory::Origin::Shadow);
  }

  Module *module() {
    if (!Unmade)
      return Contents.get();
    Image = &Unmade->Make();
    Contents = std::make_unique<Module>(*Image, nullptr);
    releaseShadows();
    for (const Deferred::Symbol &Each : std::exchange(Unmade, nullptr)->Variables)
      Contents->bindVariable(Each.Name, Each.HostAddress);
    return Contents.get();
  }
};

struct Binding {
  Registration *From;
  const char *Name;
};

/// Each file that uses a template or an inline entity binds it. The first that has it serves.
using Bindings = std::unordered_map<const void *, std::vector<Binding>>;

struct Registry {
  std::mutex Lock;
  std::unordered_map<const void *, Registration> Images;
  Bindings Kernels, Variables;
};

Registry &registry() {
  static Registry &TheRegistry = *new Registry;
  return TheRegistry;
}

/// Spares a launch the registry's lock. It holds until an image is withdrawn or the context ends.
struct RecentFunction {
  const void *HostStub = nullptr;
  uint64_t CallerId = 0, WithdrawnCount = 0;
  Function *Found = nullptr;
};
/// Too large for a thread_local, since a library that is opened late has little room for those.
using RecentFunctions = std::array<RecentFunction, 64>;
std::atomic<uint64_t> WithdrawnCount = 0;

/// Calls TryBinding on each candidate, with its module loaded, until that succeeds.
template <class Action>
cudaError_t resolve(device::Context &Caller, std::vector<Binding> &Candidates,
                    cudaError_t IfMissing, Action TryBinding) {
  for (Binding &Candidate : Candidates) {
    Module *Owner = Candidate.From->module();
    if (!Owner)
      return cudaErrorInvalidKernelImage;
    device::Context &In = Owner->contextFor(Caller);
    if (!Owner->load(In))
      return cudaErrorMemoryAllocation;
    if (TryBinding(Candidate, In))
      return cudaSuccess;
  }
  return IfMissing;
}

Registration &addBinding(Bindings &Table, const void *HostAddress, const void *Image,
                         const char *Name) {
  Registration &Entry = registry().Images.at(Image);
  Entry.HostAddresses.push_back(HostAddress);
  Table[HostAddress].push_back({&Entry, Name});
  return Entry;
}

void dropBindings(Bindings &Table, const void *HostAddress, const Registration &Of) {
  const auto Entry = Table.find(HostAddress);
  if (Entry == Table.end())
    return;
  std::erase_if(Entry->second, [&](const Binding &Candidate) { return Candidate.From == &Of; });
  if (Entry->second.empty())
    Table.erase(Entry);
}

template <class Entity>
const char *displayNameIn(std::span<const Entity> Entities, std::string_view Name) {
  const auto Found = std::ranges::find(Entities, Name, &Entity::Name);
  return Found != Entities.end() && Found->DisplayName ? Found->DisplayName : "";
}

bool isPtx(const Registration &Entry) {
  return Entry.Unmade || (Entry.Contents && ptx::Image::of(*Entry.Image));
}

std::string kernelNameOf(const Binding &Bound) {
  if (isPtx(*Bound.From))
    return ptx::displayNameOfFunction(Bound.Name);
  const abi::Image &Image = *Bound.From->Image;
  return Bound.From->Contents
             ? displayNameIn<abi::Kernel>({Image.Kernels, Image.KernelCount}, Bound.Name)
             : "";
}

std::string variableNameOf(const Binding &Bound) {
  if (isPtx(*Bound.From))
    return ptx::displayNameOfVariable(Bound.Name);
  const abi::Image &Image = *Bound.From->Image;
  return Bound.From->Contents
             ? displayNameIn<abi::Variable>({Image.Variables, Image.VariableCount}, Bound.Name)
             : "";
}

bool spells(const void *Text, const std::string &Name) {
  return memory::isHostMemory(memory::addressOf(Text), Name.size() + 1) &&
         std::strcmp(Name.c_str(), static_cast<const char *>(Text)) == 0;
}

/// Symbol may be any pointer. The C++ overloads pass the address of what they are given, which is a
/// string or a pointer to one.
Bindings::iterator findByString(Bindings &Variables, const void *Symbol) {
  const void *Indirect = nullptr;
  if (memory::isHostMemory(memory::addressOf(Symbol), sizeof Indirect))
    std::memcpy(&Indirect, Symbol, sizeof Indirect);
  return std::ranges::find_if(Variables, [&](const auto &Entry) {
    const std::string Name = variableNameOf(Entry.second.front());
    return !Name.empty() && (spells(Symbol, Name) || spells(Indirect, Name));
  });
}

/// Drops one registration. If it was the last, the image's module is returned.
std::unique_ptr<Module> withdraw(const void *Image) {
  Registry &All = registry();
  const std::lock_guard Guard(All.Lock);
  Registration &Entry = All.Images.at(Image);
  if (--Entry.Count != 0)
    return nullptr;
  ++WithdrawnCount;
  for (const void *HostAddress : Entry.HostAddresses) {
    dropBindings(All.Kernels, HostAddress, Entry);
    dropBindings(All.Variables, HostAddress, Entry);
  }
  Entry.releaseShadows();
  return std::move(All.Images.extract(Image).mapped().Contents);
}

} // namespace

void registerImage(const abi::Image *Image, device::ContextRef Home) {
  const std::lock_guard Guard(registry().Lock);
  Registration &Entry = registry().Images[Image];
  if (Entry.Count++ != 0)
    return;
  Entry.Image = Image->Version <= abi::Version ? chooseImage(Image) : Image;
  if (Image->Version <= abi::Version)
    Entry.Contents = std::make_unique<Module>(*Entry.Image, std::move(Home));
  else
    report::failRun("this program has device code of format " + std::to_string(Image->Version) +
                    ", and this runtime runs format " + std::to_string(abi::Version) +
                    "; rebuild the program");
}

void registerDeferred(const Deferred *Promised) {
  Registry &All = registry();
  const std::lock_guard Guard(All.Lock);
  Registration &Entry = All.Images[Promised];
  Entry.Count = 1;
  Entry.Unmade = Promised;
  for (const Deferred::Symbol &Each : Promised->Kernels)
    addBinding(All.Kernels, Each.HostAddress, Promised, Each.Name);
  for (const Deferred::Symbol &Each : Promised->Variables)
    addBinding(All.Variables, Each.HostAddress, Promised, Each.Name);
  if (Promised->HasManagedVariables) {
    Entry.module();
    return;
  }
  for (const auto &[Name, HostShadow, Size] : Promised->Variables)
    if (Size != 0 && memory::borrow({.Range = {memory::addressOf(HostShadow), Size, nullptr, false},
                                     .From = memory::Origin::Shadow,
                                     .Name = ptx::displayNameOfVariable(Name)}))
      Entry.Shadows.push_back(memory::addressOf(HostShadow));
}

cudaError_t findFunction(device::Context &Caller, const void *HostStub, Function *&Result) {
  // Stubs are aligned to 16 bytes, and the handles of a library's kernels are neighbouring bytes.
  const uint64_t Address = memory::addressOf(HostStub);
  RecentFunctions &Recent = exec::perThread<RecentFunctions>();
  RecentFunction &Slot = Recent[(Address ^ Address >> 4) % Recent.size()];
  if (Slot.HostStub == HostStub && Slot.CallerId == Caller.id() &&
      Slot.WithdrawnCount == WithdrawnCount) {
    Result = Slot.Found;
    return cudaSuccess;
  }
  Registry &All = registry();
  const std::lock_guard Guard(All.Lock);
  const auto Entry = All.Kernels.find(HostStub);
  if (Entry == All.Kernels.end())
    return HostStub ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;
  const auto TryBinding = [&](const Binding &Candidate, device::Context &In) {
    Result = Candidate.From->Contents->findFunction(In, Candidate.Name);
    if (!Result)
      return false;
    Result->setHostStub(HostStub);
    Slot = {HostStub, Caller.id(), WithdrawnCount, Result};
    return true;
  };
  return resolve(Caller, Entry->second, cudaErrorInvalidDeviceFunction, TryBinding);
}

cudaError_t findVariable(device::Context &Caller, const void *HostShadow, memory::Region &Result) {
  Registry &All = registry();
  const std::lock_guard Guard(All.Lock);
  auto Entry = All.Variables.find(HostShadow);
  if (Entry == All.Variables.end())
    Entry = findByString(All.Variables, HostShadow);
  if (Entry == All.Variables.end())
    return cudaErrorInvalidSymbol;
  return resolve(Caller, Entry->second, cudaErrorInvalidSymbol,
                 [&](const Binding &Candidate, device::Context &In) {
                   const std::optional<memory::Region> Found =
                       Candidate.From->Contents->findVariable(In, Candidate.Name);
                   Result = Found.value_or(memory::Region{});
                   return Found.has_value();
                 });
}

std::string nameOf(const void *HostAddress) {
  Registry &All = registry();
  const std::lock_guard Guard(All.Lock);
  if (const auto Entry = All.Kernels.find(HostAddress); Entry != All.Kernels.end())
    return kernelNameOf(Entry->second.front());
  const auto Entry = All.Variables.find(HostAddress);
  return Entry == All.Variables.end() ? "" : variableNameOf(Entry->second.front());
}

bool unregister(const void *ImageOrDeferred) {
  std::unique_ptr<Module> Last = withdraw(ImageOrDeferred);
  if (!Last || !Last->isLoaded() || stream::Scheduler::get().settle())
    return true;
  keepForEver(std::move(Last));
  return false;
}

void unloadAll(device::Context &From) {
  Registry &All = registry();
  const std::lock_guard Guard(All.Lock);
  for (auto &[Image, Entry] : All.Images)
    if (Entry.Contents)
      Entry.Contents->unload(From);
}

} // namespace waste::module

void __wasteRegisterImage(const waste::abi::Image *Image) {
  waste::module::registerImage(Image, nullptr);
}

void __wasteBindKernel(const waste::abi::Image *Image, const char *Name, const void *HostStub) {
  using namespace waste::module;
  const std::lock_guard Guard(registry().Lock);
  addBinding(registry().Kernels, HostStub, Image, Name);
}

void __wasteBindVariable(const waste::abi::Image *Image, const char *Name, void *HostShadow) {
  using namespace waste::module;
  const std::lock_guard Guard(registry().Lock);
  if (Module *Owner = addBinding(registry().Variables, HostShadow, Image, Name).module())
    Owner->bindVariable(Name, HostShadow);
}

void __wasteUnregisterImage(const waste::abi::Image *Image) { waste::module::unregister(Image); }
