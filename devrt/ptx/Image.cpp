#include "devrt/ptx/Image.h"

#include "devrt/base/cpu/GpuFloatState.h"
#include "devrt/ptx/Linker.h"
#include "devrt/ptx/Parser.h"

#include <algorithm>

namespace waste::ptx {

std::variant<std::unique_ptr<Image>, Problem> Image::link(std::vector<std::string> Texts,
                                                          std::string Targets) {
  const cpu::GpuFloatState ForConstants;
  try {
    std::vector<syntax::Module> Modules;
    Modules.reserve(Texts.size());
    for (const std::string &Text : Texts)
      Modules.push_back(parseModule(Text));
    auto Made = std::make_unique<Image>(ptx::link(Modules), std::move(Targets));
    // The program has views of the texts, which do not move when their vector does.
    Made->Texts = std::move(Texts);
    return Made;
  } catch (Problem &Found) {
    return std::move(Found);
  }
}

Image::Image(Program Linked, std::string Asked)
    : abi::Image{}, Whole(std::move(Linked)), Targets(std::move(Asked)) {
  Version = abi::Version;
  Architecture = Whole.Architecture;
  if (Targets.empty())
    Targets = std::to_string(Architecture);
  Architectures = Targets.c_str();
  describeKernels();
  describeVariables();
}

void Image::describeKernels() {
  for (uint32_t Index = 0; Index < Whole.Functions.size(); ++Index) {
    const Function &Entry = Whole.Functions[Index];
    if (!Entry.IsKernel)
      continue;
    abi::Kernel &Record = KernelRecords.emplace_back();
    Entries.push_back(Index);
    Record.Name = Entry.Name.c_str();
    Record.DisplayName = Entry.DisplayName.c_str();
    Record.Parameters = Entry.KernelParameters.data();
    Record.ParameterCount = Entry.KernelParameters.size();
    for (auto [Offset, Size] : Entry.KernelParameters)
      Record.ParamsSize = Offset + Size;
    Record.MaxThreads = Entry.MaxThreads;
    Record.Cluster = Entry.Cluster;
    Record.MaxClusterSize = Entry.MaxClusterSize;
    uint64_t SharedSize = 0;
    for (uint32_t Shared : Whole.sharedVariablesOf(Index))
      SharedSize += Whole.Variables[Shared].Size;
    Record.StaticSharedSize = std::min<uint64_t>(SharedSize, INT32_MAX);
    for (const Local &Each : Entry.Locals)
      Record.LocalSize += Each.IsParameter ? 0 : Each.Size;
  }
  Kernels = KernelRecords.data();
  KernelCount = KernelRecords.size();
}

void Image::describeVariables() {
  for (const Variable &Each : Whole.Variables) {
    Slots.push_back(VariableCount);
    VariableCount += Each.Where != Space::Shared;
  }
  for (Variable &Each : Whole.Variables) {
    if (Each.Where == Space::Shared)
      continue;
    for (abi::Relocation &Fix : Each.Relocations)
      Fix.Variable = Slots[Fix.Variable];
    using enum abi::VariableKind;
    VariableRecords.push_back({Each.Name.c_str(), Each.DisplayName.c_str(),
                               Each.Initial.empty() ? nullptr : Each.Initial.data(),
                               Each.Relocations.data(), Each.Size, Each.Alignment,
                               static_cast<uint32_t>(Each.Relocations.size()),
                               Each.IsManaged                  ? Managed
                               : Each.Where == Space::Constant ? Constant
                                                               : Global});
  }
  Variables = VariableRecords.data();
}

} // namespace waste::ptx
