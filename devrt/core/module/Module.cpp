#include "devrt/core/module/Module.h"

#include "devrt/memory/Memory.h"

#include <algorithm>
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

Module::Module(const abi::Image &Registered)
    : Older(Registered.Version < abi::Version ? std::make_unique<ImageWithoutCode>(Registered)
                                              : nullptr),
      Image(Older ? *Older : Registered), Instances(device::count()) {
  for (Instance &Each : Instances)
    Each.Addresses.resize(Image.VariableCount);
  for (size_t I = 0; I < Image.VariableCount; ++I)
    VariableIndices.emplace(Image.Variables[I].Name, I);
}

Module::~Module() {
  for (Instance &Each : Instances)
    releasePlaced(Each);
  for (const auto &[Begin, From] : BorrowedShadows)
    memory::release(Begin, From);
}

void Module::bindVariable(std::string_view Name, void *HostShadow) {
  const auto Entry = VariableIndices.find(Name);
  if (Entry == VariableIndices.end())
    return;
  const size_t Index = Entry->second;
  const abi::Variable &Variable = variables()[Index];
  const uint64_t Shadow = memory::addressOf(HostShadow);
  if (livesOnHost(Variable))
    for (Instance &Each : Instances)
      Each.Addresses[Index] = Shadow;

  // An inline or extern variable is bound once for each file that mentions it.
  const bool IsManaged = Variable.Kind == VariableKind::Managed;
  const auto From = IsManaged ? memory::Origin::ManagedVariable : memory::Origin::Shadow;
  if (Variable.Kind != VariableKind::Host && Variable.Size != 0 &&
      memory::borrow({.Range = {Shadow, Variable.Size, nullptr, false},
                      .From = From,
                      .Name = displayNameOf(Variable)})) {
    BorrowedShadows.emplace_back(Shadow, From);
    if (IsManaged)
      initialize(Index);
  }
  if (livesOnHost(Variable))
    relocateManagedTo(Index);
}

bool Module::load() {
  if (here().IsLoaded)
    return true;
  for (size_t I = 0; I < Image.VariableCount; ++I)
    if (!livesOnHost(variables()[I]) && place(I) == 0)
      return false;
  for (size_t I = 0; I < Image.VariableCount; ++I)
    if (!livesOnHost(variables()[I]))
      initialize(I);
  here().IsLoaded = true;
  return true;
}

void Module::reset() {
  releasePlaced(here());
  here().IsLoaded = false;
  // Managed variables belong to all the devices.
  if (isLoaded())
    return;
  for (size_t I = 0; I < Image.VariableCount; ++I)
    if (variables()[I].Kind == VariableKind::Managed && here().Addresses[I] != 0)
      initialize(I);
}

bool Module::isLoaded() const { return std::ranges::any_of(Instances, &Instance::IsLoaded); }

Function *Module::findFunction(std::string_view Name) {
  const std::span Kernels(Image.Kernels, Image.KernelCount);
  const auto Kernel = std::ranges::find(Kernels, Name, &abi::Kernel::Name);
  if (Kernel == Kernels.end())
    return nullptr;
  const std::lock_guard Guard(FunctionsLock);
  std::unique_ptr<Function> &Loaded = here().Functions[&*Kernel];
  if (!Loaded)
    Loaded = std::make_unique<Function>(*this, Image, *Kernel, here().Addresses.data());
  return Loaded.get();
}

std::optional<memory::Region> Module::findVariable(std::string_view Name) {
  const auto Entry = VariableIndices.find(Name);
  return Entry == VariableIndices.end() ? std::nullopt
                                        : memory::findRegion(here().Addresses[Entry->second]);
}

uint64_t Module::place(size_t Index) {
  const abi::Variable &Variable = variables()[Index];
  if (here().Addresses[Index] == 0 && !livesOnHost(Variable)) {
    const bool IsConstant = Variable.Kind != VariableKind::Global;
    here().Addresses[Index] = memory::allocate({.Range = {0, Variable.Size, nullptr, IsConstant},
                                                .From = memory::Origin::Variable,
                                                .Name = displayNameOf(Variable)});
  }
  return here().Addresses[Index];
}

void Module::initialize(size_t Index) {
  const abi::Variable &Variable = variables()[Index];
  if (Variable.Size == 0)
    return;
  if (Variable.Initial)
    std::memcpy(realMemoryAt(here().Addresses[Index]), Variable.Initial, Variable.Size);
  else if (livesOnHost(Variable))
    std::memset(realMemoryAt(here().Addresses[Index]), 0, Variable.Size);
  for (const abi::Relocation &Fix : relocationsOf(Variable))
    relocate(Index, Fix);
}

void Module::relocate(size_t Index, const abi::Relocation &Fix) {
  uint64_t Value = 0;
  if (const void *Initial = variables()[Index].Initial)
    std::memcpy(&Value, static_cast<const char *>(Initial) + Fix.Offset, sizeof Value);
  Value += place(Fix.Variable);
  std::memcpy(realMemoryAt(here().Addresses[Index]) + Fix.Offset, &Value, sizeof Value);
}

/// Managed variables are initialized as they are bound, perhaps before what they point to is.
void Module::relocateManagedTo(size_t Target) {
  for (size_t I = 0; I < Image.VariableCount; ++I)
    if (variables()[I].Kind == VariableKind::Managed && here().Addresses[I] != 0)
      for (const abi::Relocation &Fix : relocationsOf(variables()[I]))
        if (Fix.Variable == Target)
          relocate(I, Fix);
}

void Module::releasePlaced(Instance &Loaded) {
  for (size_t I = 0; I < Image.VariableCount; ++I)
    if (Loaded.Addresses[I] != 0 && !livesOnHost(variables()[I]))
      memory::release(std::exchange(Loaded.Addresses[I], 0), memory::Origin::Variable);
}

} // namespace waste::module
