#include "devrt/ptx/Program.h"

namespace waste::ptx {
namespace {

class Fingerprint {
public:
  template <class... Parts> void operator()(const Parts &...Given) { (add(Given), ...); }

  std::string Bytes;

private:
  template <class Plain>
    requires std::has_unique_object_representations_v<Plain>
  void add(const Plain &Value) {
    Bytes.append(reinterpret_cast<const char *>(&Value), sizeof Value);
  }
  template <std::ranges::range List> void add(const List &Items) {
    add(static_cast<uint32_t>(Items.size()));
    for (const auto &Each : Items)
      add(Each);
  }
  void add(const Place &At) {
    (*this)(At.File, At.Line, At.Column, At.InlinedAt != nullptr);
    if (At.InlinedAt)
      add(*At.InlinedAt);
  }
  void add(const RegisterInfo &Each) { (*this)(Each.Bits, Each.Kind, Each.Constant); }
  void add(const Local &Each) { (*this)(Each.Size, Each.Alignment, Each.IsParameter); }
  void add(const Step &Each) {
    (*this)(Each.What, Each.Index, Each.Results, Each.Arguments, Each.Mode.Offset, Each.Mode.Where,
            Each.Mode.Ordering, Each.Mode.HasBlockScope, Each.Mode.IsReadOnly, Each.Mode.IsByQuads,
            Each.At);
  }
  void add(const Function &Each) {
    (*this)(Each.Name, Each.At, Each.IsKernel, Each.KernelParameters, Each.MaxThreads, Each.Cluster,
            Each.Parameters, Each.ResultBits, Each.Registers, Each.Locals, Each.Steps);
  }
  void add(const Variable &Each) {
    (*this)(Each.Name, Each.Where, Each.Size, Each.Alignment, Each.IsManaged, Each.IsDefined,
            Each.Slot);
  }
};

} // namespace

std::string Program::fingerprint() const {
  Fingerprint Print;
  Print(Files, Variables, Functions);
  return std::move(Print.Bytes);
}

} // namespace waste::ptx
