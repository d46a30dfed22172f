// Code that the program loads as it runs. To the driver API it is also a module.
#pragma once

#include "devrt/base/abi/KernelABI.h"
#include "devrt/core/device/Context.h"
#include "devrt/memory/DeviceView.h"
#include "headers/driver_types.h"

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace waste::module {

/// It registers its image as an object file would, with storage of its own for the host's side of
/// each kernel and variable. So the handle of a kernel serves wherever a host stub does.
class Library {
public:
  /// Input is PTX, a fat binary, a module file or a bundle. Its size is 0 if it is not known.
  static cudaError_t load(std::string_view Input, device::ContextRef Home,
                          std::shared_ptr<Library> &Result, std::string &Log);

  Library(std::shared_ptr<const abi::Image> Image, device::ContextRef Home);
  Library(const Library &) = delete;
  Library &operator=(const Library &) = delete;
  ~Library();

  /// A byte for each kernel, whose address is the kernel's handle.
  std::span<const char> kernels() const { return KernelHandles; }
  /// Null if there is none.
  const void *findKernel(std::string_view Name) const;
  cudaError_t findVariable(device::Context &Caller, std::string_view Name, bool MustBeManaged,
                           memory::Region &Result) const;

  /// A module belongs to one context. A library has none, and is loaded in each that uses it.
  const device::ContextRef Home;

private:
  using Shadow = std::unique_ptr<void, void (*)(void *)>;

  const std::shared_ptr<const abi::Image> Image;
  std::vector<char> KernelHandles;
  std::vector<Shadow> Shadows;
};

/// One input that stands for all of Inputs, linked.
std::string bundle(std::span<const std::string> Inputs);
bool isBundle(std::string_view Input);

/// Nothing if the file cannot be read.
std::optional<std::string> readInput(const char *Path);

} // namespace waste::module
