// Calls that load code as the program runs.
#include "devrt/api/common/Libraries.h"

#include "devrt/api/common/Contexts.h"
#include "devrt/api/common/Kernels.h"
#include "devrt/base/options/Devices.h"
#include "devrt/base/report/Finding.h"
#include "devrt/memory/Allocation.h"

#include <algorithm>
#include <chrono>
#include <cstring>

using namespace waste;
using namespace waste::api;
using module::Library;

namespace {

void **findValue(const JitOptions &Options, cudaJitOption Name) {
  const cudaJitOption *Found = std::find(Options.Names, Options.Names + Options.Count, Name);
  return Found == Options.Names + Options.Count ? nullptr : &Options.Values[Found - Options.Names];
}

/// The size is the room on the way in, and the text's length on the way out.
bool writeLog(void **Buffer, void **Size, const std::string &Text) {
  if (!Buffer || !*Buffer || !Size)
    return false;
  const auto Room = static_cast<unsigned>(memory::addressOf(*Size));
  if (Room == 0)
    return false;
  const size_t Length = Text.copy(static_cast<char *>(*Buffer), Room - 1);
  static_cast<char *>(*Buffer)[Length] = 0;
  *Size = memory::pointerTo(Length);
  return true;
}

cudaError_t addLibrary(cudaLibrary_t *Handle, std::string_view Input, const JitOptions &Options,
                       device::ContextRef Home) {
  if (!Handle || !Options.isValid())
    return cudaErrorInvalidValue;
  std::shared_ptr<Library> New;
  const cudaError_t Error = loadLibrary(Input, Options, std::move(Home), New);
  return Error != cudaSuccess ? Error : give(Handle, libraries().add(std::move(New)));
}

template <class Function> cudaError_t callOnLibrary(cudaLibrary_t Handle, Function Body) {
  return callOnDevice([&] {
    const std::shared_ptr<Library> Found = libraries().find(Handle);
    return Found ? Body(*Found) : cudaErrorInvalidResourceHandle;
  });
}

cudaError_t giveVariable(void **Pointer, size_t *Size, cudaLibrary_t Handle, const char *Name,
                         bool MustBeManaged) {
  return callOnLibrary(Handle, [&](const Library &Own) {
    memory::Region Range{};
    if (!Name || (!Pointer && !Size))
      return cudaErrorInvalidValue;
    if (const cudaError_t Error = Own.findVariable(device::context(), Name, MustBeManaged, Range))
      return Error;
    give(Pointer, memory::pointerTo(Range.Begin));
    give(Size, Range.Size);
    return cudaSuccess;
  });
}

template <class Handle> Handle asHandle(const void *Kernel) {
  return static_cast<Handle>(const_cast<void *>(Kernel));
}

} // namespace

HandleTable<cudaLibrary_t, Library> &api::libraries() {
  static auto &Table = *new HandleTable<cudaLibrary_t, Library>(0x5800'0000'0000'0000);
  return Table;
}

void JitOptions::answer(const std::string &Errors, float Milliseconds) const {
  if (void **Time = findValue(*this, cudaJitWallTime))
    std::memcpy(static_cast<void *>(Time), &Milliseconds, sizeof Milliseconds);
  writeLog(findValue(*this, cudaJitInfoLogBuffer), findValue(*this, cudaJitInfoLogBufferSizeBytes),
           "");
  if (!writeLog(findValue(*this, cudaJitErrorLogBuffer),
                findValue(*this, cudaJitErrorLogBufferSizeBytes), Errors) &&
      !Errors.empty())
    report::printError("device code cannot be loaded: " + Errors);
}

cudaError_t api::loadLibrary(std::string_view Input, const JitOptions &Options,
                             device::ContextRef Home, std::shared_ptr<Library> &Result) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point Start = Clock::now();
  std::string Log;
  const cudaError_t Error = Library::load(Input, std::move(Home), Result, Log);
  Options.answer(Error == cudaSuccess ? "" : Log,
                 std::chrono::duration<float, std::milli>(Clock::now() - Start).count());
  return Error;
}

cudaError_t api::loadFromMemory(cudaLibrary_t *Handle, const void *Code, const JitOptions &Options,
                                device::ContextRef Home) {
  return callOnDevice([&] {
    return Code ? addLibrary(Handle, {static_cast<const char *>(Code), size_t{0}}, Options,
                             std::move(Home))
                : cudaErrorInvalidValue;
  });
}

