#include "rewriter/lower/Records.h"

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

Constant *RecordBuilder::null() const {
  return ConstantPointerNull::get(PointerType::getUnqual(M.getContext()));
}

} // namespace waste
