#include "devrt/libraries/dnn/Call.h"

namespace waste::dnn {
namespace {

using TypePair = std::pair<cudnnDataType_t, Type>;
constexpr TypePair Types[] = {
    {CUDNN_DATA_FLOAT, CUDA_R_32F},        {CUDNN_DATA_DOUBLE, CUDA_R_64F},
    {CUDNN_DATA_HALF, CUDA_R_16F},         {CUDNN_DATA_BFLOAT16, CUDA_R_16BF},
    {CUDNN_DATA_INT8, CUDA_R_8I},          {CUDNN_DATA_INT32, CUDA_R_32I},
    {CUDNN_DATA_FP8_E4M3, CUDA_R_8F_E4M3}, {CUDNN_DATA_FP8_E5M2, CUDA_R_8F_E5M2}};

} // namespace

std::string &lastError() {
  static thread_local std::string Text;
  return Text;
}

std::optional<Type> typeFor(cudnnDataType_t Code) {
  const TypePair *Found = std::ranges::find(Types, Code, &TypePair::first);
  return Found == std::end(Types) ? std::nullopt : std::optional(Found->second);
}

cudnnDataType_t codeOf(Type Element) {
  return std::ranges::find(Types, Element, &TypePair::second)->first;
}

void Call::useHandle(cudnnHandle_t Handle) {
  Base = {Name, get(Handle).Stream};
  Own = Handle;
}

void Call::require(bool Holds, std::string_view Otherwise, cudnnStatus_t Status) const {
  if (Holds)
    return;
  lastError() = Name + (" is given " + std::string(Otherwise));
  Base.reportBadArgument(std::string(Otherwise));
  throw Refusal{Status};
}

void Call::unsupported(const std::string &What) const {
  lastError() = Name + (" with " + What) + " is not supported";
  libraries::sayUnsupported(Name + (" with " + What));
  throw Refusal{CUDNN_STATUS_NOT_SUPPORTED};
}

Type Call::typeOf(cudnnDataType_t Element) const {
  require(unsigned{Element} <= CUDNN_DATA_COMPLEX_FP64, "an unknown type");
  const std::optional<Type> Found = typeFor(Element);
  if (!Found)
    unsupported("elements of type " + std::to_string(Element));
  return *Found;
}

const Tensor &Call::layout(Described Handle) const {
  const Tensor &Found = get(Handle);
  require(!Found.Sizes.empty(), "a descriptor that has not been set");
  return Found;
}

void Call::requireAlike(const Tensor &First, const Tensor &Second) const {
  require(First.Sizes == Second.Sizes, "tensors of different sizes");
  require(First.Element == Second.Element, "tensors of different types");
}

Tensor Call::operand(const char *Operand, Tensor Layout, In Address, Use How) {
  require(Address != nullptr, std::string("a null pointer for '") + Operand + "'");
  const uint64_t Size = algebra::sizeOf(Layout.Element), Bytes = Layout.span() * Size;
  // What lies between the elements need not have been written.
  const bool ReadsAroundGaps = How != Write && Layout.span() > Layout.count();
  if (ReadsAroundGaps)
    Layout.Data = Base.operandRows(Operand, Address, {Size, 2, Bytes - Size}, Read);
  if (!ReadsAroundGaps || (How == Update && Layout.Data))
    Layout.Data = Base.operandBytes(Operand, Address, Bytes, ReadsAroundGaps ? Write : How);
  if (!Layout.Data)
    throw Refusal{CUDNN_STATUS_EXECUTION_FAILED};
  return Layout;
}

double Call::scalar(In Address, const Tensor &For) const {
  require(libraries::isOnHost(Address), "a scalar that the host cannot read");
  return For.Element == CUDA_R_64F ? *static_cast<const double *>(Address)
                                   : *static_cast<const float *>(Address);
}

void Call::run(std::function<void()> Work) {
  if (!Base.submit(algebra::onOurThreads(std::move(Work))))
    throw Refusal{CUDNN_STATUS_EXECUTION_FAILED};
}

} // namespace waste::dnn
