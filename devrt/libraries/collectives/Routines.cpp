#include "devrt/libraries/collectives/Routines.h"

namespace waste::collectives {

const Pattern &patternOf(Routine Which) {
  static constexpr Pattern InOrder[] = {{"ncclAllReduce", false, false, false, true},
                                        {"ncclReduce", false, true, false, true},
                                        {"ncclBroadcast", true, false, false, false},
                                        {"ncclAllGather", false, false, false, false},
                                        {"ncclReduceScatter", false, false, true, true},
                                        {"ncclAlltoAll", false, false, true, false},
                                        {"ncclGather", false, true, false, false},
                                        {"ncclScatter", true, false, true, false},
                                        {"ncclSend", false, false, false, false},
                                        {"ncclRecv", false, false, false, false}};
  return InOrder[static_cast<size_t>(Which)];
}

std::string Signature::describe() const {
  constexpr const char *Types[] = {"int8", "uint8", "int32",  "uint32",   "int64",    "uint64",
                                   "half", "float", "double", "bfloat16", "fp8 e4m3", "fp8 e5m2"};
  constexpr const char *Operators[] = {"sum", "product", "max", "min", "average", "scaled sum"};
  const Pattern &How = patternOf(Which);
  std::string Text = How.Name + (" (" + std::to_string(Count)) + " x " + Types[Element];
  if (How.Reduces)
    Text += std::string(", ") + Operators[Operator];
  if (How.OnlyRootGives || How.OnlyRootTakes || !isCollective())
    Text += (isCollective() ? ", root " : ", peer ") + std::to_string(Root);
  return Text + ")";
}

} // namespace waste::collectives
