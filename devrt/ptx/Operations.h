// The table of Operations.def, without the code.
#pragma once

#include "devrt/ptx/Type.h"

#include <vector>

namespace waste::ptx {

enum class Op : uint8_t {
#define ROW(Id, Function, Types) Id,
#include "devrt/ptx/Operations.def"
};

struct Operation {
  Op Id;
  std::optional<Type> For;
  Type Result;
  std::vector<Type> Parameters;
  bool ReadsMemory;
};

/// A row for each instance, in the order of the file.
const std::vector<Operation> &operations();

/// An index in operations(). One that has no types serves any.
std::optional<uint32_t> findOperation(Op Id, Type For);

} // namespace waste::ptx