cudaError_t api::loadFromFile(cudaLibrary_t *Handle, const char *Path, const JitOptions &Options,
                              device::ContextRef Home) {
  return callOnDevice([&] {
    if (!Path)
      return cudaErrorInvalidValue;
    const std::optional<std::string> Code = module::readInput(Path);
    if (!Code || Code->empty())
      return Code ? cudaErrorInvalidKernelImage : cudaErrorFileNotFound;
    return addLibrary(Handle, *Code, Options, std::move(Home));
  });
}

cudaError_t api::libraryLoadData(cudaLibrary_t *Handle, const void *Code, cudaJitOption *Names,
                                 void **Values, unsigned Count, cudaLibraryOption * /*Options*/,
                                 void ** /*OptionValues*/, unsigned /*OptionCount*/) {
  return loadFromMemory(Handle, Code, {Names, Values, Count}, nullptr);
}

cudaError_t api::libraryLoadFromFile(cudaLibrary_t *Handle, const char *Path, cudaJitOption *Names,
                                     void **Values, unsigned Count, cudaLibraryOption * /*Options*/,
                                     void ** /*OptionValues*/, unsigned /*OptionCount*/) {
  return loadFromFile(Handle, Path, {Names, Values, Count}, nullptr);
}

cudaError_t api::libraryUnload(cudaLibrary_t Handle) {
  return callOnLibrary(Handle, [&](const Library &) {
    const cudaError_t Error = stream::refuseIfUnsafeForCapture();
    return Error != cudaSuccess ? Error : require(libraries().remove(Handle));
  });
}

cudaError_t api::libraryGetKernel(cudaKernel_t *Kernel, cudaLibrary_t Handle, const char *Name) {
  return callOnLibrary(Handle, [&](const Library &Own) {
    if (!Kernel || !Name)
      return cudaErrorInvalidValue;
    const void *Found = Own.findKernel(Name);
    return Found ? give(Kernel, asHandle<cudaKernel_t>(Found)) : cudaErrorSymbolNotFound;
  });
}

cudaError_t api::libraryGetKernelCount(unsigned *Count, cudaLibrary_t Handle) {
  return callOnLibrary(Handle,
                       [&](const Library &Own) { return give(Count, Own.kernels().size()); });
}

cudaError_t api::libraryEnumerateKernels(cudaKernel_t *Kernels, unsigned Room,
                                         cudaLibrary_t Handle) {
  return callOnLibrary(Handle, [&](const Library &Own) {
    for (size_t I = 0; Kernels && I < Room && I < Own.kernels().size(); ++I)
      Kernels[I] = asHandle<cudaKernel_t>(&Own.kernels()[I]);
    return require(Kernels != nullptr);
  });
}

cudaError_t api::libraryGetGlobal(void **Pointer, size_t *Size, cudaLibrary_t Handle,
                                  const char *Name) {
  return giveVariable(Pointer, Size, Handle, Name, /*MustBeManaged=*/false);
}

cudaError_t api::libraryGetManaged(void **Pointer, size_t *Size, cudaLibrary_t Handle,
                                   const char *Name) {
  return giveVariable(Pointer, Size, Handle, Name, /*MustBeManaged=*/true);
}

cudaError_t api::getKernel(cudaKernel_t *Handle, const void *Kernel) {
  if (module::Function *Found = nullptr;
      module::findFunction(device::context(), Kernel, Found) == cudaErrorInvalidResourceHandle)
    return cudaErrorInvalidDeviceFunction;
  return callOnKernel(Kernel, [&](const module::Function &) {
    return give(Handle, asHandle<cudaKernel_t>(Kernel));
  });
}

cudaError_t api::getFuncBySymbol(cudaFunction_t *Handle, const void *Kernel) {
  return callOnKernel(Kernel, [&](const module::Function &) {
    return give(Handle, asHandle<cudaFunction_t>(Kernel));
  });
}

cudaError_t api::tuneOnDevice(int Device, const std::function<cudaError_t()> &Tune) {
  if (!device::exists(Device))
    return cudaErrorInvalidDevice;
  if (const device::Scope There(contextOn(Device)); const cudaError_t Error = Tune())
    return Error;
  const device::Scope InPrimary(Device);
  return Tune();
}

cudaError_t api::kernelSetAttributeForDevice(cudaKernel_t Kernel, cudaFuncAttribute Attribute,
                                             int Value, int Device) {
  return tuneOnDevice(Device, [&] { return funcSetAttribute(Kernel, Attribute, Value); });
}
