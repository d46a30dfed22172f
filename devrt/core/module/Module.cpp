#include "devrt/core/module/Module.h"

#include "devrt/engine/exec/Stacks.h"
#include "devrt/memory/Memory.h"
#include "devrt/ptx/Image.h"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <utility>

namespace waste::module {
namespace {

using abi::VariableKind;

bool livesOnHost(const abi::Variable &Variable) {
  return Variable.Kind == VariableKind::Managed || Variable.Kind == VariableKind::Host;
}

std::span<const abi::Relocation> relocationsOf(const abi::Variable &Variable) {
  return {Variable.Relocations, Variable.RelocationCount};
}

std::string displayNameOf(const abi::Variable &Variable) {
  return Variable.DisplayName ? Variable.DisplayName : "";
}

char *realMemoryAt(uint64_t Address) { return memory::findNearest(Address)->Range.Memory; }

} // namespace

ImageWithoutCode::ImageWithoutCode(const abi::Image &Older)
    : abi::Image(Older), OwnKernels(Kernels, Kernels + KernelCount) {
  for (abi::Kernel &Each : OwnKernels) {
    Each.Codes = nullptr;
    Each.CodeCount = 0;
  }
  Kernels = OwnKernels.data();
}

Module::Module(const abi::Image &Registered, device::ContextRef Home)
    : Older(Registered.Version < abi::Version ? std::make_unique<ImageWithoutCode>(Registered)
                                              : nullptr),
      Image(Older ? *Older : Registered), Home(std::move(Home)),
      HostAddresses(Image.VariableCount) {
  for (size_t I = 0; I < Image.VariableCount; ++I)
    VariableIndices.emplace(Image.Variables[I].Name, I);
}

Module::~Module() {
  for (const auto &[Owner, Each] : Instances)
    releasePlaced(*Each);
  for (const auto &[Begin, From] : BorrowedShadows)
    memory::release(Begin, From);
}

Module::Instance &Module::instanceIn(device::Context &In) {
  assert(&contextFor(In) == &In && "a module with a home is loaded only there");
  const std::lock_guard Guard(FunctionsLock);
  std::shared_ptr<Instance> &Own = Instances[In.ref()];
  if (!Own)
    Own = std::make_shared<Instance>(Instance{In, HostAddresses});
  return *Own;
}

void Module::bindVariable(std::string_view Name, void *HostShadow) {
  const auto Entry = VariableIndices.find(Name);
  if (Entry == VariableIndices.end())
    return;
  const size_t Index = Entry->second;
  const abi::Variable &Variable = variables()[Index];
  const uint64_t Shadow = memory::addressOf(HostShadow);
  Instance &Own = instanceIn(contextFor(device::context()));
  if (livesOnHost(Variable)) {
    HostAddresses[Index] = Shadow;
    for (const auto &[Owner, Each] : Instances)
      Each->Addresses[Index] = Shadow;
  }

  // An inline or extern variable is bound once for each file that mentions it.
  const bool IsManaged = Variable.Kind == VariableKind::Managed;
  const auto From = IsManaged ? memory::Origin::ManagedVariable : memory::Origin::Shadow;
  if (Variable.Kind != VariableKind::Host && Variable.Size != 0 &&
      memory::borrow({.Range = {Shadow, Variable.Size, nullptr, false},
                      .From = From,
                      .Name = displayNameOf(Variable),
                      .Device = Own.Owner.Device})) {
    BorrowedShadows.emplace_back(Shadow, From);
    if (IsManaged)
      initialize(Own, Index);
  }
  if (livesOnHost(Variable))
    relocateManagedTo(Own, Index);
}

bool Module::load(device::Context &In) {
  Instance &Own = instanceIn(In);
  if (Own.IsLoaded)
    return true;
  for (size_t I = 0; I < Image.VariableCount; ++I)
    if (!livesOnHost(variables()[I]) && place(Own, I) == 0)
      return false;
  for (size_t I = 0; I < Image.VariableCount; ++I)
    if (!livesOnHost(variables()[I]))
      initialize(Own, I);
  Own.IsLoaded = true;
  return true;
}

void Module::unload(device::Context &From) {
  if (&contextFor(From) != &From)
    return;
  if (!From.IsPrimary) {
    const std::lock_guard Guard(FunctionsLock);
    if (auto Entry = Instances.extract(From.ref())) {
      releasePlaced(*Entry.mapped());
      From.keep(std::move(Entry.mapped()));
    }
    return;
  }
  Instance &Own = instanceIn(From);
  releasePlaced(Own);
  Own.IsLoaded = false;
  // Managed variables belong to all the contexts.
  if (isLoaded())
    return;
  for (size_t I = 0; I < Image.VariableCount; ++I)
    if (variables()[I].Kind == VariableKind::Managed && Own.Addresses[I] != 0)
      initialize(Own, I);
}

bool Module::isLoaded() const {
  return std::ranges::any_of(Instances, [](const auto &Entry) { return Entry.second->IsLoaded; });
}

Function *Module::findFunction(device::Context &In, std::string_view Name) {
  Instance &Own = instanceIn(In);
  const std::lock_guard Guard(FunctionsLock);
  if (KernelsByName.empty())
    for (const abi::Kernel &Each : std::span(Image.Kernels, Image.KernelCount))
      KernelsByName.emplace(Each.Name, &Each);
  const auto Entry = KernelsByName.find(Name);
  if (Entry == KernelsByName.end())
    return nullptr;
  const abi::Kernel *Kernel = Entry->second;
  std::unique_ptr<Function> &Loaded = Own.Functions[Kernel];
  if (Loaded)
    return Loaded.get();
  if (const ptx::Image *Ptx = ptx::Image::of(Image))
    exec::runOnLargeStack([&] { Ptx->open(*Kernel); });
  Loaded = std::make_unique<Function>(*this, In, Image, *Kernel, Own.Addresses.data());
  // What is set for a whole device is kept in its primary context.
  const auto Primary = Instances.find(device::Device::at(In.Device).Primary.ref());
  if (!In.IsPrimary && Primary != Instances.end() && Primary->second->Functions.contains(Kernel))
    Loaded->tuneLike(*Primary->second->Functions[Kernel]);
  return Loaded.get();
}

std::optional<memory::Region> Module::findVariable(device::Context &In, std::string_view Name) {
  const auto Entry = VariableIndices.find(Name);
  return Entry == VariableIndices.end()
             ? std::nullopt
             : memory::findRegion(instanceIn(In).Addresses[Entry->second]);
}

uint64_t Module::place(Instance &Own, size_t Index) {
  const abi::Variable &Variable = variables()[Index];
  if (Own.Addresses[Index] == 0 && !livesOnHost(Variable)) {
    const bool IsConstant = Variable.Kind != VariableKind::Global;
    Own.Addresses[Index] = memory::allocate({.Range = {0, Variable.Size, nullptr, IsConstant},
                                             .From = memory::Origin::Variable,
                                             .Name = displayNameOf(Variable),
                                             .OwnedBy = &Own.Owner});
  }
  return Own.Addresses[Index];
}

void Module::initialize(Instance &Own, size_t Index) {
  const abi::Variable &Variable = variables()[Index];
  if (Variable.Size == 0)
    return;
  if (Variable.Initial)
    std::memcpy(realMemoryAt(Own.Addresses[Index]), Variable.Initial, Variable.Size);
  else if (livesOnHost(Variable))
    std::memset(realMemoryAt(Own.Addresses[Index]), 0, Variable.Size);
  for (const abi::Relocation &Fix : relocationsOf(Variable))
    relocate(Own, Index, Fix);
}

void Module::relocate(Instance &Own, size_t Index, const abi::Relocation &Fix) {
  uint64_t Value = 0;
  if (const void *Initial = variables()[Index].Initial)
    std::memcpy(&Value, static_cast<const char *>(Initial) + Fix.Offset, sizeof Value);
  Value += place(Own, Fix.Variable);
  std::memcpy(realMemoryAt(Own.Addresses[Index]) + Fix.Offset, &Value, sizeof Value);
}

/// Managed variables are initialized as they are bound, perhaps before what they point to is.
void Module::relocateManagedTo(Instance &Own, size_t Target) {
  for (size_t I = 0; I < Image.VariableCount; ++I)
    if (variables()[I].Kind == VariableKind::Managed && Own.Addresses[I] != 0)
      for (const abi::Relocation &Fix : relocationsOf(variables()[I]))
        if (Fix.Variable == Target)
          relocate(Own, I, Fix);
}

void Module::releasePlaced(Instance &Loaded) {
  for (size_t I = 0; I < Image.VariableCount; ++I)
    if (Loaded.Addresses[I] != 0 && !livesOnHost(variables()[I]))
      memory::release(std::exchange(Loaded.Addresses[I], 0), memory::Origin::Variable);
}

} // namespace waste::module
