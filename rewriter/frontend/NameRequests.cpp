#include "rewriter/frontend/NameRequests.h"

#include "devrt/base/abi/ModuleFileFormat.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace waste {
namespace {

std::string deviceNameOf(StringRef Name, const Declarations &Declared, const DeviceSide &Device) {
  for (const KernelTraits &Kernel : Declared.Kernels)
    if (Kernel.Function == Name)
      return Device.KernelNames.lookup(Kernel.PairingName);
  for (const Binding &Variable : Device.Variables)
    if (Variable.HostName == Name)
      return Variable.DeviceName;
  return "";
}

} // namespace

std::vector<std::string> takeNameRequests(Module &Code) {
  std::vector<std::string> Requests;
  while (GlobalVariable *Pointer = Code.getNamedGlobal(
             (abi::modulefile::NameRequestPrefix + Twine(Requests.size())).str())) {
    Requests.emplace_back(
        Pointer->hasInitializer() ? getUnderlyingObject(Pointer->getInitializer())->getName() : "");
    Pointer->replaceAllUsesWith(PoisonValue::get(Pointer->getType()));
    Pointer->eraseFromParent();
  }
  return Requests;
}

std::vector<std::string> answerNameRequests(ArrayRef<std::string> Requests,
                                            const Declarations &Declared,
                                            const DeviceSide &Device) {
  std::vector<std::string> Names;
  for (const std::string &Request : Requests)
    Names.push_back(deviceNameOf(Request, Declared, Device));
  return Names;
}

} // namespace waste
