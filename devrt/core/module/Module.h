// One registered image, with its variables placed in the memory of each device that uses it.
#pragma once

#include "devrt/base/abi/KernelABI.h"
#include "devrt/base/options/Devices.h"
#include "devrt/core/module/Function.h"
#include "devrt/memory/Allocation.h"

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

/// Functions concern the current device. Not thread-safe; the registry locks it.
class Module {
public:
  /// Registered may be of an older abi::Version.
  explicit Module(const abi::Image &Registered);
  Module(const Module &) = delete;
  Module &operator=(const Module &) = delete;
  ~Module();

  void bindVariable(std::string_view Name, void *HostShadow);

  /// Places and initializes the variables, unless that has been done. False if there is no room.
  bool load();
  /// Returns the variables to their first state. As on a GPU, kernels keep their attributes.
  void reset();
  /// On any device.
  bool isLoaded() const;

  // These need a loaded module, and find nothing for a name that the image lacks.
  Function *findFunction(std::string_view Name);
  std::optional<memory::Region> findVariable(std::string_view Name);

private:
  struct Instance {
    std::vector<uint64_t> Addresses; ///< 0 for a variable that is not yet placed or bound.
    std::unordered_map<const abi::Kernel *, std::unique_ptr<Function>> Functions;
    bool IsLoaded = false;
  };

  Instance &here() { return Instances[device::current()]; }
  std::span<const abi::Variable> variables() const {
    return {Image.Variables, Image.VariableCount};
  }
  uint64_t place(size_t Index);
  void initialize(size_t Index);
  void relocate(size_t Index, const abi::Relocation &Fix);
  void relocateManagedTo(size_t Target);
  void releasePlaced(Instance &Loaded);

  const std::unique_ptr<const ImageWithoutCode> Older;
  const abi::Image &Image;
  std::unordered_map<std::string_view, size_t> VariableIndices;
  std::vector<Instance> Instances;
  std::mutex FunctionsLock; ///< Running kernels look for the kernels that they launch.
  std::vector<std::pair<uint64_t, memory::Origin>> BorrowedShadows;
};

} // namespace waste::module
