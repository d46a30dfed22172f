#include "devrt/libraries/dnn/Descriptor.h"

namespace waste::dnn {

size_t sizeOf(cudnnBackendAttributeType_t Type) {
  switch (Type) {
  case CUDNN_TYPE_BOOLEAN:
  case CUDNN_TYPE_CHAR:
    return 1;
  case CUDNN_TYPE_HANDLE:
  case CUDNN_TYPE_INT64:
  case CUDNN_TYPE_DOUBLE:
  case CUDNN_TYPE_VOID_PTR:
  case CUDNN_TYPE_BACKEND_DESCRIPTOR:
    return 8;
  case CUDNN_TYPE_FRACTION:
    return sizeof(cudnnFraction_t);
  default:
    return unsigned{Type} <= CUDNN_TYPE_MOE_GROUPED_MATMUL_MODE ? 4 : 0;
  }
}

Shape Descriptor::integers(AttributeName Name) const {
  if (!has(Name))
    return {};
  const Attribute &Own = Attributes.at(Name);
  const size_t Size = sizeOf(Own.Type);
  Shape Numbers(Own.Bytes.size() / Size);
  for (size_t I = 0; I < Numbers.size(); ++I)
    std::memcpy(&Numbers[I], &Own.Bytes[I * Size], std::min(Size, sizeof(int64_t)));
  return Numbers;
}

int64_t Descriptor::integer(AttributeName Name, int64_t Otherwise) const {
  const Shape Numbers = integers(Name);
  return Numbers.empty() ? Otherwise : Numbers[0];
}

double Descriptor::number(AttributeName Name, double Otherwise) const {
  const Shape Bits = integers(Name);
  if (Bits.empty())
    return Otherwise;
  return Attributes.at(Name).Type == CUDNN_TYPE_FLOAT ? std::bit_cast<float>(uint32_t(Bits[0]))
                                                      : std::bit_cast<double>(Bits[0]);
}

void Descriptor::requireSet(const Call &C, std::initializer_list<AttributeName> Names) const {
  for (const AttributeName Name : Names)
    if (!has(Name))
      C.require(false, "a descriptor that lacks attribute " + std::to_string(Name));
}

const Descriptor &Descriptor::part(const Call &C, AttributeName Name,
                                   cudnnBackendDescriptorType_t OfKind) const {
  requireSet(C, {Name});
  const std::vector<DescriptorRef> &Parts = Attributes.at(Name).Descriptors;
  if (Parts.size() != 1 || Parts[0]->Kind != OfKind)
    C.require(false, "the wrong kind of descriptor in attribute " + std::to_string(Name));
  return *Parts[0];
}

} // namespace waste::dnn
