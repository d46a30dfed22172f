// What any step may have to say about the user's code.
#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace waste {

/// Something to say about a place in the user's source. An empty File means no place.
struct SourceMessage {
  std::string File;
  unsigned Line = 0, Column = 0;
  std::string Text;
};

/// Device code that cannot be compiled, such as a call of an undefined function.
class LoweringError : public llvm::ErrorInfo<LoweringError> {
public:
  static inline char ID;
  explicit LoweringError(SourceMessage Message) : Message(std::move(Message)) {}
  void log(llvm::raw_ostream &Out) const override;
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  SourceMessage Message;
};

} // namespace waste
