#include "devrt/core/binary/Load.h"

#include "devrt/core/binary/Cubin.h"
#include "devrt/core/binary/FatBinary.h"
#include "devrt/core/binary/ModuleFile.h"
#include "devrt/core/device/Properties.h"
#include "devrt/engine/exec/Stacks.h"
#include "devrt/ptx/Image.h"

#include <algorithm>
#include <cstring>

namespace waste::binary {
namespace {

Loaded lacksPtx(std::string Targets = "") {
  return {nullptr, cudaErrorNoKernelImageForDevice,
          "it holds machine code and no PTX; build it with -arch=sm_XX, or add "
          "-gencode arch=compute_XX,code=compute_XX",
          std::move(Targets)};
}

Loaded loadModuleFiles(const std::vector<std::string> &Texts) {
  std::vector<const char *> Files;
  for (const std::string &Text : Texts) {
    if (!modulefile::recognizes(Text.c_str()))
      return {nullptr, cudaErrorNotSupported,
              "PTX cannot be linked with a module that wastecc compiled"};
    Files.push_back(Text.c_str());
  }
  auto [Image, Problem] = modulefile::load(Files);
  return {Image, Image ? cudaSuccess : cudaErrorInvalidKernelImage, Problem};
}

Loaded loadPtx(std::vector<std::string> Texts, std::string Targets, bool HasPlainText) {
  std::variant<std::unique_ptr<ptx::Image>, ptx::Problem> Linked;
  exec::runOnLargeStack([&] { Linked = ptx::Image::link(std::move(Texts), std::move(Targets)); });
  if (const auto *Failure = std::get_if<ptx::Problem>(&Linked))
    return {nullptr, cudaErrorInvalidPtx, Failure->withLine()};
  std::shared_ptr<const ptx::Image> Image = std::move(std::get<0>(Linked));
  if (!HasPlainText)
    return {Image, cudaSuccess, ""};
  if (Image->ptxVersion() > ptx::NewestVersion)
    return {nullptr, cudaErrorUnsupportedPtxVersion,
            "its version of PTX is newer than any that wastecc knows"};
  std::optional<ptx::Problem> Flaw;
  exec::runOnLargeStack([&] { Flaw = Image->validate(); });
  if (Flaw)
    return {nullptr, cudaErrorInvalidPtx, Flaw->withLine()};
  return {Image, cudaSuccess, ""};
}

} // namespace

Loaded load(std::span<const std::string_view> Inputs) {
  std::vector<std::string_view> Pieces;
  for (std::string_view Input : Inputs) {
    std::vector<std::string_view> Inner;
    if (Input.size() == WrapperSize)
      Inner = containersOfWrapper(Input.data());
    if (Inner.empty())
      Pieces.push_back(Input);
    Pieces.insert(Pieces.end(), Inner.begin(), Inner.end());
  }

  std::vector<std::string> Texts;
  std::string Targets;
  for (std::string_view Piece : Pieces) {
    if (isCubin(Piece)) {
      std::vector<std::string> Kept = ptxOfCubin(Piece);
      if (Kept.empty())
        return lacksPtx();
      std::ranges::move(Kept, std::back_inserter(Texts));
      continue;
    }
    if (!isFatBinary(Piece)) {
      Texts.emplace_back(Piece.substr(0, Piece.find('\0')));
      continue;
    }
    auto Read = readFatBinary(Piece, device::card().Capability);
    if (const auto *Failure = std::get_if<Damage>(&Read))
      return {nullptr, cudaErrorInvalidKernelImage, Failure->What};
    auto &[Ptx, Listed] = std::get<FatBinaryContents>(Read);
    if (Texts.empty())
      Targets = Listed;
    if (Ptx)
      Texts.push_back(std::move(*Ptx));
  }
  if (Texts.empty())
    return lacksPtx(std::move(Targets));
  if (std::ranges::any_of(Texts, modulefile::recognizes, &std::string::c_str))
    return loadModuleFiles(Texts);
  return loadPtx(std::move(Texts), std::move(Targets), !std::ranges::all_of(Pieces, isFatBinary));
}

std::string_view extentOf(const void *Input) {
  const auto *Start = static_cast<const char *>(Input);
  if (!containersOfWrapper(Input).empty())
    return {Start, WrapperSize};
  if (isFatBinary({Start, strnlen(Start, sizeof(uint32_t))}))
    return {Start, sizeOfFatBinary(Input)};
  if (isCubin({Start, strnlen(Start, sizeof(uint32_t))}))
    return {Start, sizeOfCubin(Input)};
  return modulefile::recognizes(Input) ? modulefile::extent(Start) : Start;
}

} // namespace waste::binary
