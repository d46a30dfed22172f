// Linked PTX in the form that the runtime loads. A kernel is only a name until it is opened, and
// has no code of its own: the interpreter or the JIT plug-in makes that when it is launched.
#pragma once

#include "devrt/ptx/Program.h"

#include <memory>
#include <mutex>
#include <variant>

namespace waste::ptx {

class Linker;
namespace syntax {
struct Module;
} // namespace syntax

/// Safe from many threads. What reads PTX needs a large stack.
class Image : public abi::Image {
public:
  /// Targets is for abi::Image::Architectures.
  static std::variant<std::unique_ptr<Image>, Problem> link(std::vector<std::string> Texts,
                                                            std::string Targets);

  /// With a Refusal, the modules need no text, and that is the flaw of every kernel.
  Image(std::vector<syntax::Module> Modules, std::string Targets, std::string Refusal = "");
  Image(const Image &) = delete;
  Image &operator=(const Image &) = delete;
  ~Image();

  /// Null if wastecc compiled it.
  static const Image *of(const abi::Image &Any) {
    return Any.CpuLevel == 0 ? static_cast<const Image *>(&Any) : nullptr;
  }

  /// The newest of its modules', such as 78 for 7.8.
  uint32_t ptxVersion() const;
  /// Reads all of it, and finds the first function that is not valid PTX.
  std::optional<Problem> validate() const;

  /// Reads one of its kernels and what that reaches, and fills in the rest of the kernel's record.
  void open(const abi::Kernel &Kernel) const;
  /// For a kernel that is open. The steps have views of the image's text.
  const std::shared_ptr<const Program> &programOf(const abi::Kernel &Kernel) const {
    return Entries[&Kernel - Kernels].Opened;
  }

private:
  struct Entry {
    std::string Name;
    uint32_t Function;
    std::shared_ptr<const Program> Opened{};
  };

  void listKernels();
  void describeVariables();

  std::vector<std::string> Texts;
  const std::unique_ptr<Linker> Symbols;
  std::string Targets, Refusal;
  std::vector<abi::Variable> VariableRecords;
  mutable std::mutex Lock;
  mutable std::vector<abi::Kernel> KernelRecords;
  mutable std::vector<Entry> Entries;
};

} // namespace waste::ptx
