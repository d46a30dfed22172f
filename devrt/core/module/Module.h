// One registered image, with its variables placed in the memory of each context that uses it.
#pragma once

#include "devrt/base/abi/KernelABI.h"
#include "devrt/core/module/Function.h"
#include "devrt/memory/Allocation.h"

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace waste::module {

/// Stands for an image of an older abi::Version, whose descriptions are still good but whose
/// machine code is not. Its kernels have no codes, so the JIT makes them from the bitcode.
class ImageWithoutCode : public abi::Image {
public:
  explicit ImageWithoutCode(const abi::Image &Older);

private:
  std::vector<abi::Kernel> OwnKernels;
};

/// Not thread-safe; the registry locks it.
class Module {
public:
  /// Registered may be of an older abi::Version. With a Home, it is loaded only there.
  Module(const abi::Image &Registered, device::ContextRef Home);
  Module(const Module &) = delete;
  Module &operator=(const Module &) = delete;
  ~Module();

  /// The context whose copy of the module serves a caller in this one.
  device::Context &contextFor(device::Context &Caller) const { return Home ? *Home : Caller; }

  void bindVariable(std::string_view Name, void *HostShadow);

  /// Places and initializes the variables, unless that has been done. False if there is no room.
  bool load(device::Context &In);
  /// For a context that ends. As on a GPU, kernels keep their attributes in a primary one.
  void unload(device::Context &From);
  /// In any context.
  bool isLoaded() const;

  // These need a loaded module, and find nothing for a name that the image lacks.
  Function *findFunction(device::Context &In, std::string_view Name);
  std::optional<memory::Region> findVariable(device::Context &In, std::string_view Name);

  exec::LazyDigest BitcodeDigest;

private:
  struct Instance {
    device::Context &Owner;
    std::vector<uint64_t> Addresses; ///< 0 for a variable that is not yet placed or bound.
    std::unordered_map<const abi::Kernel *, std::unique_ptr<Function>> Functions{};
    bool IsLoaded = false;
  };

  Instance &instanceIn(device::Context &In);
  std::span<const abi::Variable> variables() const {
    return {Image.Variables, Image.VariableCount};
  }
  uint64_t place(Instance &Own, size_t Index);
  void initialize(Instance &Own, size_t Index);
  void relocate(Instance &Own, size_t Index, const abi::Relocation &Fix);
  void relocateManagedTo(Instance &Own, size_t Target);
  void releasePlaced(Instance &Loaded);

  const std::unique_ptr<const ImageWithoutCode> Older;
  const abi::Image &Image;
  std::unordered_map<std::string_view, size_t> VariableIndices;
  std::unordered_map<std::string_view, const abi::Kernel *> KernelsByName; ///< Made at first use.
  const device::ContextRef Home;
  std::vector<uint64_t> HostAddresses; ///< Of the variables that all instances share; else 0.
  std::map<device::ContextRef, std::shared_ptr<Instance>> Instances;
  /// Of KernelsByName, Instances and their functions, where running kernels look for those that
  /// they launch.
  std::mutex FunctionsLock;
  std::vector<std::pair<uint64_t, memory::Origin>> BorrowedShadows;
};

} // namespace waste::module
