// The entry points of nvJitLink.
#include "headers/nvJitLink.h"

#include "devrt/api/nvrtc/Compiler.h"
#include "devrt/core/binary/Cubin.h"
#include "devrt/core/binary/FatBinary.h"
#include "devrt/core/binary/ModuleFile.h"
#include "devrt/core/binary/Objects.h"
#include "devrt/core/module/Library.h"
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

bool isCode(const std::string &Contents) {
  return modulefile::recognizes(Contents.c_str()) || module::isBundle(Contents) ||
         binary::isCubin(Contents) || binary::isFatBinary(Contents) ||
         std::strstr(Contents.c_str(), ".version");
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
  if (auto Inner = binary::fatBinariesOfObjects(Contents))
    std::ranges::move(*Inner, std::back_inserter(Link->Inputs));
  else if (isCode(Contents))
    Link->Inputs.push_back(std::move(Contents));
  else
    return fail(*Link, NVJITLINK_ERROR_UNRECOGNIZED_INPUT,
                "'" + std::string(Name ? Name : "") +
                    "' is not PTX, a cubin, a fat binary, a module of wastecc's or an object of "
                    "'nvcc -dc'");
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
  // Loading finds the errors now, and leaves the code of modules in the JIT's cache.
  std::string Linked = module::bundle(Link->Inputs), Log;
  std::shared_ptr<module::Library> Trial;
  if (const cudaError_t Error = module::Library::load(Linked, nullptr, Trial, Log))
    return fail(
        *Link,
        Error == cudaErrorInvalidPtx ? NVJITLINK_ERROR_PTX_COMPILE : NVJITLINK_ERROR_INTERNAL, Log);
  Link->Linked = std::move(Linked);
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
