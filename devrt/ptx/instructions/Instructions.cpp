#include "devrt/ptx/instructions/Instructions.h"

namespace waste::ptx {

Meaning findMeaning(std::string_view Opcode) {
  static const auto &Meanings = *new std::unordered_map<std::string_view, Meaning>{
#define INSTRUCTION(Opcode, Function) {Opcode, Function},
#include "devrt/ptx/instructions/Instructions.def"
  };
  auto Found = Meanings.find(Opcode);
  return Found == Meanings.end() ? nullptr : Found->second;
}

} // namespace waste::ptx
