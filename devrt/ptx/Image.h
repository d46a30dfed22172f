// A linked PTX program in the form that the runtime loads. Its kernels have no code of their own:
// the JIT plug-in or the interpreter makes that when they are launched.
#pragma once

#include "devrt/ptx/Program.h"

#include <memory>
#include <variant>

namespace waste::ptx {

class Image : public abi::Image {
public:
  /// Targets is for abi::Image::Architectures.
  static std::variant<std::unique_ptr<Image>, Problem> link(std::vector<std::string> Texts,
                                                            std::string Targets);

  /// For a program that has no text.
  Image(Program Whole, std::string Targets);
  Image(const Image &) = delete;
  Image &operator=(const Image &) = delete;

  /// Null if wastecc compiled it.
  static const Image *of(const abi::Image &Any) {
    return Any.CpuLevel == 0 ? static_cast<const Image *>(&Any) : nullptr;
  }

  const Program &program() const { return Whole; }
  const std::vector<std::string> &texts() const { return Texts; }

  /// An index in Program::Functions.
  uint32_t functionOf(const abi::Kernel &Kernel) const { return Entries[&Kernel - Kernels]; }
  /// The index in abi::Image::Variables of one of Program::Variables that is not shared.
  uint32_t slotOf(uint32_t Variable) const { return Slots[Variable]; }

private:
  void describeKernels();
  void describeVariables();

  std::vector<std::string> Texts;
  Program Whole;
  std::string Targets;
  std::vector<abi::Kernel> KernelRecords;
  std::vector<abi::Variable> VariableRecords;
  std::vector<uint32_t> Entries, Slots;
};

} // namespace waste::ptx
