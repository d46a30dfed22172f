#include "rewriter/lower/Records.h"

#include "devrt/base/abi/KernelABI.h"
#include "rewriter/ir/SourcePlace.h"

using namespace llvm;

namespace waste {

Constant *RecordBuilder::array(ArrayRef<Constant *> Records) {
  if (Records.empty())
    return null();
  return data(ConstantArray::get(ArrayType::get(Records[0]->getType(), Records.size()), Records));
}

Constant *RecordBuilder::data(Constant *Contents) {
  auto *Variable = new GlobalVariable(M, Contents->getType(), true, GlobalValue::PrivateLinkage,
                                      Contents, "waste.data");
  Variable->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  Variable->setAlignment(M.getDataLayout().getABITypeAlign(Contents->getType()));
  return Variable;
}

Constant *RecordBuilder::string(StringRef Text) {
  Constant *&Address = Strings[Text];
  if (!Address)
    Address = data(ConstantDataArray::getString(M.getContext(), Text));
  return Address;
}

Constant *RecordBuilder::inlinedCalls(const Instruction &Place) {
  const std::vector<SourceMessage> Callers = callersOf(Place);
  Constant *Outer = null();
  for (const SourceMessage &Call : reverse(Callers)) {
    Constant *Contents = record<abi::InlinedCall>(string(Call.File), Outer, Call.Line, Call.Column);
    Constant *&Address = Calls[Contents];
    Outer = Address = Address ? Address : data(Contents);
  }
  return Outer;
}

Constant *RecordBuilder::null() const {
  return ConstantPointerNull::get(PointerType::getUnqual(M.getContext()));
}

} // namespace waste
