// The entry points of nvJitLink.
#include "headers/nvJitLink.h"

#include "devrt/api/nvrtc/Compiler.h"
#include "devrt/core/binary/ModuleFile.h"
#include "headers/cuda_runtime_api.h"

#include <algorithm>
#include <cstring>

using namespace waste;

// NOLINTNEXTLINE(readability-identifier-naming): CUDA's name.
struct nvJitLink {
  std::vector<std::string> Inputs;
  std::string Linked, Errors, Information;
};

namespace {

using Text = std::string nvJitLink::*;

nvJitLinkResult fail(nvJitLink &Link, nvJitLinkResult Result, const std::string &Why) {
  Link.Errors += "error: " + Why + "\n";
  return Result;
}

/// An empty text has the size 0, and nothing of it is written.
size_t sizeOf(const std::string &Contents) { return Contents.empty() ? 0 : Contents.size() + 1; }

nvJitLinkResult giveSize(nvJitLinkHandle Link, Text Wanted, size_t *Size) {
  if (!Link || !Size)
    return NVJITLINK_ERROR_NULL_INPUT;
  *Size = sizeOf(Link->*Wanted);
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult giveText(nvJitLinkHandle Link, Text Wanted, void *Buffer) {
  if (!Link || !Buffer)
    return NVJITLINK_ERROR_NULL_INPUT;
  std::memcpy(Buffer, (Link->*Wanted).c_str(), sizeOf(Link->*Wanted));
  return NVJITLINK_SUCCESS;
}

} // namespace

nvJitLinkResult nvJitLinkVersion(unsigned *Major, unsigned *Minor) {
  if (!Major || !Minor)
    return NVJITLINK_ERROR_NULL_INPUT;
  *Major = CUDART_VERSION / 1000;
  *Minor = CUDART_VERSION % 1000 / 10;
  return NVJITLINK_SUCCESS;
}

// The options tune GPU code, so only the one that is required is looked for.
nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle *Link, uint32_t OptionCount, const char **Options) {
  if (!Link || (OptionCount != 0 && !Options))
    return NVJITLINK_ERROR_NULL_INPUT;
  *Link = new nvJitLink;
  if (std::ranges::none_of(std::span(Options, OptionCount), [](const char *Option) {
        return Option && std::string_view(Option).starts_with("-arch=");
      }))
    return fail(**Link, NVJITLINK_ERROR_MISSING_ARCH, "the option -arch=sm_NN is required");
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle *Link) {
  if (!Link || !*Link)
    return NVJITLINK_ERROR_NULL_INPUT;
  delete *Link;
  *Link = nullptr;
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle Link, nvJitLinkInputType, const void *Data,
                                 size_t Size, const char *Name) {
  if (!Link || !Data)
    return NVJITLINK_ERROR_NULL_INPUT;
  std::string Contents(static_cast<const char *>(Data), Size);
  if (!modulefile::recognizes(Contents.c_str()))
    return fail(*Link, NVJITLINK_ERROR_UNRECOGNIZED_INPUT,
                "only modules that wastecc or its NVRTC made can be linked, and '" +
                    std::string(Name ? Name : "") + "' is none");
  Link->Inputs.push_back(std::move(Contents));
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle Link, nvJitLinkInputType Type, const char *Path) {
  if (!Link || !Path)
    return NVJITLINK_ERROR_NULL_INPUT;
  const std::string Contents = nvrtc::readFile(Path);
  if (Contents.empty())
    return fail(*Link, NVJITLINK_ERROR_INVALID_INPUT, "cannot read '" + std::string(Path) + "'");
  return nvJitLinkAddData(Link, Type, Contents.data(), Contents.size(), Path);
}

nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle Link) {
  if (!Link)
    return NVJITLINK_ERROR_NULL_INPUT;
  if (Link->Inputs.empty())
    return fail(*Link, NVJITLINK_ERROR_INVALID_INPUT, "there is nothing to link");
  std::vector<const char *> Files(Link->Inputs.size());
  std::ranges::transform(Link->Inputs, Files.begin(), &std::string::c_str);
  // Loading finds the errors now, and leaves the code in the JIT's cache.
  if (const auto [Image, Problem] = modulefile::load(Files); !Image)
    return fail(*Link, NVJITLINK_ERROR_INTERNAL, Problem);
  Link->Linked = modulefile::join(Files);
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkGetLinkedCubinSize(nvJitLinkHandle Link, size_t *Size) {
  return giveSize(Link, &nvJitLink::Linked, Size);
}
nvJitLinkResult nvJitLinkGetLinkedCubin(nvJitLinkHandle Link, void *Code) {
  return giveText(Link, &nvJitLink::Linked, Code);
}
nvJitLinkResult nvJitLinkGetLinkedPtxSize(nvJitLinkHandle Link, size_t *Size) {
  return giveSize(Link, &nvJitLink::Linked, Size);
}
nvJitLinkResult nvJitLinkGetLinkedPtx(nvJitLinkHandle Link, char *Code) {
  return giveText(Link, &nvJitLink::Linked, Code);
}
nvJitLinkResult nvJitLinkGetErrorLogSize(nvJitLinkHandle Link, size_t *Size) {
  return giveSize(Link, &nvJitLink::Errors, Size);
}
nvJitLinkResult nvJitLinkGetErrorLog(nvJitLinkHandle Link, char *Log) {
  return giveText(Link, &nvJitLink::Errors, Log);
}
nvJitLinkResult nvJitLinkGetInfoLogSize(nvJitLinkHandle Link, size_t *Size) {
  return giveSize(Link, &nvJitLink::Information, Size);
}
nvJitLinkResult nvJitLinkGetInfoLog(nvJitLinkHandle Link, char *Log) {
  return giveText(Link, &nvJitLink::Information, Log);
}
