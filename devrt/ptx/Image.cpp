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
    auto Made = std::make_unique<Image>(std::move(Modules), std::move(Targets));
    // The modules have views of the texts, which do not move when their vector does.
    Made->Texts = std::move(Texts);
    return Made;
  } catch (Problem &Found) {
    return std::move(Found);
  }
}

Image::Image(std::vector<syntax::Module> Modules, std::string Asked, std::string Refusal)
    : abi::Image{}, Symbols(std::make_unique<Linker>(std::move(Modules))),
      Targets(std::move(Asked)), Refusal(std::move(Refusal)) {
  Version = abi::Version;
  Architecture =
      std::ranges::min_element(Symbols->modules(), {}, &syntax::Module::Architecture)->Architecture;
  if (Targets.empty())
    Targets = std::to_string(Architecture);
  Architectures = Targets.c_str();
  listKernels();
  describeVariables();
}

Image::~Image() = default;

uint32_t Image::ptxVersion() const {
  return std::ranges::max_element(Symbols->modules(), {}, &syntax::Module::Version)->Version;
}

std::optional<Problem> Image::validate() const {
  const cpu::GpuFloatState ForConstants;
  const std::scoped_lock Guard(Lock);
  return Symbols->validate();
}

void Image::listKernels() {
  for (uint32_t Index = 0; Index < Symbols->functionCount(); ++Index)
    if (const syntax::Function &Each = Symbols->function(Index); Each.IsKernel && Each.IsDefined)
      Entries.push_back({std::string(Each.Name), Index});
  for (const Entry &Each : Entries)
    KernelRecords.emplace_back().Name = Each.Name.c_str();
  Kernels = KernelRecords.data();
  KernelCount = KernelRecords.size();
}

void Image::open(const abi::Kernel &Kernel) const {
  const cpu::GpuFloatState ForConstants;
  const std::scoped_lock Guard(Lock);
  Entry &Wanted = Entries[&Kernel - Kernels];
  if (Wanted.Opened)
    return;
  auto Made = std::make_shared<Program>(Symbols->extract(Wanted.Function));
  Function &Root = Made->Functions[0];
  if (!Refusal.empty())
    Root.Flaw = {0, Refusal};

  abi::Kernel &Record = KernelRecords[&Kernel - Kernels];
  Record.DisplayName = Root.DisplayName.c_str();
  Record.Parameters = Root.KernelParameters.data();
  Record.ParameterCount = Root.KernelParameters.size();
  for (auto [Offset, Size] : Root.KernelParameters)
    Record.ParamsSize = Offset + Size;
  Record.MaxThreads = Root.MaxThreads;
  Record.Cluster = Root.Cluster;
  Record.MaxClusterSize = Root.MaxClusterSize;
  uint64_t SharedSize = 0;
  for (const Variable &Each : Made->Variables)
    SharedSize += Each.Where == Space::Shared ? Each.Size : 0;
  Record.StaticSharedSize = std::min<uint64_t>(SharedSize, INT32_MAX);
  for (const Local &Each : Root.Locals)
    Record.LocalSize += Each.IsParameter ? 0 : Each.Size;
  Wanted.Opened = std::move(Made);
}

void Image::describeVariables() {
  using enum abi::VariableKind;
  for (const auto &[Each, Initial, Relocations] : Symbols->variables())
    VariableRecords.push_back({Each.Name.c_str(), Each.DisplayName.c_str(),
                               Initial.empty() ? nullptr : Initial.data(), Relocations.data(),
                               Each.Size, Each.Alignment, static_cast<uint32_t>(Relocations.size()),
                               Each.IsManaged                  ? Managed
                               : Each.Where == Space::Constant ? Constant
                                                               : Global});
  Variables = VariableRecords.data();
  VariableCount = VariableRecords.size();
}

} // namespace waste::ptx
