// PTX is read as the runtime reads it for a launch. A kernel lacks PTX if some machine code has it
// and no PTX does; containers alone cannot tell, since a device link puts the two in different
// ones.
#include "driver/doctor/Kernels.h"

#include "devrt/base/options/Cards.h"
#include "devrt/base/options/Options.h"
#include "devrt/base/report/Wording.h"
#include "devrt/core/binary/ElfFile.h"
#include "devrt/core/binary/FatBinary.h"
#include "devrt/ptx/Image.h"
#include "driver/DeviceCode.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>
#include <set>

namespace waste::doctor {
namespace {

/// A framework's library has gigabytes.
constexpr size_t MostBytesToRead = size_t{64} << 20;

struct Census {
  std::set<std::string> WithPtx, WithMachineCode;
  std::map<std::string, std::vector<std::string>> KernelsByFlaw;
  std::set<std::string> Damage;
  size_t BytesRead = 0, Unread = 0;

  void addPtx(std::vector<std::string> Texts) {
    const auto Linked = ptx::Image::link(std::move(Texts), "");
    if (const auto *Failure = std::get_if<ptx::Problem>(&Linked)) {
      Damage.insert("its PTX cannot be read, at " + Failure->withLine());
      return;
    }
    const ptx::Image &Image = *std::get<0>(Linked);
    for (const abi::Kernel &Kernel : std::span(Image.Kernels, Image.KernelCount)) {
      if (!WithPtx.insert(Kernel.Name).second)
        continue;
      Image.open(Kernel);
      for (const ptx::Function &Each : Image.programOf(Kernel)->Functions)
        if (Each.Flaw) {
          KernelsByFlaw[Each.Flaw->Text].emplace_back(Kernel.Name);
          break;
        }
    }
  }

  void addMachineCode(const binary::ListedCode &Code) {
    constexpr unsigned EntryMark = 0x10;
    const std::string Cubin = Code.Unpack().value_or("");
    BytesRead += Cubin.size();
    const binary::SymbolTable Table = binary::ElfFile(Cubin).symbols(SHT_SYMTAB);
    for (const Elf64_Sym &Symbol : Table.Symbols)
      if (ELF64_ST_TYPE(Symbol.st_info) == STT_FUNC && (Symbol.st_other & EntryMark) != 0)
        WithMachineCode.emplace(Table.nameOf(Symbol));
  }

  /// Gives the PTX that the runtime would take. If there is none, notes the machine code.
  std::optional<std::string> read(std::string_view Container) {
    const Card *Named = runOptions().NamedCard;
    auto Read = binary::readFatBinary(Container, (Named ? Named : findCard("h100"))->Capability);
    if (const auto *Failure = std::get_if<binary::Damage>(&Read)) {
      Damage.insert(Failure->What);
      return std::nullopt;
    }
    std::optional<std::string> &Ptx = std::get<binary::FatBinaryContents>(Read).Ptx;
    if (Ptx)
      BytesRead += Ptx->size();
    else if (const auto Listed = binary::listFatBinary(Container); !Listed->empty())
      addMachineCode(Listed->front());
    return std::move(Ptx);
  }
};

Census takeCensus(const DeviceCode &Code) {
  Census Result;
  std::vector<std::string> ToLink;
  for (const std::string_view Container : Code.Relocatable)
    if (std::optional<std::string> Ptx = Result.read(Container))
      ToLink.push_back(std::move(*Ptx));
  if (!ToLink.empty())
    Result.addPtx(std::move(ToLink));
  for (const std::string_view Container : Code.Whole)
    if (Result.BytesRead > MostBytesToRead)
      ++Result.Unread;
    else if (std::optional<std::string> Ptx = Result.read(Container))
      Result.addPtx({std::move(*Ptx)});
  return Result;
}

std::string nameSome(const std::vector<std::string> &Kernels) {
  const std::string Name = llvm::demangle(Kernels.front());
  return "kernel " + ptx::quoted(Name) +
         (Kernels.size() == 1 ? "" : " and " + std::to_string(Kernels.size() - 1) + " more");
}

} // namespace

bool examineKernels(const std::string &Path, bool IsLibrary, Diagnosis &Result) {
  const auto File =
      llvm::MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  const DeviceCode Code = findDeviceCode(File ? (*File)->getBuffer() : "");
  if (Code.HasOurs)
    Result.approve(Path + ": wastecc compiled its kernels");

  Census Found = takeCensus(Code);
  size_t Runnable = Found.WithPtx.size();
  for (const auto &[Flaw, Kernels] : Found.KernelsByFlaw)
    Runnable -= Kernels.size();
  if (Runnable != 0)
    Result.approve(Path + ": PTX that can run, for " + report::counted(Runnable, "kernel") +
                   (Found.Unread == 0
                        ? ""
                        : "; " + report::counted(Found.Unread, "further module") + " not read"));

  const bool MayDoWithout = IsLibrary || Runnable != 0 || Code.HasOurs;
  auto Complain = [&](const std::string &Text, const char *Remedy) {
    (Result.*(MayDoWithout ? &Diagnosis::warn : &Diagnosis::reject))(Path + ": " + Text, Remedy);
  };
  for (const std::string &What : Found.Damage)
    Complain(What, "build it again");
  for (const auto &[Flaw, Kernels] : Found.KernelsByFlaw)
    Complain(nameSome(Kernels).append(" cannot run: ").append(Flaw),
             "build it with wastecc, or for an architecture up to sm_90");
  std::vector<std::string> Lacking;
  std::ranges::set_difference(Found.WithMachineCode, Found.WithPtx, std::back_inserter(Lacking));
  if (!Lacking.empty())
    Complain("there is machine code and no PTX for " + nameSome(Lacking),
             "build it with -arch=sm_XX, or add -gencode arch=compute_XX,code=compute_XX");
  return Code.HasOurs || !Code.Whole.empty() || !Code.Relocatable.empty();
}

} // namespace waste::doctor
