// A descriptor of the graph API: a bag of attributes, which cannot change once it is finalized.
#pragma once

#include "devrt/libraries/dnn/Call.h"

#include <map>

namespace waste::dnn {

class Graph;
struct Descriptor;
using DescriptorRef = std::shared_ptr<const Descriptor>;
using AttributeName = cudnnBackendAttributeName_t;

struct Attribute {
  cudnnBackendAttributeType_t Type = CUDNN_TYPE_INT64;
  std::vector<char> Bytes{};
  std::vector<DescriptorRef> Descriptors{};
};

struct Descriptor {
  cudnnBackendDescriptorType_t Kind;
  std::map<AttributeName, Attribute> Attributes{};
  bool IsFinal = false;
  /// Of a graph of operations, and of what is made from one. Null if no engine can run it.
  std::shared_ptr<const Graph> Work{};

  /// Also enumerators, flags and pointers. Empty if it is not set.
  Shape integers(AttributeName Name) const;
  int64_t integer(AttributeName Name, int64_t Otherwise) const;
  double number(AttributeName Name, double Otherwise) const;
  bool has(AttributeName Name) const { return Attributes.contains(Name); }
  void requireSet(const Call &C, std::initializer_list<AttributeName> Names) const;
  const Descriptor &part(const Call &C, AttributeName Name,
                         cudnnBackendDescriptorType_t OfKind) const;
};

/// Of one element. 0 for a type that does not exist.
size_t sizeOf(cudnnBackendAttributeType_t Type);

} // namespace waste::dnn
