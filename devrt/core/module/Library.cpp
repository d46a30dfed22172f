// A bundle is text, so that clients can copy it as they would PTX:
//
//   wastecc bundle 1      the format's version
//   2                     the number of inputs
//   1834                  the size of the first; its bytes follow the end of this line
#include "devrt/core/module/Library.h"

#include "devrt/core/binary/Load.h"
#include "devrt/core/module/Registry.h"
#include "devrt/memory/Allocation.h"

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

namespace waste::module {
namespace {

constexpr std::string_view BundleMark = "wastecc bundle 1\n";

bool takeNumber(std::string_view &Text, size_t &Number) {
  size_t Length = 0;
  for (Number = 0; Length < Text.size() && Length < 12 && std::isdigit(Text[Length] & 0xff) != 0;
       ++Length)
    Number = 10 * Number + (Text[Length] - '0');
  if (Length == 0 || Length == Text.size() || Text[Length] != '\n')
    return false;
  Text.remove_prefix(Length + 1);
  return true;
}

/// Adds Input, or the inputs in it if it is a bundle. False if that is damaged.
bool unbundle(std::string_view Input, std::vector<std::string_view> &Result) {
  const size_t Room = Input.empty() ? PTRDIFF_MAX : Input.size();
  const auto HasMark = [&] {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
    return !std::strncmp(Input.data(), BundleMark.data(), BundleMark.size());
  };
  if (Room < BundleMark.size() || !HasMark()) {
    Result.push_back(Input.empty() ? binary::extentOf(Input.data())
                                   : Input); // NOLINT(bugprone-suspicious-stringview-data-usage)
    return true;
  }
  std::string_view Rest(Input.data() + BundleMark.size(), Room - BundleMark.size());
  size_t Count = 0;
  if (!takeNumber(Rest, Count))
    return false;
  for (size_t Size = 0; Count != 0; --Count, Rest.remove_prefix(Size))
    if (!takeNumber(Rest, Size) || Size == 0 || Size > Rest.size() ||
        !unbundle(Rest.substr(0, Size), Result))
      return false;
  return true;
}

/// nvcc names a static kernel or variable as if it were not static: `_Z1kv` and `x`, where Clang
/// has
/// `_ZL1kv` and `_ZL1x`.
bool isNamed(std::string_view Symbol, std::string_view Name) {
  constexpr std::string_view Mangled = "_Z", Static = "_ZL";
  if (Symbol == Name || !Symbol.starts_with(Static))
    return Symbol == Name;
  Symbol.remove_prefix(Static.size());
  return Name.starts_with(Mangled) ? Symbol == Name.substr(Mangled.size())
                                   : Symbol == std::to_string(Name.size()).append(Name);
}

bool hasShadow(const abi::Variable &Variable) {
  return Variable.Kind != abi::VariableKind::Literal && Variable.Kind != abi::VariableKind::Host;
}

} // namespace

bool isBundle(std::string_view Input) { return Input.starts_with(BundleMark); }

cudaError_t Library::load(std::string_view Input, device::ContextRef Home,
                          std::shared_ptr<Library> &Result, std::string &Log) {
  std::vector<std::string_view> Inputs;
  if (!unbundle(Input, Inputs)) {
    Log = "the linked image is damaged";
    return cudaErrorInvalidKernelImage;
  }
  binary::Loaded Code = binary::load(Inputs);
  Log = std::move(Code.Log);
  if (Code.Image)
    Result = std::make_shared<Library>(std::move(Code.Image), std::move(Home));
  return Code.Error;
}

Library::Library(std::shared_ptr<const abi::Image> Loaded, device::ContextRef Home)
    : Home(std::move(Home)), Image(std::move(Loaded)), KernelHandles(Image->KernelCount) {
  registerImage(Image.get(), this->Home);
  for (size_t I = 0; I < Image->KernelCount; ++I)
    __wasteBindKernel(Image.get(), Image->Kernels[I].Name, &KernelHandles[I]);
  for (const abi::Variable &Each : std::span(Image->Variables, Image->VariableCount)) {
    const size_t Alignment = std::max<size_t>(Each.Alignment, 256);
    void *Memory = hasShadow(Each)
                       ? std::aligned_alloc(Alignment, memory::roundUp(Each.Size + 1, Alignment))
                       : nullptr;
    Shadows.emplace_back(Memory, std::free);
    if (Memory && Each.Kind == abi::VariableKind::Managed)
      std::memset(Memory, 0, Each.Size);
    if (Memory)
      __wasteBindVariable(Image.get(), Each.Name, Memory);
  }
}

Library::~Library() {
  if (!unregister(Image.get()))
    keepForEver(std::pair(Image, std::move(Shadows)));
}

const void *Library::findKernel(std::string_view Name) const {
  for (size_t I = 0; I < Image->KernelCount; ++I)
    if (isNamed(Image->Kernels[I].Name, Name))
      return &KernelHandles[I];
  return nullptr;
}

cudaError_t Library::findVariable(device::Context &Caller, std::string_view Name,
                                  bool MustBeManaged, memory::Region &Result) const {
  for (size_t I = 0; I < Image->VariableCount; ++I)
    if (const abi::Variable &Each = Image->Variables[I];
        Shadows[I] && isNamed(Each.Name, Name) &&
        (!MustBeManaged || Each.Kind == abi::VariableKind::Managed))
      return module::findVariable(Caller, Shadows[I].get(), Result);
  return cudaErrorSymbolNotFound;
}

std::string bundle(std::span<const std::string> Inputs) {
  std::string Whole = std::string(BundleMark) + std::to_string(Inputs.size()) + "\n";
  for (const std::string &Each : Inputs)
    Whole += std::to_string(Each.size()) + "\n" + Each;
  return Whole;
}

std::optional<std::string> readInput(const char *Path) {
  std::ostringstream Text;
  const std::ifstream File(Path, std::ios::binary);
  if (!File)
    return std::nullopt;
  Text << File.rdbuf();
  return std::move(Text).str();
}

} // namespace waste::module
