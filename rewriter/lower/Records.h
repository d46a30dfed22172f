// Builds the descriptions of KernelABI.h as constants of a module.
#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

namespace waste {

class RecordBuilder {
public:
  explicit RecordBuilder(llvm::Module &M) : M(M) {}

  /// A Record whose fields, in order, are integers, enumerators and constants.
  template <class Record, class... Fields> llvm::Constant *record(Fields... Values) {
    llvm::Constant *Result = llvm::ConstantStruct::getAnon({field(Values)...});
    assert(M.getDataLayout().getTypeAllocSize(Result->getType()) == sizeof(Record));
    return Result;
  }

  /// These return the address of a private constant, or null if there is nothing to hold.
  llvm::Constant *array(llvm::ArrayRef<llvm::Constant *> Records);
  llvm::Constant *data(llvm::Constant *Contents);
  llvm::Constant *string(llvm::StringRef Text);
  /// The abi::InlinedCall that belongs with messageAt(Place).
  llvm::Constant *inlinedCalls(const llvm::Instruction &Place);
  llvm::Constant *null() const;

private:
  template <class T> llvm::Constant *field(T Value) const {
    if constexpr (std::is_pointer_v<T>)
      return Value;
    else
      return llvm::ConstantInt::get(llvm::Type::getIntNTy(M.getContext(), 8 * sizeof(T)),
                                    static_cast<uint64_t>(Value));
  }

  llvm::Module &M;
  llvm::StringMap<llvm::Constant *> Strings;
  llvm::DenseMap<llvm::Constant *, llvm::Constant *> Calls; ///< From contents to address.
};

template <class Range> uint32_t countOf(const Range &Elements) {
  return static_cast<uint32_t>(Elements.size());
}

} // namespace waste
